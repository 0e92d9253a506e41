# Plays frames 0 to 60 of a benchmark scene, prints the median GPU time of Godot's fog passes, and
# saves the last frame. Its one argument is a JSON file, which bench/run_godot writes.
extends Node

const Stage := preload("res://stage.gd")

const FRAMES_PER_SECOND := 60.0
const WARM_UP_FRAMES := 30  # They show time 0, and fill Godot's history.
const FIRST_TIMED_FRAME := 20
const LAST_FRAME := 60

var _request: Dictionary
var _stage: Stage
var _next_frame := -WARM_UP_FRAMES
var _times_us: Array[float] = []


func _ready() -> void:
	_request = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))
	RenderingServer.environment_set_volumetric_fog_volume_size(
		int(_request.grid_size), int(_request.grid_depth)
	)
	RenderingServer.environment_set_volumetric_fog_filter_active(_request.filter)
	_stage = Stage.new()
	_stage.size = Vector2i(int(_request.width), int(_request.height))
	add_child(_stage)
	_stage.build(_request.scene)


func _process(_delta: float) -> void:
	var drawn_frame := _next_frame - 1
	if drawn_frame >= FIRST_TIMED_FRAME:
		_times_us.append(_fog_time_us())
	if drawn_frame == LAST_FRAME:
		_finish()
		return
	_stage.pose(maxi(_next_frame, 0) / FRAMES_PER_SECOND)
	_next_frame += 1


# Godot takes these timestamps because project.godot turns its GPU profile on.
func _fog_time_us() -> float:
	var device := RenderingServer.get_rendering_device()
	var nanoseconds := 0
	for index in device.get_captured_timestamps_count():
		match device.get_captured_timestamp_name(index):
			"> Volumetric Fog":
				nanoseconds -= device.get_captured_timestamp_gpu_time(index)
			"< Volumetric Fog":
				nanoseconds += device.get_captured_timestamp_gpu_time(index)
	return nanoseconds / 1000.0


func _finish() -> void:
	_save_pfm(_stage.get_texture().get_image(), _request.picture)
	_times_us.sort()
	print("fog_us ", _times_us[_times_us.size() >> 1])
	set_process(false)
	get_tree().quit()


func _save_pfm(image: Image, path: String) -> void:
	image.convert(Image.FORMAT_RGBF)
	image.flip_y()
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.store_string("PF\n%d %d\n-1\n" % [image.get_width(), image.get_height()])
	file.store_buffer(image.get_data())
	file.close()
