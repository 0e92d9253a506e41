@tool
extends RefCounted
## A camera whose Environment has volumetric fog. It runs brume's compositor effects, and then the
## project's own. The library reads the members.

const SkyBake := preload("sky.gd")

var id: int
var node: Camera3D
var world_id: int
var cull_mask: int
var environment: Environment
var attributes: CameraAttributes
var settings: BrumeSettings
var fogs_background := true
var map_length: float
var map_spread: float
var sky_panorama: Image
var sky_texture: RID
var sky_basis: Basis
## Set by the render thread.
var was_drawn := false

var _compositor := RenderingServer.compositor_create()
var _own_effects: Array[RID] = []
var _sky: SkyBake


## [param on_effect] takes the stage, the RenderData and this object's id.
func _init(camera: Camera3D, stages: Array[int], on_effect: Callable) -> void:
	node = camera
	id = camera.get_instance_id()
	for stage in stages:
		var effect := RenderingServer.compositor_effect_create()
		RenderingServer.compositor_effect_set_callback(effect, stage, on_effect.bind(id))
		_own_effects.append(effect)


static func environment_of(camera: Camera3D) -> Environment:
	var world := camera.get_world_3d()
	if camera.environment or not world:
		return camera.environment
	return world.environment if world.environment else world.fallback_environment


func update(world_settings: BrumeSettings, world_compositor: Compositor, suns: Array) -> void:
	var world := node.get_world_3d()
	world_id = world.scenario.get_id()
	cull_mask = node.cull_mask
	environment = environment_of(node)
	attributes = node.attributes if node.attributes else world.camera_attributes
	settings = world_settings
	map_length = environment.volumetric_fog_length
	map_spread = environment.volumetric_fog_detail_spread
	fogs_background = (
		environment.background_mode <= Environment.BG_SKY
		and not node.get_viewport().transparent_bg
	)
	_update_sky(suns)
	_attach(node.compositor if node.compositor else world_compositor)
	was_drawn = false


func is_settled() -> bool:
	return not _sky or _sky.is_settled()


func release() -> void:
	var own := node.compositor
	RenderingServer.camera_set_compositor(node.get_camera_rid(), own.get_rid() if own else RID())
	RenderingServer.free_rid(_compositor)
	for effect in _own_effects:
		RenderingServer.free_rid(effect)


func _attach(projects_own: Compositor) -> void:
	var effects := _own_effects.duplicate()
	if projects_own:
		for effect in projects_own.compositor_effects:
			if effect:
				effects.append(effect.get_rid())
	RenderingServer.compositor_set_compositor_effects(_compositor, effects)
	RenderingServer.camera_set_compositor(node.get_camera_rid(), _compositor)


func _update_sky(suns: Array) -> void:
	var lights_fog := (
		environment.volumetric_fog_ambient_inject * environment.ambient_light_sky_contribution > 0
	)
	if environment.sky and (lights_fog or settings.aerial_perspective > 0):
		_sky = _sky if _sky else SkyBake.new()
		_sky.update(environment, attributes, suns, was_drawn)
		sky_basis = Basis.from_euler(environment.sky_rotation)
	else:
		_sky = null
	sky_panorama = _sky.panorama if _sky else null
	sky_texture = _sky.texture.get_rid() if sky_panorama else RID()
