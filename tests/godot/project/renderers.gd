extends "res://suite.gd"
## One scene, which other renderers must draw as brume does in Forward+.


func _fill() -> void:
	stage.slats()
	stage.sun().light_color = Color.RED
	stage.spot().light_color = Color.GREEN
	stage.omni(Vector3(2, 0, 1)).light_color = Color.BLUE
	stage.box(Vector3(2.5, 0.8, 1), Vector3(2, 0.1, 3))
	stage.volume(Stage.glow(Color(0.3, 0.3, 0)), Vector3(-2, -1, 2), Vector3(3, 2, 3))


func _add_pane() -> void:
	var material := ShaderMaterial.new()
	material.shader = load("res://shaders/pane.gdshader")
	stage.box(Vector3(-2, -1, -1), Vector3(5, 2, 0.1)).material_override = material
	Brume.add_transparent_material(material)


func test_save() -> void:
	_fill()
	(await brumes()).save_png("user://opaque.png")
	_add_pane()
	(await brumes()).save_png("user://pane.png")


func test_compare() -> void:
	_fill()
	var opaque := Image.load_from_file("user://opaque.png")
	expect_alike(await brumes(), opaque, "opaque")
	stage.msaa_3d = Viewport.MSAA_4X
	expect_alike(await brumes(), opaque, "MSAA")
	_add_pane()
	expect_alike(await brumes(), Image.load_from_file("user://pane.png"), "a pane")


func test_stays_off() -> void:
	await settle()
	expect(not Brume.is_drawing() and "renderer" in Brume.get_problem(), "it says why")


func test_stereo() -> void:
	var headset := Headset.new()
	XRServer.add_interface(headset)
	XRServer.primary_interface = headset
	XRServer.world_origin = stage.camera.transform
	stage.use_xr = true
	stage.slats()
	stage.sun()
	stage.volume(Stage.glow(Color.RED), Vector3(0, 0, 9), Vector3(1, 1, 1))
	_add_pane()
	await settle()
	expect(Brume.is_drawing(), "brume draws, but: " + Brume.get_problem())
	var eyes: Array[Image] = [_eye(0), _eye(1)]
	expect_unlike(eyes[0], eyes[1], "the other eye")
	# Godot's fog is one picture for both eyes, so each is compared with a camera in its place.
	stage.use_xr = false
	for eye in 2:
		stage.camera.position.x = Headset.EYES_M[eye]
		expect_alike(eyes[eye], await brumes(), "eye %d" % eye, Vector2(2, 24))
	XRServer.remove_interface(headset)


func _eye(layer: int) -> Image:
	var texture := RenderingServer.texture_get_rd_texture(stage.get_texture().get_rid())
	var bytes := RenderingServer.get_rendering_device().texture_get_data(texture, layer)
	return Image.create_from_data(stage.size.x, stage.size.y, false, Image.FORMAT_RGBA8, bytes)


class Headset:
	extends XRInterfaceExtension

	const EYES_M: Array[float] = [-0.15, 0.15]

	func _get_name() -> StringName:
		return &"Test"

	func _is_initialized() -> bool:
		return true

	func _get_view_count() -> int:
		return 2

	func _get_render_target_size() -> Vector2:
		return Vector2(160, 90)

	func _get_transform_for_view(view: int, origin: Transform3D) -> Transform3D:
		return origin.translated(Vector3(EYES_M[view], 0, 0))

	func _get_projection_for_view(
		_view: int, aspect: float, near: float, far: float
	) -> PackedFloat64Array:
		var matrix := Projection.create_perspective(20, aspect, near, far)
		var numbers := PackedFloat64Array()
		for index in 16:
			numbers.append(matrix[index >> 2][index & 3])
		return numbers
