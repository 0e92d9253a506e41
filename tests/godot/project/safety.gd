extends "res://suite.gd"
## Whatever happens, there is fog and nothing leaks. The caller checks the log.

const TIMES := 100


func _fill(one: Stage) -> void:
	one.sun()
	one.spot()
	one.box(Vector3(0, 3.6, 0), Vector3(1, 0.2, 30))
	one.volume(Stage.glow(Color.RED))
	one.volume(Stage.glow(Color(0, 0, 0.1))).shape = RenderingServer.FOG_VOLUME_SHAPE_WORLD


func _usage() -> Array[float]:
	await frames(4)
	return [
		Performance.get_monitor(Performance.RENDER_TEXTURE_MEM_USED),
		Performance.get_monitor(Performance.RENDER_BUFFER_MEM_USED),
		Performance.get_monitor(Performance.OBJECT_COUNT),
	]


func test_turning_it_off_gives_back_what_there_was() -> void:
	Brume.enabled = false
	_fill(stage)
	stage.environment.background_color = Color(0.2, 0.4, 0.3)
	var before := await godots()
	var saved := var_to_str(stage.environment)
	await brumes()
	expect(var_to_str(stage.environment) == saved, "the Environment is untouched")
	expect_alike(await godots(), before, "afterwards", Vector2(0.1, 1))


func test_a_hundred_of_everything() -> void:
	_fill(stage)
	var first := await brumes()
	var usage: Array[float] = []
	for turn in TIMES:
		Brume.enabled = turn % 2 == 1
		stage.size = Vector2i(40 + turn, 30 + turn % 7)
		RenderingServer.directional_shadow_atlas_set_size(256 << turn % 3, turn % 5 > 0)
		stage.positional_shadow_atlas_size = 256 << turn % 2
		await frames(1)
		stage.free()
		stage = Stage.new()
		add_child(stage)
		_fill(stage)
		if turn in [9, TIMES - 1]:
			RenderingServer.directional_shadow_atlas_set_size(1024, true)
			expect_alike(await brumes(), first, "after %d turns" % (turn + 1), Vector2(0.1, 1))
			usage.append_array(await _usage())
	print("  textures, buffers and objects: ", usage)
	for index in 3:
		expect(usage[index + 3] <= 1.01 * usage[index], "nothing leaks")


func test_a_refused_shader_leaves_godots_fog() -> void:
	_fill(stage)
	await brumes()
	var volume := stage.volume(
		Stage.shaded(
			"""shader_type fog;
			uniform samplerCubeArray skies;
			void fog() { DENSITY = 0.2; EMISSION = texture(skies, vec4(1.0)).rgb; }"""
		)
	)
	await settle()
	expect(not Brume.is_drawing() and "samplerCubeArray" in Brume.get_problem(), "it says why")
	expect(picture().get_data() == (await godots()).get_data(), "Godot's fog is whole")
	volume.free()
	await brumes()


func test_odd_values() -> void:
	_fill(stage)
	var first := await brumes()
	var flat := stage.volume(Stage.glow(Color.WHITE), Vector3.ZERO, Vector3(1, 0, 1))
	var lamp := stage.omni()
	lamp.omni_range = 0
	var wide := stage.spot()
	wide.shadow_enabled = false
	wide.spot_angle = 180
	wide.light_color = Color(-1, 0, 0)
	expect_alike(await brumes(), first, "things of no effect", Vector2(0.1, 1))
	(flat.material as FogMaterial).density = NAN
	await settle()
	expect(not Brume.is_drawing() and "density" in Brume.get_problem(), "it says why")
	flat.free()
	await frames(4)
	expect_alike(await brumes(), first, "afterwards", Vector2(0.1, 1))
	stage.size = Vector2i(2, 2)
	await brumes()
