@tool
extends EditorPlugin

const AUTOLOAD := "Brume"
const ExportPlugin := preload("export_plugin.gd")

var _export_plugin := ExportPlugin.new()


func _enable_plugin() -> void:
	add_autoload_singleton(AUTOLOAD, "res://addons/brume/brume.gd")


func _disable_plugin() -> void:
	remove_autoload_singleton(AUTOLOAD)


func _enter_tree() -> void:
	add_export_plugin(_export_plugin)


func _exit_tree() -> void:
	remove_export_plugin(_export_plugin)
