# Plays frames 0 to 60 of a benchmark scene for each run that it is asked for, prints the medians of
# the fog's times, and saves the last frame. Its one argument is a JSON file from bench/harness/godot.py.
extends Node

const Addon := preload("res://addons/brume/brume.gd")
const Stage := preload("res://stage.gd")

const FRAMES_PER_SECOND := 60.0
const WARM_UP_FRAMES := 30  # They show time 0, and fill Godot's history.
const FIRST_TIMED_FRAME := 20
const LAST_FRAME := 60

var _stage := Stage.new()
var _addon: Addon
var _prepare_us := 0  # The add-on's time on the main thread, before a frame.


func _ready() -> void:
	var text := FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0])
	var request: Dictionary = JSON.parse_string(text)
	var size: Array[int] = []
	size.assign(request.size as Array)
	_stage.size = Vector2i(size[0], size[1])
	add_child(_stage)
	_stage.build(request.scene as Dictionary)
	for run: Dictionary in request.runs:
		print("result ", JSON.stringify(await _play(run)))
	get_tree().quit()


func _play(run: Dictionary) -> Dictionary:
	RenderingServer.environment_set_volumetric_fog_volume_size(
		run.grid_size as int, run.grid_depth as int
	)
	RenderingServer.environment_set_volumetric_fog_filter_active(run.filter as bool)
	var is_still: bool = run.get("is_still", false)
	_stage.pose(LAST_FRAME / FRAMES_PER_SECOND if is_still else 0.0)
	var result := {}
	if "addon" in run:
		result = await _start_addon(run.addon as Dictionary)
	var gpu_us: Array[float] = [0]
	var cpu_us: Array[float] = [0]
	for frame in range(LAST_FRAME if is_still else -WARM_UP_FRAMES, LAST_FRAME + 1):
		_stage.pose(maxi(frame, 0) / FRAMES_PER_SECOND)
		await _next_frame()
		if frame >= FIRST_TIMED_FRAME:
			gpu_us.append(_fog_time_us(true))
			cpu_us.append(_fog_time_us(false) + _prepare_us)
	if "picture" in run:
		_save_pfm(_stage.get_texture().get_image(), run.picture as String)
	return result.merged({gpu_us = _median(gpu_us), cpu_us = _median(cpu_us)})


func _start_addon(settings: Dictionary) -> Dictionary:
	var start_ms := Time.get_ticks_msec()
	if not _addon:
		_addon = Addon.new()
		RenderingServer.frame_pre_draw.connect(func() -> void: _prepare_us = -Time.get_ticks_usec())
		add_child(_addon)
		RenderingServer.frame_pre_draw.connect(func() -> void: _prepare_us += Time.get_ticks_usec())
	for property: String in settings:
		_addon.defaults.set(property, settings[property])
	var longest_frame_ms := 0
	while true:
		var frame_start_ms := Time.get_ticks_msec()
		await _next_frame()
		longest_frame_ms = maxi(longest_frame_ms, Time.get_ticks_msec() - frame_start_ms)
		if _addon.is_settled():
			break
		OS.delay_msec(10)
	return {
		draws = _addon.is_drawing(),
		start_ms = Time.get_ticks_msec() - start_ms,
		longest_frame_ms = longest_frame_ms,
	}


func _next_frame() -> void:
	await RenderingServer.frame_post_draw
	await get_tree().process_frame


# Godot takes these timestamps because project.godot turns its GPU profile on. Each of those for
# compositor effects lasts until the next. On the CPU, only they count.
func _fog_time_us(on_gpu: bool) -> float:
	var device := RenderingServer.get_rendering_device()
	var time_at := func(index: int) -> float:
		if on_gpu:
			return device.get_captured_timestamp_gpu_time(index) / 1000.0
		return device.get_captured_timestamp_cpu_time(index)
	var total := 0.0
	for index in device.get_captured_timestamps_count():
		var label := device.get_captured_timestamp_name(index)
		if on_gpu and label.ends_with(" Volumetric Fog") and label[0] in "<>":
			total += time_at.call(index) * (1 if label[0] == "<" else -1)
		elif _addon and label.ends_with("Compositor Effects"):
			if not on_gpu or "Post Sky" in label:
				total += time_at.call(index + 1) - time_at.call(index)
	return total


func _median(values: Array[float]) -> float:
	values.sort()
	return values[values.size() >> 1]


func _save_pfm(image: Image, path: String) -> void:
	image.convert(Image.FORMAT_RGBF)
	image.flip_y()
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.store_string("PF\n%d %d\n-1\n" % [image.get_width(), image.get_height()])
	file.store_buffer(image.get_data())
	file.close()
