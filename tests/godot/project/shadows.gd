extends "res://suite.gd"
## Godot's own shadow maps shade brume's fog as they shade Godot's.


func test_sun() -> void:
	stage.slats()
	var sun := stage.sun()
	var shadowed := await expect_godots_look("4 splits")
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_PARALLEL_2_SPLITS
	sun.directional_shadow_split_1 = 0.35
	await expect_godots_look("2 splits")
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	await expect_godots_look("1 split")
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_PARALLEL_4_SPLITS
	sun.directional_shadow_split_1 = 0.1
	sun.directional_shadow_blend_splits = true
	sun.light_angular_distance = 2
	await expect_godots_look("blended and soft")
	sun.shadow_enabled = false
	expect_unlike(shadowed, await expect_godots_look("none"), "a shadow")


func test_several_suns() -> void:
	stage.slats()
	var colors: Array[Color] = [Color.RED, Color.GREEN, Color.BLUE]
	for index in 3:
		var sun := stage.sun(Vector3(index - 1, 2, 0.1))
		sun.light_color = colors[index]
		sun.directional_shadow_mode = (2 - index) as DirectionalLight3D.ShadowMode
		await expect_godots_look("%d suns" % (index + 1))


func test_other_lenses() -> void:
	stage.slats()
	stage.sun()
	stage.camera.set_frustum(0.35, Vector2(0.05, 0.02), 1, 100)
	var off_axis := await brumes()
	stage.camera.set_perspective(20, 1, 100)
	stage.camera.look_at(stage.camera.position + Vector3(0.05, 0.02, -1))
	expect_alike(off_axis, await brumes(), "off axis")
	# Godot's own fog is wrong with such a lens, so a very long one stands in for it.
	stage.environment.volumetric_fog_density = 0
	stage.volume(Stage.glow(Color.BLACK), Vector3.ZERO, Vector3(12, 6, 2))
	stage.camera.basis = Basis.IDENTITY
	stage.camera.set_perspective(20, 1, 100)
	var in_perspective := await brumes()
	stage.camera.set_orthogonal(32 * tan(deg_to_rad(10)), 1, 30)
	expect_alike(await brumes(), in_perspective, "orthographic", Vector2(6, 30))


# Light leaks through a spot's shadows in Godot's fog, so an omni stands in for it.
func test_spots() -> void:
	stage.slats()
	var spot := stage.spot(Vector3(-1, 8, 0.5))
	spot.spot_angle_attenuation = 0.01
	spot.spot_angle = 70
	var shadowed := await brumes()
	# This one lights nothing in view, but has the same place.
	var twin: SpotLight3D = spot.duplicate()
	twin.rotate_z(2.6)
	stage.add_child(twin)
	expect_alike(await brumes(), shadowed, "two in one place", Vector2(1, 6))
	twin.free()
	spot.shadow_enabled = false
	expect_unlike(shadowed, await brumes(), "a shadow")
	spot.hide()
	var omni := stage.omni(spot.position)
	omni.light_energy = spot.light_energy
	omni.omni_range = spot.spot_range
	expect_alike(shadowed, await godots(), "like an omni", Vector2(4, 24))


func test_omnis() -> void:
	stage.box(Vector3(1.4, 0.6, 0), Vector3(0.1, 1, 4))
	stage.box(Vector3(-0.3, -0.7, 0), Vector3(1.4, 0.1, 4))
	var omni := stage.omni()
	var shadowed := await expect_godots_look("cube")
	omni.omni_shadow_mode = OmniLight3D.SHADOW_DUAL_PARABOLOID
	await expect_godots_look("dual paraboloid")
	omni.shadow_enabled = false
	expect_unlike(shadowed, await brumes(), "a shadow")


func test_changing_the_atlases() -> void:
	stage.slats()
	stage.sun().light_color = Color.RED
	stage.spot().light_color = Color.GREEN
	var first := await brumes()
	for change in 6:
		var size := 2048 if change % 2 == 0 else 1024
		if change % 3 != 1:
			RenderingServer.directional_shadow_atlas_set_size(size, change < 3)
		if change % 3 != 0:
			stage.positional_shadow_atlas_size = size
		expect_alike(await brumes(), first, "change %d" % change, Vector2(1, 6))
	RenderingServer.directional_shadow_atlas_set_size(1024, true)
	stage.positional_shadow_atlas_size = 0
	await expect_godots_look("no atlas for lamps")


# Finding the atlas must not undo a size that the game chose while it had no fog.
func test_the_atlas_keeps_its_size() -> void:
	stage.environment.volumetric_fog_enabled = false
	stage.sun()
	var memory: Array[float] = []
	for size: int in [512, 2048]:
		RenderingServer.directional_shadow_atlas_set_size(size, true)
		await frames(2)
		stage.environment.volumetric_fog_enabled = true
		await brumes()
		stage.environment.volumetric_fog_enabled = false
		await frames(5)
		memory.append(Performance.get_monitor(Performance.RENDER_TEXTURE_MEM_USED))
	expect(memory[1] - memory[0] > 1.7 * 2048 ** 2, "its size is the game's")
	RenderingServer.directional_shadow_atlas_set_size(1024, true)


func test_two_viewports() -> void:
	stage.slats()
	stage.sun().light_color = Color.RED
	stage.omni(Vector3(-1, 5, 0.5)).light_color = Color.GREEN
	var second := SubViewport.new()
	second.size = Vector2i(120, 100)
	second.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	second.positional_shadow_atlas_size = stage.positional_shadow_atlas_size
	var camera: Camera3D = stage.camera.duplicate()
	camera.transform = Transform3D(Basis(Vector3.UP, PI), Vector3(1, 0, -16))
	second.add_child(camera)
	stage.add_child(second)
	await expect_godots_look("first")
	expect_alike(await brumes(second), await godots(second), "second")
