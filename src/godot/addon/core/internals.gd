@tool
extends RefCounted
## Finds what Godot does not hand out: its two shadow atlases, its fog map and its light buffers.
## Everything that rests on undocumented behaviour is in this file.
##
## An RID is `serial << 32 | slot`. All serials come from one counter, and a freed slot is the next
## to be used. So what is made between two compositor effects has one of a few slots and serials, and
## texture_is_valid() tests a guess silently. What Godot made earlier, it is led to make again.

const Native := preload("native.gd")
const ViewportState := preload("viewport.gd")

const TESTED_VERSIONS: Array[String] = ["4.6"]
const ALLOW_UNTESTED_SETTING := "brume/allow_untested_godot"

const SUN_SETTINGS := "rendering/lights_and_shadows/directional_shadow/"

const MARKED_SLOTS := 64
const MOST_SERIALS := 4096  # Between two effects. Threads that load resources take some too.
const MOST_MISSES := 8  # Frames in a row, before giving up.
const LAMP_ATLAS_RETRY_FRAMES := 120

const ATLAS_USAGE := (
	RenderingDevice.TEXTURE_USAGE_SAMPLING_BIT
	| RenderingDevice.TEXTURE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
)
const FOG_MAP_USAGE := (
	RenderingDevice.TEXTURE_USAGE_SAMPLING_BIT | RenderingDevice.TEXTURE_USAGE_STORAGE_BIT
)

# The light buffers are made at start-up, a known number of serials before the sky's first uniform
# set. These pairs are for Forward+ and Mobile.
const SKY_SET_SLOTS: Array[int] = [8, 4]
const OMNI_BUFFER_SLOTS: Array[int] = [9, 7]
const SERIALS_BEFORE_SKY_SET := 14
const MORE_WITH_XR_SHADERS := 3
const STRAY_SERIALS := 32  # Other threads make shaders meanwhile, now and then.
const START_UP_SERIALS := 8192
const START_UP_PIPELINES := 256
const MOBILE_LIGHTS := 256
# Godot's LightData, in rows of four floats.
const LIGHT_LAYOUT := {
	entry_rows = 12, position_row = 0, direction_row = 1, cone_row = 3, rectangle_row = 4
}

## Why brume cannot go on, or "".
var problem := ""

var _device := RenderingServer.get_rendering_device()
var _marker: RID
var _watch: Watch
var _seeks_sun_atlas := false
var _seeks_lamp_atlas := false
var _sun_atlas: RID
var _sun_atlas_misses := 0
var _dropped_sun_atlas := false
# No call tells the size of the sun's atlas, which the project may change. So whole frames are
# watched too, with fog or without, for every atlas that might be the sun's.
var _frame_watch: Watch
var _seen_atlases: Dictionary[RID, RDTextureFormat] = {}
var _awaits_atlas := true


## Finds the textures that are made between its start and its stop.
class Watch:
	var _device := RenderingServer.get_rendering_device()
	var _marker: RID
	var _slots := PackedInt64Array()
	var _last_frame := 0
	var _first_serial := 0  # 0 while it is stopped.

	func _init(marker: RID) -> void:
		_marker = marker

	func start() -> void:
		var view := RDTextureView.new()
		var marks: Array[RID] = [_device.texture_create_shared(view, _marker)]
		# A watch may go on for many frames. While no texture comes or goes, its slots hold.
		var goes_on := Engine.get_frames_drawn() - _last_frame <= 1
		_last_frame = Engine.get_frames_drawn()
		if not goes_on or _slots.is_empty() or _slots[0] != _slot_of(marks[0]):
			while marks.size() < MARKED_SLOTS:
				marks.append(_device.texture_create_shared(view, _marker))
			_slots = marks.map(_slot_of)
		marks.reverse()
		for mark in marks:
			_device.free_rid(mark)
		_first_serial = rid_allocate_id()

	func stop() -> Array[RID]:
		var textures: Array[RID] = []
		if _first_serial == 0:
			return textures
		var end_serial := mini(rid_allocate_id() + 2, _first_serial + MOST_SERIALS)
		for index in _slots.size():
			if index > textures.size() + 3:  # Slots are taken in order.
				break
			for serial in range(_first_serial, end_serial):
				if _device.texture_is_valid(rid_of(serial, _slots[index])):
					textures.append(rid_of(serial, _slots[index]))
					break
		_first_serial = 0
		if textures:
			_slots.clear()
		return textures

	static func rid_of(serial: int, slot: int) -> RID:
		return rid_from_int64(serial << 32 | slot)

	static func _slot_of(rid: RID) -> int:
		return rid.get_id() & 0xFFFFFFFF


static func version_problem() -> String:
	var version := "{major}.{minor}".format(Engine.get_version_info())
	if version in TESTED_VERSIONS or ProjectSettings.get_setting(ALLOW_UNTESTED_SETTING, false):
		return ""
	return "it has not been tested with Godot %s; %s tries it" % [version, ALLOW_UNTESTED_SETTING]


## On the main thread, before a frame.
func prepare(viewport: ViewportState) -> void:
	if viewport.wants_new_lamp_atlas:
		viewport.wants_new_lamp_atlas = false
		for passing_size: int in [0, viewport.lamp_atlas_size]:
			RenderingServer.viewport_set_positional_shadow_atlas_size(
				viewport.node.get_viewport_rid(), passing_size, viewport.lamp_atlas_is_16_bit
			)


## Whether Godot's fog must be off for a frame, so that it makes its map again.
func wants_new_fog_map(viewport: ViewportState) -> bool:
	return viewport.has_fog_map and viewport.fog_map_misses > 0


# The rest is for the render thread.


func open(native: Native, is_mobile: bool) -> void:
	var format := RDTextureFormat.new()
	format.format = RenderingDevice.DATA_FORMAT_R8_UNORM
	format.usage_bits = RenderingDevice.TEXTURE_USAGE_SAMPLING_BIT
	_marker = _device.texture_create(format, RDTextureView.new())
	_watch = Watch.new(_marker)
	_frame_watch = Watch.new(_marker)
	_watch.start()
	var planted := _device.texture_create(format, RDTextureView.new())
	if planted not in _watch.stop():
		problem = "this Godot numbers its textures in another way"
	_device.free_rid(planted)
	var buffers := {} if problem else _find_light_buffers(is_mobile)
	if buffers:
		native.set_light_buffers(buffers)
	elif not problem:
		problem = "this Godot keeps its light buffers elsewhere"


func close() -> void:
	_device.free_rid(_marker)


func start_frame(has_shadowed_sun: bool) -> void:
	if _note_atlases(_frame_watch.stop()):
		_awaits_atlas = false
	if _forget_gone_atlases():
		_awaits_atlas = true
		_sun_atlas_misses = 0  # It may have been the sun's, and its next size is not known.
	if _awaits_atlas and has_shadowed_sun and not _device.texture_is_valid(_sun_atlas):
		_frame_watch.start()


## Before Godot draws shadows. [param kinds] has the Native.ShadowKind bits of those it will draw.
func before_shadows(viewport: ViewportState, kinds: int, is_shown: bool) -> void:
	if _has_gone(_sun_atlas):
		_sun_atlas = RID()
	if _has_gone(viewport.lamp_atlas):
		viewport.lamp_atlas = RID()
	if _has_gone(viewport.fog_map) or not viewport.has_fog_map:
		viewport.fog_map = RID()
	_seeks_sun_atlas = kinds & Native.ShadowKind.SUN and not _sun_atlas.is_valid()
	_seeks_lamp_atlas = (
		kinds & Native.ShadowKind.LAMP
		and viewport.lamp_atlas_size > 0
		and not viewport.lamp_atlas.is_valid()
	)
	# At the first try, Godot may be about to make it in any case.
	if _seeks_sun_atlas and _sun_atlas_misses > 0:
		_drop_sun_atlas()
	if not is_shown:
		viewport.fog_map_misses = 0
	var seeks_fog_map := viewport.has_fog_map and not viewport.fog_map.is_valid()
	if _seeks_sun_atlas or _seeks_lamp_atlas or seeks_fog_map:
		_watch.start()


## After Godot has drawn shadows and its own fog. It fills in the viewport's textures.
func after_shadows(viewport: ViewportState) -> void:
	if _has_gone(viewport.fog_map):
		viewport.fog_map = RID()
	var textures := _watch.stop()
	var atlases := _note_atlases(textures)
	for texture in textures:
		if viewport.has_fog_map and _is_fog_map(_device.texture_get_format(texture)):
			viewport.fog_map = texture
	if _seeks_sun_atlas:
		_take_sun_atlas(viewport, atlases)
	if _seeks_lamp_atlas and not (_seeks_sun_atlas and not _sun_atlas.is_valid()):
		_take_lamp_atlas(viewport, atlases)
	viewport.sun_atlas = _sun_atlas
	if viewport.has_fog_map:
		viewport.fog_map_misses = 0 if viewport.fog_map.is_valid() else viewport.fog_map_misses + 1
	if viewport.fog_map_misses > MOST_MISSES:
		problem = "Godot's fog map was not found"


# If the two atlases are new and alike, neither is taken, and they are made again one at a time.
func _take_sun_atlas(viewport: ViewportState, atlases: Array[RID]) -> void:
	var candidates := atlases
	# If Godot was not led to make it, even a lone new atlas could be the lamps'.
	if _seeks_lamp_atlas and (atlases.size() > 1 or not _dropped_sun_atlas):
		candidates = atlases.filter(func(one: RID) -> bool: return not _could_be_lamps(viewport, one))
	if candidates.size() == 1:
		_sun_atlas = candidates[0]
	_dropped_sun_atlas = false
	if _sun_atlas.is_valid():
		_sun_atlas_misses = 0
	else:
		_sun_atlas_misses = _sun_atlas_misses + 1 if atlases.is_empty() else 1
	if _sun_atlas_misses > MOST_MISSES:
		problem = "Godot's directional shadow atlas was not found"


# Godot makes none until a lamp with shadows is in view, so there is no giving up.
func _take_lamp_atlas(viewport: ViewportState, atlases: Array[RID]) -> void:
	for atlas in atlases:
		if atlas != _sun_atlas and _could_be_lamps(viewport, atlas):
			viewport.lamp_atlas = atlas
			viewport.lamp_atlas_misses = 0
			return
	viewport.wants_new_lamp_atlas = viewport.lamp_atlas_misses % LAMP_ATLAS_RETRY_FRAMES == 0
	viewport.lamp_atlas_misses += 1


# It is drawn anew for each viewport, so nothing is lost. The atlas that goes tells the size to ask for.
func _drop_sun_atlas() -> void:
	var size: int = ProjectSettings.get_setting_with_override(SUN_SETTINGS + "size")
	var is_16_bit: bool = ProjectSettings.get_setting_with_override(SUN_SETTINGS + "16_bits")
	RenderingServer.directional_shadow_atlas_set_size(1, is_16_bit)
	for format in _forget_gone_atlases():
		size = format.width
		is_16_bit = _is_16_bit(format)
	RenderingServer.directional_shadow_atlas_set_size(size, is_16_bit)
	_dropped_sun_atlas = true


# Returns those of the textures that are atlases.
func _note_atlases(textures: Array[RID]) -> Array[RID]:
	var atlases: Array[RID] = []
	for texture in textures:
		var format := _device.texture_get_format(texture)
		if _is_atlas(format) and not _device.texture_is_shared(texture):
			atlases.append(texture)
			_seen_atlases[texture] = format
	return atlases


func _forget_gone_atlases() -> Array[RDTextureFormat]:
	var gone: Array[RDTextureFormat] = []
	for atlas: RID in _seen_atlases.keys():
		if _has_gone(atlas):
			gone.append(_seen_atlases[atlas])
			_seen_atlases.erase(atlas)
	return gone


func _find_light_buffers(is_mobile: bool) -> Dictionary:
	var serial := 0
	while not _device.uniform_set_is_valid(Watch.rid_of(serial, SKY_SET_SLOTS[int(is_mobile)])):
		serial += 1
		if serial == START_UP_SERIALS:
			return {}
	var has_xr: bool = ProjectSettings.get_setting_with_override("xr/shaders/enabled")
	var slot := OMNI_BUFFER_SLOTS[int(is_mobile)]
	var spot_steps := SERIALS_BEFORE_SKY_SET - 1 + (MORE_WITH_XR_SHADERS if has_xr else 0)
	for _step in spot_steps - 1:
		serial = _serial_before(serial)
	var spots := _buffer_before(serial, slot + 1)
	var omnis := _buffer_before(spots.get_id() >> 32, slot) if spots.is_valid() else RID()
	var count: int = ProjectSettings.get_setting_with_override(
		"rendering/limits/cluster_builder/max_clustered_elements"
	)
	var found := LIGHT_LAYOUT.merged(
		{omnis = omnis, spots = spots, entry_count = MOBILE_LIGHTS if is_mobile else count}
	)
	for buffer: RID in [omnis, spots]:
		var size := _device.buffer_get_data(buffer).size() if buffer.is_valid() else 0
		if size != 16 * found.entry_rows * found.entry_count:
			return {}
	return found


# Godot logs a wrong guess at a buffer. The first is right unless a stray serial came between.
func _buffer_before(serial: int, slot: int) -> RID:
	var prints_errors := Engine.print_error_messages
	Engine.print_error_messages = false
	var found := RID()
	for _guess in STRAY_SERIALS:
		serial = _serial_before(serial)
		if _device.get_driver_resource(RenderingDevice.DRIVER_RESOURCE_BUFFER, Watch.rid_of(serial, slot), 0):
			found = Watch.rid_of(serial, slot)
			break
	Engine.print_error_messages = prints_errors
	return found


# Passes over those that other threads took for pipelines.
func _serial_before(serial: int) -> int:
	for slot in START_UP_PIPELINES:
		var rid := Watch.rid_of(serial - 1, slot)
		if _device.compute_pipeline_is_valid(rid) or _device.render_pipeline_is_valid(rid):
			return _serial_before(serial - 1)
	return serial - 1


func _has_gone(texture: RID) -> bool:
	return texture.is_valid() and not _device.texture_is_valid(texture)


func _could_be_lamps(viewport: ViewportState, atlas: RID) -> bool:
	var format := _seen_atlases[atlas]
	return format.width == viewport.lamp_atlas_size and _is_16_bit(format) == viewport.lamp_atlas_is_16_bit


static func _is_16_bit(format: RDTextureFormat) -> bool:
	return format.format == RenderingDevice.DATA_FORMAT_D16_UNORM


static func _is_atlas(format: RDTextureFormat) -> bool:
	return (
		format.texture_type == RenderingDevice.TEXTURE_TYPE_2D
		and format.width == format.height
		and format.usage_bits == ATLAS_USAGE
	)


static func _is_fog_map(format: RDTextureFormat) -> bool:
	return (
		format.texture_type == RenderingDevice.TEXTURE_TYPE_3D
		and format.format == RenderingDevice.DATA_FORMAT_R16G16B16A16_SFLOAT
		and format.usage_bits == FOG_MAP_USAGE
	)
