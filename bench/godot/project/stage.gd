# A brume scene as Godot's nodes. It knows only the keys that the eight benchmark scenes use.
extends SubViewport

const SHAPES := {
	"ellipsoid": RenderingServer.FOG_VOLUME_SHAPE_ELLIPSOID,
	"cone": RenderingServer.FOG_VOLUME_SHAPE_CONE,
	"cylinder": RenderingServer.FOG_VOLUME_SHAPE_CYLINDER,
	"box": RenderingServer.FOG_VOLUME_SHAPE_BOX,
	"world": RenderingServer.FOG_VOLUME_SHAPE_WORLD,
}
# Godot's global fog has no height falloff, so a world volume stands in for it.
const HEIGHT_FOG := """shader_type fog;
void fog() {
	ALBEDO = vec3(%f, %f, %f);
	DENSITY = %f * exp(-%f * max(WORLD_POSITION.y - %f, 0.0));
}"""
const LIGHT_UP := Vector3(0.01, 0.02, 1)  # Any direction along which no light points.

var _camera := Camera3D.new()
var _camera_basis: Basis
var _spin_radians_per_second := 0.0
var _movers: Array[Dictionary] = []
var _shader_materials: Array[ShaderMaterial] = []


func build(scene: Dictionary) -> void:
	use_hdr_2d = true  # The picture stays linear.
	own_world_3d = true
	positional_shadow_atlas_size = 4096
	render_target_update_mode = UPDATE_ALWAYS
	_add_camera(scene.camera)
	_add_environment(scene.fog, scene.get("background", {}))
	for item: Dictionary in scene.get("light", []):
		_add_light(item, _camera.environment.volumetric_fog_length)
	for item: Dictionary in scene.get("volume", []):
		_add_volume(item)
	for item: Dictionary in scene.get("mesh", []):
		_add_mesh(item)


func pose(seconds: float) -> void:
	for mover in _movers:
		mover.node.position = mover.start + mover.velocity * seconds
	_camera.basis = Basis(Vector3.UP, _spin_radians_per_second * seconds) * _camera_basis
	for material in _shader_materials:
		material.set_shader_parameter("clock", seconds)


func _vector(item: Dictionary, key: String, fallback := Vector3.ZERO) -> Vector3:
	return Vector3(item[key][0], item[key][1], item[key][2]) if key in item else fallback


# brume's colours are linear, and Godot's are sRGB.
func _color(item: Dictionary, key: String, fallback := Vector3.ZERO) -> Color:
	var linear := _vector(item, key, fallback)
	return Color(linear.x, linear.y, linear.z).linear_to_srgb()


func _place(node: Node3D, item: Dictionary) -> void:
	add_child(node)
	node.position = _vector(item, "position")
	node.rotation_degrees = _vector(item, "rotation")
	if "velocity" in item:
		_movers.append({node = node, start = node.position, velocity = _vector(item, "velocity")})


func _add_camera(item: Dictionary) -> void:
	_place(_camera, item)
	_camera.fov = item.fov
	_camera.near = item.near
	_camera.far = item.far
	_camera_basis = Basis.looking_at(_vector(item, "look_at") - _camera.position)
	_spin_radians_per_second = deg_to_rad(item.get("spin", 0.0))


func _add_environment(fog: Dictionary, background: Dictionary) -> void:
	var environment := Environment.new()
	environment.background_mode = Environment.BG_COLOR
	environment.background_color = _color(background, "color")
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = _color(fog, "ambient")
	environment.ambient_light_sky_contribution = 0.0
	environment.volumetric_fog_enabled = true
	environment.volumetric_fog_ambient_inject = 1.0
	environment.volumetric_fog_density = fog.get("density", 0.0)
	environment.volumetric_fog_albedo = _color(fog, "albedo", Vector3.ONE)
	environment.volumetric_fog_anisotropy = fog.get("anisotropy", 0.2)
	environment.volumetric_fog_length = fog.get("max_distance", 64.0)
	_camera.environment = environment
	if "height_falloff" in fog:
		environment.volumetric_fog_density = 0.0
		var albedo := _vector(fog, "albedo", Vector3.ONE)
		var base: float = fog.get("height_base", 0.0)
		var values := [albedo.x, albedo.y, albedo.z, fog.density, fog.height_falloff, base]
		_add_volume({shape = "world", shader_code = HEIGHT_FOG % values})


func _add_volume(item: Dictionary) -> void:
	var volume := FogVolume.new()
	volume.shape = SHAPES[item.get("shape", "box")]
	volume.size = _vector(item, "size", Vector3(2, 2, 2))
	if "shader_code" in item:
		volume.material = _shader_material(item.shader_code)
	else:
		volume.material = _fog_material(item)
	_place(volume, item)


# Godot's TIME runs from the start of the process, so a uniform takes its place.
func _shader_material(code: String) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = code.replace("TIME", "clock").replace(
		"shader_type fog;", "shader_type fog; uniform float clock;"
	)
	_shader_materials.append(material)
	return material


func _fog_material(item: Dictionary) -> FogMaterial:
	var material := FogMaterial.new()
	material.density = item.get("density", 1.0)
	material.albedo = _color(item, "albedo", Vector3.ONE)
	material.emission = _color(item, "emission")
	material.edge_fade = item.get("edge_fade", 0.1)
	material.height_falloff = item.get("height_falloff", 0.0)
	return material


func _add_light(item: Dictionary, fog_length: float) -> void:
	var light: Light3D
	match item.type:
		"directional":
			light = DirectionalLight3D.new()
			light.directional_shadow_max_distance = fog_length
		"point":
			light = OmniLight3D.new()
			light.omni_range = item.get("range", 10.0)
			light.omni_attenuation = 2.0
		"spot":
			light = SpotLight3D.new()
			light.spot_range = item.get("range", 10.0)
			light.spot_attenuation = 2.0
			light.spot_angle = item.get("outer_angle", 45.0)
	light.light_color = _color(item, "color", Vector3.ONE)
	light.light_energy = item.get("intensity", 1.0) / PI  # Godot multiplies it by pi.
	light.shadow_enabled = item.get("shadows", false)
	_place(light, item)
	light.basis = Basis.looking_at(_vector(item, "direction", Vector3.DOWN), LIGHT_UP)


func _add_mesh(item: Dictionary) -> void:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = _color(item, "color", Vector3.ONE)
	var box := MeshInstance3D.new()
	box.mesh = BoxMesh.new()
	box.mesh.size = _vector(item, "size", Vector3.ONE)
	box.material_override = material
	if not item.get("shadows", true):
		box.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	_place(box, item)
