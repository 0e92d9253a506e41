@tool
extends RefCounted
## The Mobile renderer has no fog map, so this is one for materials with mobile_fog.gdshaderinc.
## Each viewport fills it in turn, just before it draws its transparent surfaces.

const CameraState := preload("camera.gd")

const SIZE := Vector3i(96, 54, 64)
const SPREAD := 2.0

## On the device. It is made when a material first needs it.
var map: RID

var _materials: Array[WeakRef] = []
var _texture := Texture3DRD.new()


func add(material: ShaderMaterial) -> void:
	_materials.append(weakref(material))


## Before a frame. Returns whether any material reads the map.
func update(cameras: Array[CameraState], is_shown: bool) -> bool:
	_materials.assign(_materials.filter(func(one: WeakRef) -> bool: return one.get_ref() != null))
	if _materials.is_empty():
		return false
	if not map.is_valid():
		RenderingServer.call_on_render_thread(_make)
		RenderingServer.force_sync()
		_texture.texture_rd_rid = map
	var length := 1.0
	for camera in cameras:
		length = maxf(length, camera.environment.volumetric_fog_length)
	for camera in cameras:
		camera.map_length = length
		camera.map_spread = SPREAD
	var scales := Vector3.ZERO
	if is_shown and cameras:
		# Without HDR, Mobile keeps colours at half their value.
		scales = Vector3(1 / length, 1 / SPREAD, 1 if cameras[0].node.get_viewport().use_hdr_2d else 2)
	for weak in _materials:
		var material: ShaderMaterial = weak.get_ref()
		# On the server, so that a saved material holds neither.
		RenderingServer.material_set_param(material.get_rid(), &"brume_fog_map", _texture.get_rid())
		RenderingServer.material_set_param(material.get_rid(), &"brume_fog_map_scales", scales)
	return true


func close() -> void:
	if map.is_valid():
		_texture.texture_rd_rid = RID()
		RenderingServer.call_on_render_thread(RenderingServer.get_rendering_device().free_rid.bind(map))


func _make() -> void:
	var format := RDTextureFormat.new()
	format.texture_type = RenderingDevice.TEXTURE_TYPE_3D
	format.format = RenderingDevice.DATA_FORMAT_R16G16B16A16_SFLOAT
	format.width = SIZE.x
	format.height = SIZE.y
	format.depth = SIZE.z
	format.usage_bits = (
		RenderingDevice.TEXTURE_USAGE_SAMPLING_BIT | RenderingDevice.TEXTURE_USAGE_STORAGE_BIT
	)
	map = RenderingServer.get_rendering_device().texture_create(format, RDTextureView.new())
