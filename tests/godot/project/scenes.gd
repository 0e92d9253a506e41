extends "res://suite.gd"
## Volumes, materials, lights and the Environment look as they do in Godot's fog.

const SOFT_EDGES := Vector2(5, 24)  # Godot blurs a volume's outline.


func test_volumes() -> void:
	stage.sun().shadow_enabled = false
	for shape in 4:
		var material := Stage.glow(Color.from_hsv(shape / 4.0, 1, 0.7))
		material.height_falloff = 0.5 * shape
		var volume := stage.volume(material, Vector3(2.2 * shape - 3.3, 1, 0), Vector3(2, 2, 2))
		volume.shape = shape as RenderingServer.FogVolumeShape
		volume.rotation.z = 0.3
	stage.volume(null, Vector3(-2, -1.5, 0), Vector3(2, 1, 1))
	var hole := FogMaterial.new()
	hole.density = -1
	stage.volume(hole, Vector3(2, -1.5, 0), Vector3(2, 1, 12))
	await expect_godots_look("shapes", SOFT_EDGES)


func test_nodes_that_change_leave_no_trail() -> void:
	var empty := await brumes()
	var material := Stage.glow(Color.RED)
	var volume := stage.volume(material, Vector3(-2, 0, 0))
	var lamp := stage.omni()
	await frames(1)
	var first := picture()
	expect_unlike(first, empty, "a new volume")
	expect_alike(first, await brumes(), "the first frame", Vector2(0.1, 1))
	volume.position.x = 2
	material.emission = Color.BLUE
	lamp.position.y = -1
	await frames(1)
	expect_alike(picture(), await godots(), "moved", SOFT_EDGES)
	await brumes()
	for node: VisualInstance3D in [volume, lamp]:
		node.layers = 2
	stage.camera.cull_mask = 1
	expect_alike(await brumes(), empty, "in another layer", Vector2.ZERO)
	stage.camera.cull_mask = 3
	volume.hide()
	lamp.free()
	await frames(1)
	expect_alike(picture(), empty, "hidden and freed", Vector2.ZERO)


func test_transparent_materials() -> void:
	stage.sun().shadow_enabled = false
	stage.environment.background_color = Color(0.3, 0.5, 0.4)
	stage.volume(Stage.glow(Color.RED), Vector3(0, 0, 4))
	var pane := stage.box(Vector3(1, 0, 0), Vector3(5, 3, 0.1), Color(0, 0, 1, 0.8))
	await expect_godots_look("opaque", SOFT_EDGES)
	await brumes()
	(pane.material_override as BaseMaterial3D).transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	await frames(1)
	expect_alike(picture(), await godots(), "in its first frame", SOFT_EDGES)
	stage.size = Vector2i(150, 100)
	await expect_godots_look("resized", SOFT_EDGES)
	pane.material_override = Stage.shaded(
		"""shader_type spatial;
		render_mode unshaded, fog_disabled;
		uniform sampler2D screen : hint_screen_texture;
		void fragment() { ALBEDO = textureLod(screen, SCREEN_UV, 0.0).bgr; }"""
	)
	await expect_godots_look("reading the screen", SOFT_EDGES)
	stage.msaa_3d = Viewport.MSAA_4X
	await expect_godots_look("reading it under MSAA", SOFT_EDGES)


func test_antialiasing_and_scaling() -> void:
	stage.slats()
	stage.sun()
	stage.box(Vector3(0, 0, 10), Vector3(1, 0.5, 0.1), Color.DARK_RED).rotation.z = 0.3
	stage.msaa_3d = Viewport.MSAA_4X
	await expect_godots_look("MSAA")
	stage.msaa_3d = Viewport.MSAA_DISABLED
	stage.scaling_3d_scale = 0.75
	await expect_godots_look("scaled")
	stage.scaling_3d_scale = 1
	var plain := await brumes()
	stage.use_taa = true
	await frames(8)
	expect_alike(await brumes(), plain, "TAA")


func test_the_projects_own_effects_still_run() -> void:
	var effect := CountingEffect.new()
	var world := WorldEnvironment.new()
	world.compositor = Compositor.new()
	world.compositor.compositor_effects = [effect]
	stage.add_child(world)
	for is_enabled: bool in [true, false]:
		Brume.enabled = is_enabled
		await settle()
		effect.count = 0
		await frames(3)
		expect(effect.count == 3, "the effect runs once a frame")


func test_shaders() -> void:
	var material := ShaderMaterial.new()
	material.shader = load("res://shaders/striped.gdshader")
	stage.environment.volumetric_fog_density = 0
	stage.volume(material, Vector3.ZERO, Vector3(7, 4, 3))
	var by_default := await expect_godots_look("defaults", SOFT_EDGES)
	material.set_shader_parameter("tint", Color(0.9, 0.5, 0.7))
	material.set_shader_parameter("count", 2)
	material.set_shader_parameter("weights", PackedFloat32Array([0, 0.4]))
	material.set_shader_parameter("turn", Basis(Vector3.BACK, 0.5))
	material.set_shader_parameter("picture", _quarters())
	expect_unlike(by_default, await expect_godots_look("uniforms", SOFT_EDGES), "a uniform")
	var before := await brumes()
	RenderingServer.global_shader_parameter_set("wind", Vector3(0.7, 0, 0))
	expect_unlike(before, await expect_godots_look("a global", SOFT_EDGES), "a global")
	await brumes()
	Brume.set_global_uniform("wind", Vector3(0.1, 0.2, 0.3))
	await frames(1)
	expect_alike(picture(), before, "a global at once", Vector2(0.1, 1))


func test_a_shader_that_is_edited() -> void:
	var volume: FogVolume = (load("res://glowing.tscn") as PackedScene).instantiate()
	stage.add_child(volume)
	var green := await brumes()
	var shader := (volume.material as ShaderMaterial).shader
	shader.code = shader.code.replace("0.0, 0.6, 0.2", "0.6, 0.0, 0.2")
	await frames(1)
	expect_alike(picture(), green, "while it compiles", Vector2(0.1, 1))
	expect_unlike(green, await expect_godots_look("afterwards", SOFT_EDGES), "the edit")


# Godot's fog has no projectors, so they are compared with what they cast on a wall.
func test_projectors() -> void:
	stage.environment.volumetric_fog_density = 0
	stage.volume(Stage.glow(Color.BLACK), Vector3(0, 0, 0.3), Vector3(12, 8, 0.4))
	var wall := stage.box(Vector3.ZERO, Vector3(12, 8, 0.1), Color.WHITE)
	(wall.material_override as BaseMaterial3D).shading_mode = BaseMaterial3D.SHADING_MODE_PER_PIXEL
	stage.environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	for light: Light3D in [stage.spot(Vector3(0, 0, 6)), stage.omni(Vector3(0, 0, 2))]:
		light.hide()
	for light: Light3D in stage.find_children("*", "Light3D", false, false):
		light.show()
		light.basis = Basis(Vector3.UP, 0.0 if light is SpotLight3D else PI / 2)
		light.light_projector = _quarters()
		wall.hide()
		var in_fog := await brumes()
		wall.show()
		light.light_energy /= 20
		light.light_volumetric_fog_energy = 0
		var on_wall := await godots()
		for pixel: Vector2i in [Vector2i(60, 25), Vector2i(100, 25), Vector2i(60, 65), Vector2i(100, 65)]:
			var colors := [in_fog.get_pixelv(pixel), on_wall.get_pixelv(pixel)]
			expect(_hue_of(colors[0]).dot(_hue_of(colors[1])) > 0.95, "%s: %s" % [light, colors])
		light.hide()


func test_light_from_the_sky() -> void:
	var air := ProceduralSkyMaterial.new()
	air.sky_top_color = Color.BLUE
	air.ground_bottom_color = Color.RED
	stage.environment.sky = Sky.new()
	stage.environment.sky.radiance_size = Sky.RADIANCE_SIZE_32
	stage.environment.sky.process_mode = Sky.PROCESS_MODE_QUALITY
	stage.environment.sky.sky_material = air
	stage.environment.background_mode = Environment.BG_SKY
	stage.environment.volumetric_fog_density = 0.1
	stage.environment.volumetric_fog_ambient_inject = 1
	var blue := await expect_godots_look("blue", Vector2(8, 36))
	await brumes()
	air.sky_top_color = Color.GREEN
	var deadline_ms := Time.get_ticks_msec() + 20_000
	while difference(picture(), blue).y < 24 and Time.get_ticks_msec() < deadline_ms:
		await frames(1)
	expect_unlike(blue, await expect_godots_look("green", Vector2(8, 36)), "the sky")


func test_settings() -> void:
	stage.sun().shadow_enabled = false
	stage.box(Vector3(2, 0, -8), Vector3(6, 8, 0.1), Color.WHITE)
	var dense := Stage.glow(Color.BLACK)
	dense.density = 4
	stage.volume(dense, Vector3(-2, 0, 0))
	stage.environment.volumetric_fog_length = 24
	stage.settings.haze_color = Color.RED
	var plain := await brumes()
	var changes := {
		physical_density = true,
		extinction_scale = 0.1,
		start_distance = 20.0,
		height_falloff = 2.0,
		self_shadow = true,
		multiple_scattering = true,
		extinction_tint = Color(0.3, 0.6, 1),
		far_distance = 500.0,
		haze_density = 0.1,
	}
	# With all of them on first, the kernels are built just once.
	var usual := {}
	for property: String in changes:
		usual[property] = stage.settings.get(property)
		stage.settings.set(property, changes[property])
	await brumes()
	var pictures: Dictionary[String, Image] = {}
	for changed: String in changes:
		for property: String in changes:
			stage.settings.set(property, (changes if property == changed else usual)[property])
		pictures[changed] = await brumes()
		var without: Image = pictures["self_shadow"] if changed == "multiple_scattering" else plain
		expect_unlike(pictures[changed], without, changed)
	stage.settings.enabled = false
	await frames(2)
	expect(not Brume.is_drawing(), "a world can keep Godot's fog")


func _quarters() -> ImageTexture:
	var image := Image.create_empty(32, 32, false, Image.FORMAT_RGBA8)
	var colors: Array[Color] = [Color.RED, Color.GREEN, Color.BLUE, Color(0.7, 0.7, 0)]
	for index in 4:
		image.fill_rect(Rect2i(16 * (index & 1), 8 * (index & 2), 16, 16), colors[index])
	return ImageTexture.create_from_image(image)


func _hue_of(color: Variant) -> Vector3:
	var rgb: Color = color
	return Vector3(rgb.r, rgb.g, rgb.b).normalized()


class CountingEffect:
	extends CompositorEffect

	var count := 0

	func _render_callback(_stage: int, _data: RenderData) -> void:
		count += 1
