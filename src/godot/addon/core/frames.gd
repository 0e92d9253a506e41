@tool
extends RefCounted
## Before each frame, this gives the library the scene and decides whose fog is shown. During the
## frame, its compositor effects have the library draw.

const CameraState := preload("camera.gd")
const Globals := preload("globals.gd")
const GodotsFog := preload("godots_fog.gd")
const Internals := preload("internals.gd")
const MobileMap := preload("mobile_map.gd")
const Native := preload("native.gd")
const NodeLists := preload("tree.gd")
const ShaderPacks := preload("shader_packs.gd")
const ViewportState := preload("viewport.gd")

const BEFORE_SHADOWS := RenderingServer.COMPOSITOR_EFFECT_CALLBACK_TYPE_PRE_OPAQUE
const AFTER_SKY := RenderingServer.COMPOSITOR_EFFECT_CALLBACK_TYPE_POST_SKY
const BEFORE_TRANSPARENTS := RenderingServer.COMPOSITOR_EFFECT_CALLBACK_TYPE_PRE_TRANSPARENT

## Whether brume draws this frame.
var is_shown := false
## Whether there is nothing more to wait for.
var is_settled := false
## Why Godot's fog is shown instead, or "".
var problem := ""
var mobile_map := MobileMap.new()

var _native := Native.new()
var _internals := Internals.new()
var _godots_fog := GodotsFog.new()
var _packs := ShaderPacks.new(_native)
var _nodes: NodeLists
var _globals: Globals
var _default_settings: BrumeSettings
var _is_mobile := RenderingServer.get_current_rendering_method() == "mobile"
var _fills_mobile_map := false
var _cameras: Dictionary[int, CameraState] = {}
# A fault that shows only in drawing must not make the fogs take turns, so each one waits longer.
var _frames_to_wait := 0
var _next_wait := 1

# For the render thread. They are replaced between frames, and never changed.
var _drawn_cameras: Dictionary[int, CameraState] = {}
var _by_render_target: Dictionary[RID, ViewportState] = {}
# The viewport that it is drawing.
var _current: ViewportState


func _init(tree: SceneTree, globals: Globals, default_settings: BrumeSettings) -> void:
	_globals = globals
	_default_settings = default_settings
	_native.open()
	RenderingServer.call_on_render_thread(_internals.open.bind(_native, _is_mobile))
	_packs.pack_changed.connect(_globals.declare)
	_nodes = NodeLists.new(tree, _native, _godots_fog)
	_nodes.camera_removed.connect(_release_camera)
	_nodes.viewport_removed.connect(_release_views)


func close() -> void:
	prepare(false, 0)
	_packs.wait()
	mobile_map.close()
	RenderingServer.call_on_render_thread(_internals.close)
	RenderingServer.call_on_render_thread(_native.close)
	RenderingServer.force_sync()


func prepare(is_enabled: bool, time: float) -> void:
	_update_cameras(is_enabled and not _internals.problem)
	var cameras: Array[CameraState] = _cameras.values()
	var in_use := _update_viewports(cameras)
	var viewports_and_worlds := PackedInt64Array()
	for viewport in in_use:
		viewports_and_worlds.append_array([viewport.id, viewport.world_id])
	_fills_mobile_map = _is_mobile and mobile_map.update(cameras, is_shown)
	var keys := _packs.use(_native.read_scene(time, cameras, viewports_and_worlds))
	if keys:
		_globals.update()
	_decide(_native.finish_frame(keys, _globals.values), cameras)
	if not _is_mobile:
		_empty_godots_fog(cameras, in_use)
	_drawn_cameras = _cameras.duplicate()
	RenderingServer.call_on_render_thread(_start_drawing.bind(_nodes.has_shadowed_sun()))


func _update_cameras(is_enabled: bool) -> void:
	var stages: Array[int] = [BEFORE_SHADOWS, BEFORE_TRANSPARENTS]
	if not _is_mobile:
		stages.append(AFTER_SKY)
	for node in _nodes.cameras:
		var settings := _settings_if_fogged(node) if is_enabled else null
		if not settings:
			_release_camera(node)
			continue
		var id := node.get_instance_id()
		if id not in _cameras:
			_cameras[id] = CameraState.new(node, stages, _on_effect)
		_cameras[id].update(settings, _nodes.compositor_of(node.get_world_3d()), _nodes.suns)


func _settings_if_fogged(camera: Camera3D) -> BrumeSettings:
	# The editor can show any camera in its own viewports.
	if not Engine.is_editor_hint() and (not camera.current or camera.get_viewport().disable_3d):
		return null
	var environment := CameraState.environment_of(camera)
	if not (environment and environment.volumetric_fog_enabled and camera.get_world_3d()):
		return null
	var settings := _nodes.settings_of(camera.get_world_3d())
	settings = settings if settings else _default_settings
	return settings if settings.enabled else null


func _release_camera(node: Camera3D) -> void:
	var id := node.get_instance_id()
	if id in _cameras:
		_cameras[id].release()
		_cameras.erase(id)


# Returns those whose worlds the cameras see.
func _update_viewports(cameras: Array[CameraState]) -> Array[ViewportState]:
	var worlds := PackedInt64Array()
	for camera in cameras:
		worlds.append(camera.world_id)
	var in_use: Array[ViewportState] = []
	var by_render_target: Dictionary[RID, ViewportState] = {}
	for viewport: ViewportState in _nodes.viewports.values():
		viewport.update()
		if viewport.world_id in worlds:
			_internals.prepare(viewport)
			viewport.has_views = true
			in_use.append(viewport)
			by_render_target[viewport.render_target] = viewport
		else:
			_release_views(viewport)
	_by_render_target = by_render_target
	return in_use


func _release_views(viewport: ViewportState) -> void:
	if viewport.has_views:
		viewport.has_views = false
		RenderingServer.call_on_render_thread(_native.forget_viewport.bind(viewport.id))


func _decide(readiness: Native.Readiness, cameras: Array[CameraState]) -> void:
	var fault := _native.take_problem()
	if fault:
		_next_wait *= 2 if is_shown else 1
		_frames_to_wait = _next_wait
	else:
		_frames_to_wait -= 1
	if _internals.problem or _packs.problem:
		problem = _internals.problem if _internals.problem else _packs.problem
	elif fault or _frames_to_wait <= 0:
		problem = fault
	var is_complete := readiness == Native.Readiness.ALL
	for camera in cameras:
		is_complete = is_complete and (camera.is_settled() or is_shown)
	# Once brume is shown it goes on with what it has, since Godot's fog would first have to fade in.
	var can_go_on := readiness == Native.Readiness.PART and (is_shown or _is_mobile)
	is_shown = not (problem or cameras.is_empty()) and (is_complete or can_go_on)
	is_settled = is_complete or cameras.is_empty() or problem != ""


func _empty_godots_fog(cameras: Array[CameraState], in_use: Array[ViewportState]) -> void:
	var keeps_map: Dictionary[Environment, bool] = {}
	var emptied: Array[Viewport] = []
	if is_shown:
		for camera in cameras:
			keeps_map[camera.environment] = keeps_map.get(camera.environment) or _needs_map(camera)
		for camera in cameras:
			if _internals.wants_new_fog_map(_viewport_of(camera)):
				keeps_map[camera.environment] = false
				is_settled = false
		for viewport in in_use:
			emptied.append(viewport.node)
	for camera in cameras:
		_viewport_of(camera).has_fog_map = keeps_map.get(camera.environment, true)
	_godots_fog.empty_only(keeps_map, emptied)
	_godots_fog.allow_filter(not is_shown or _nodes.has_disabled_settings())


func _viewport_of(camera: CameraState) -> ViewportState:
	return _nodes.viewports[camera.node.get_viewport()]


func _needs_map(camera: CameraState) -> bool:
	var viewport := _viewport_of(camera)
	return (
		camera.settings.always_fog_transparents
		or Engine.is_editor_hint()
		or viewport.node.use_xr
		or _nodes.grid_map_count > 0
		or not RenderingServer.is_on_render_thread()  # Asking what is in view would wait for it.
		or viewport.may_see_transparents(camera.node, _native)
	)


# The rest is for the render thread.


func _start_drawing(has_shadowed_sun: bool) -> void:
	_native.collect()
	_internals.start_frame(has_shadowed_sun)


func _on_effect(stage: int, data: RenderData, camera_id: int) -> void:
	var buffers := data.get_render_scene_buffers() as RenderSceneBuffersRD
	if stage == BEFORE_SHADOWS:
		_current = null
		var camera: CameraState = _drawn_cameras.get(camera_id)
		if camera and buffers and buffers.get_render_target() in _by_render_target:
			camera.was_drawn = true
			_current = _by_render_target[buffers.get_render_target()]
			_internals.before_shadows(_current, _native.shadow_kinds(camera_id), is_shown)
		return
	# Materials that read the screen must find fog in it, so it is drawn before Godot's copy. But if
	# specular light is kept apart, as for subsurface scattering, it must wait until that is added.
	if _current and not (stage == AFTER_SKY and buffers.has_texture(&"forward_clustered", &"specular")):
		_internals.after_shadows(_current)
		if _fills_mobile_map:
			_current.fog_map = mobile_map.map
		_current.resolves = _is_mobile or (stage == AFTER_SKY and _current.has_fog_map)
		_native.draw(camera_id, _current, data, is_shown)
		_current = null
