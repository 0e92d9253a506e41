extends SceneTree
## Parses each of the project's scripts. What Godot warns of by default is an error, as is a
## declaration without a type. The exit status counts the scripts that fail.

const WARNINGS := "debug/gdscript/warnings/"
const ERROR := 2


func _initialize() -> void:
	for property in ProjectSettings.get_property_list():
		var setting: String = property.name
		if setting.begins_with(WARNINGS) and is_same(ProjectSettings.get_setting(setting), 1):
			ProjectSettings.set_setting(setting, ERROR)
	ProjectSettings.set_setting(WARNINGS + "untyped_declaration", ERROR)
	ProjectSettings.set_setting(WARNINGS + "directory_rules", {})  # They spare add-ons.
	await process_frame
	await process_frame
	quit(_count_failures("res://"))


func _count_failures(folder: String) -> int:
	var failures := 0
	for inner in DirAccess.get_directories_at(folder):
		failures += _count_failures(folder.path_join(inner))
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() == "gd" and file != "lint.gd":
			var script: GDScript = load(folder.path_join(file))
			failures += int(script == null or script.reload(true) != OK)
	return failures
