@tool
extends EditorPlugin

const PATIENCE_MS := 240_000


func _ready() -> void:
	await get_tree().create_timer(1).timeout
	EditorInterface.open_scene_from_path("res://demo.tscn")
	EditorInterface.set_main_screen_editor("3D")
	await get_tree().process_frame
	var scene := EditorInterface.get_edited_scene_root()
	var world: WorldEnvironment = scene.get_node("WorldEnvironment")
	world.environment.volumetric_fog_temporal_reprojection_enabled = false
	scene.get_node("Mist").free()  # It moves.
	var before := await _picture()

	EditorInterface.set_plugin_enabled("brume", true)
	var deadline_ms := Time.get_ticks_msec() + PATIENCE_MS
	while not _is_brume_drawing() and Time.get_ticks_msec() < deadline_ms:
		await get_tree().create_timer(0.1).timeout
	var drew := _is_brume_drawing()
	var during := await _picture()

	EditorInterface.set_plugin_enabled("brume", false)
	var after := await _picture()
	var errors: Array[float] = []
	for picture: Image in [during, after]:
		errors.append(before.compute_image_metrics(picture, false).root_mean_squared)
	print("levels from Godot's own fog, with brume and after it: ", errors)
	if drew and errors[0] > 1 and errors[0] < 15 and errors[1] < 0.3:
		print("the editor's fog changed and came back")
	get_tree().quit()


func _is_brume_drawing() -> bool:
	var brume := get_node_or_null("/root/Brume")
	return brume != null and brume.call(&"is_drawing")


func _picture() -> Image:
	for _frame in 4:
		await get_tree().process_frame
		RenderingServer.force_draw()
	return EditorInterface.get_editor_viewport_3d().get_texture().get_image()
