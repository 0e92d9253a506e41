extends SubViewport
## A small world with fog. Its lens is long, since Godot measures fog along the camera's axis and
## brume along the ray.

var environment := Environment.new()
var camera := Camera3D.new()
var settings := BrumeSettings.new()


func _init() -> void:
	size = Vector2i(160, 90)
	own_world_3d = true
	render_target_update_mode = UPDATE_ALWAYS
	positional_shadow_atlas_size = 1024
	environment.background_mode = Environment.BG_COLOR
	environment.volumetric_fog_enabled = true
	environment.volumetric_fog_density = 0.03
	environment.volumetric_fog_length = 32
	environment.volumetric_fog_temporal_reprojection_enabled = false
	camera.environment = environment
	camera.fov = 20
	camera.position = Vector3(0, 0, 16)
	add_child(camera)
	add_child(settings)


func sun(from := Vector3(1, 3, 0.2)) -> DirectionalLight3D:
	var light := DirectionalLight3D.new()
	light.light_energy = 3
	light.directional_shadow_max_distance = 45
	_place(light, from)
	return light


func spot(from := Vector3(-2, 5, 0.5)) -> SpotLight3D:
	var light := SpotLight3D.new()
	light.light_energy = 60
	light.spot_range = 14
	light.spot_angle = 35
	_place(light, from)
	return light


func omni(at := Vector3(0.4, 0.3, 0.1)) -> OmniLight3D:
	var light := OmniLight3D.new()
	light.light_energy = 20
	light.omni_range = 7
	_place(light, at + Vector3(1, 2, 3))
	light.position = at
	return light


func box(at: Vector3, extent: Vector3, color := Color.BLACK) -> MeshInstance3D:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = color
	var mesh := BoxMesh.new()
	mesh.size = extent
	mesh.subdivide_depth = 8  # Paraboloid shadows bend only at vertices.
	mesh.subdivide_width = 8
	mesh.subdivide_height = 8
	var node := MeshInstance3D.new()
	node.mesh = mesh
	node.material_override = material
	node.position = at
	add_child(node)
	return node


## Slats above the picture, whose shadows are not alike in any mirror.
func slats() -> void:
	box(Vector3(-2.2, 3.6, 0), Vector3(0.7, 0.2, 31))
	box(Vector3(0.2, 3.6, 4), Vector3(1.6, 0.2, 14))
	box(Vector3(3.2, 3.6, -6), Vector3(2.0, 0.2, 19))


func volume(material: Material, at := Vector3.ZERO, extent := Vector3(4, 3, 3)) -> FogVolume:
	var node := FogVolume.new()
	node.material = material
	node.position = at
	node.size = extent
	add_child(node)
	return node


static func glow(color: Color) -> FogMaterial:
	var material := FogMaterial.new()
	material.density = 0.3
	material.emission = color
	return material


static func shaded(code: String) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = code
	return material


func _place(light: Light3D, from: Vector3) -> void:
	light.shadow_enabled = true
	light.transform = Transform3D(Basis.looking_at(-from), from)
	add_child(light)
