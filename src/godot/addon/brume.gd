@tool
extends Node
## The autoload [code]Brume[/code], which draws the project's volumetric fog.

## brume has nothing more to build for the scenes in view. A loading screen can wait for this.
signal settled

const Frames := preload("core/frames.gd")
const Globals := preload("core/globals.gd")
const Internals := preload("core/internals.gd")
const Native := preload("core/native.gd")

## Off, Godot's own fog draws everywhere.
var enabled := true
## The settings of worlds that have no [BrumeSettings] of their own.
var defaults := BrumeSettings.new()

var _frames: Frames
var _globals := Globals.new()
var _time := 0.0
var _problem := ""
var _said: Dictionary[String, bool] = {}
var _was_settled := false


func _init() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	add_child(_globals, false, INTERNAL_MODE_BACK)


func _enter_tree() -> void:
	if DisplayServer.get_name() == "headless":
		return
	if not RenderingServer.get_rendering_device():
		_say("it needs the Forward+ or the Mobile renderer")
	elif not Native.is_loaded():
		_say("it has no library for this platform")
	else:
		_say(Internals.version_problem())
	if not _problem:
		_frames = Frames.new(get_tree(), _globals, defaults)
		RenderingServer.frame_pre_draw.connect(_before_frame)


func _exit_tree() -> void:
	if _frames:
		RenderingServer.frame_pre_draw.disconnect(_before_frame)
		_frames.close()
		_frames = null


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		defaults.free()


func _process(_delta: float) -> void:
	# The editor draws only when the server has been given something to do.
	if _frames and not _frames.is_settled and OS.low_processor_usage_mode:
		var root := get_viewport()
		RenderingServer.viewport_set_transparent_background(root.get_viewport_rid(), root.transparent_bg)


## Whether the last frame's fog was brume's.
func is_drawing() -> bool:
	return _frames != null and _frames.is_shown


## Whether [signal settled] has been sent for the scenes in view.
func is_settled() -> bool:
	return _frames == null or _frames.is_settled


## Why Godot's own fog draws though brume is enabled, or "".
func get_problem() -> String:
	return _problem


## Sets a global uniform, as [method RenderingServer.global_shader_parameter_set] does. Fog sees the
## value at once, and keeps it until this is called again. It sees a texture in no other way.
func set_global_uniform(uniform_name: StringName, value: Variant) -> void:
	RenderingServer.global_shader_parameter_set(uniform_name, value)
	_globals.give(uniform_name, value)


## In the Mobile renderer, this fogs a material whose shader has mobile_fog.gdshaderinc.
func add_transparent_material(material: ShaderMaterial) -> void:
	if _frames:
		_frames.mobile_map.add(material)


func _before_frame() -> void:
	var period: float = ProjectSettings.get_setting("rendering/limits/time/time_rollover_secs")
	_time = fmod(_time + get_process_delta_time(), period)
	_frames.prepare(enabled, _time)
	_say(_frames.problem)
	if _frames.is_settled and not _was_settled:
		settled.emit.call_deferred()
	_was_settled = _frames.is_settled


func _say(problem: String) -> void:
	_problem = problem
	if problem and problem not in _said:
		_said[problem] = true
		push_warning("brume leaves Godot's own fog on: " + problem)
