@tool
extends RefCounted
## Empties Godot's own fog, and puts it back. It speaks only to the RenderingServer, so nothing that
## a scene saves is changed.

const FILTER_SETTING := "rendering/environment/volumetric_fog/use_filter"

var _filters := true
var _environments: Dictionary[Environment, bool] = {}
var _volumes: Dictionary[FogVolume, bool] = {}  # Whether each is emptied.
var _viewports: Array[Viewport] = []


func add_volume(volume: FogVolume) -> void:
	_volumes[volume] = false
	_update_volume(volume, volume.get_viewport() in _viewports)


func remove_volume(volume: FogVolume) -> void:
	_update_volume(volume, false)
	_volumes.erase(volume)


## Empties these Environments, and the volumes in these viewports, and restores all others. Each
## Environment maps to whether it keeps a fog map. Any setter of one brings its fog back, so this is
## called before every frame.
func empty_only(environments: Dictionary[Environment, bool], viewports: Array[Viewport]) -> void:
	for environment in _environments:
		if environment not in environments:
			# Each of these sends its whole group of properties.
			environment.set_volumetric_fog_density(environment.volumetric_fog_density)
			environment.set_fog_density(environment.fog_density)
	for environment in environments:
		_empty(environment, environments[environment])
	_environments = environments
	if viewports != _viewports:
		_viewports = viewports
		for volume in _volumes:
			_update_volume(volume, volume.get_viewport() in viewports)


## Godot's blur of an empty grid only takes time. It is one switch for all worlds.
func allow_filter(is_allowed: bool) -> void:
	if is_allowed != _filters:
		_filters = is_allowed
		var is_wanted: bool = ProjectSettings.get_setting_with_override(FILTER_SETTING)
		RenderingServer.environment_set_volumetric_fog_filter_active(is_allowed and is_wanted)


func _update_volume(volume: FogVolume, empties: bool) -> void:
	if _volumes.get(volume, false) != empties:
		_volumes[volume] = empties
		# A layer mask would miss world-shaped volumes.
		var base := RID() if empties else volume.get_base()
		RenderingServer.instance_set_base(volume.get_instance(), base)


func _empty(environment: Environment, keeps_map: bool) -> void:
	var rid := environment.get_rid()
	var length := environment.volumetric_fog_length
	var spread := environment.volumetric_fog_detail_spread
	var black := Color.BLACK
	RenderingServer.environment_set_volumetric_fog(
		rid, keeps_map, 0, black, black, 0, 0, length, spread, 0, false, 0, 0, 0
	)
	# With any fog on, Godot draws a flat background darker. Flat fog of no density keeps it so,
	# while the fog map comes and goes.
	if environment.background_mode <= Environment.BG_COLOR and not environment.fog_enabled:
		RenderingServer.environment_set_fog(
			rid, true, black, 0, 0, 0, 0, 0, 0, 0, RenderingServer.ENV_FOG_MODE_EXPONENTIAL
		)
	else:
		environment.set_fog_density(environment.fog_density)
