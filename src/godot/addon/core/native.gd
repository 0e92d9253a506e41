@tool
extends RefCounted
## The library's class, with types. It is called by name, so that the scripts load without it.

enum Readiness { NOTHING, PART, ALL }
enum ShadowKind { SUN = 1, LAMP = 2 }

var _object: Object = ClassDB.instantiate(&"BrumeNative")


static func is_loaded() -> bool:
	return ClassDB.class_exists(&"BrumeNative")


## Empty if this library has no compiler.
func compiler_id() -> String:
	return _object.call(&"compiler_id")


## On any thread. Returns the pack's bytes, and then each shader's error or "".
func compile(paths: PackedStringArray, codes: PackedStringArray, includes: Dictionary) -> Array:
	return _object.call(&"compile", paths, codes, includes)


## -1 unless all of these nodes are sure to be opaque.
func count_opaque_surfaces(instance_ids: PackedInt64Array) -> int:
	return _or(_object.call(&"count_opaque_surfaces", instance_ids), -1)


func open() -> void:
	_object.call(&"open")


## Why a call has failed since the last time, or "".
func take_problem() -> String:
	return _object.call(&"take_problem")


func add_node(light_or_volume: Node, viewport_id: int) -> void:
	_object.call(&"add_node", light_or_volume, viewport_id)


func remove_node(light_or_volume: Node) -> void:
	_object.call(&"remove_node", light_or_volume)


## Returns [name, brume_uniform_type, rows, columns] for each global uniform; or null on failure.
func set_pack(bytes: PackedByteArray, keys: PackedStringArray) -> Variant:
	return _object.call(&"set_pack", bytes, keys)


## Takes the frame's snapshot, and returns the shaders in it.
func read_scene(time: float, cameras: Array, viewports_and_worlds: PackedInt64Array) -> Array:
	return _or(_object.call(&"read_scene", time, cameras, viewports_and_worlds), [])


func finish_frame(shader_keys: PackedStringArray, globals: Dictionary) -> Readiness:
	return _or(_object.call(&"finish_frame", shader_keys, globals), Readiness.NOTHING)


# The rest are for the render thread.


func set_light_buffers(buffers: Dictionary) -> void:
	_object.call(&"set_light_buffers", buffers)


## The [enum ShadowKind] bits of the lights that a camera sees.
func shadow_kinds(camera_id: int) -> int:
	return _or(_object.call(&"shadow_kinds", camera_id), 0)


func draw(camera_id: int, viewport: Object, data: RenderData, is_shown: bool) -> void:
	_object.call(&"draw", camera_id, viewport, data, is_shown)


func forget_viewport(viewport_id: int) -> void:
	_object.call(&"forget_viewport", viewport_id)


## Frees the GPU resources that are no longer used.
func collect() -> void:
	_object.call(&"collect")


func close() -> void:
	_object.call(&"close")


# A call that fails returns null.
static func _or(result: Variant, fallback: Variant) -> Variant:
	return fallback if result == null else result
