# godot --script capture.gd -- FOLDER WIDTH HEIGHT SCENE...: saves each scene as FOLDER/NAME.rgb, in 8 bits.
extends SceneTree

# Godot filters a sky's radiance one roughness layer a frame.
const FRAMES_TO_SETTLE = 10


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	for path in arguments.slice(3):
		var viewport := SubViewport.new()
		viewport.size = Vector2i(int(arguments[1]), int(arguments[2]))
		viewport.own_world_3d = true
		viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
		var scene := load(path) as PackedScene
		if scene == null:
			quit(1)
			return
		viewport.add_child(scene.instantiate())
		root.add_child(viewport)
		for frame in FRAMES_TO_SETTLE:
			await RenderingServer.frame_post_draw
		var image := viewport.get_texture().get_image()
		image.convert(Image.FORMAT_RGB8)
		var name := path.get_file().get_basename() + ".rgb"
		FileAccess.open(arguments[0].path_join(name), FileAccess.WRITE).store_buffer(image.get_data())
		viewport.queue_free()
		await process_frame
	quit()
