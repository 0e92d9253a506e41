# Packs the files of a project folder for a release template. Arguments: FOLDER OUTPUT.pck
extends SceneTree


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var packer := PCKPacker.new()
	packer.pck_start(arguments[1])
	for file in DirAccess.get_files_at(arguments[0]):
		packer.add_file("res://" + file, arguments[0].path_join(file))
	quit(packer.flush())
