# Prints what Godot makes of a baked scene.
extends SceneTree


func _initialize() -> void:
	var baked: Node = load("res://" + OS.get_cmdline_user_args()[0]).instantiate()
	var volume: FogVolume = baked.get_node("Volume")
	var material: ShaderMaterial = volume.material
	var grid: Texture3D = material.get_shader_parameter("grid")
	var report := {
		"size": [volume.size.x, volume.size.y, volume.size.z],
		"resolution": [grid.get_width(), grid.get_height(), grid.get_depth()],
		"uniforms": material.shader.get_shader_uniform_list().map(func(item): return item.name),
	}
	print(JSON.stringify(report))
	baked.free()
	quit()
