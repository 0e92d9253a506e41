@tool
extends RefCounted
## Keeps the library supplied with a pack of the fog shaders in use: the one baked on export, one
## from the cache, or one compiled on another thread.

## [param globals] is as Native.set_pack returns it.
signal pack_changed(globals: Array)

const Native := preload("native.gd")
const ShaderSource := preload("shader_source.gd")

const BAKED_PATH := "res://addons/brume/fog_shaders.pack"
const CACHE_FOLDER := "user://brume_cache"
const CACHED_PACKS := 32

## Why one of the shaders last given cannot be drawn, or "".
var problem := ""

var _native: Native
var _sources: Dictionary[int, ShaderSource] = {}  # By instance id.
var _errors: Dictionary[String, String] = {}  # By key.
var _pack_keys := PackedStringArray()
var _task := -1
var _compiled: Pack  # The task's answer.


class Pack:
	var keys := PackedStringArray()
	var bytes := PackedByteArray()
	var errors: Dictionary[String, String] = {}  # By key. With any, there are no bytes.


func _init(native: Native) -> void:
	_native = native
	if FileAccess.file_exists(BAKED_PATH):
		var baked: Array = bytes_to_var(FileAccess.get_file_as_bytes(BAKED_PATH))
		_compiled = Pack.new()
		_compiled.keys = baked[0]
		_compiled.bytes = baked[1]


## On any thread.
static func compile(native: Native, sources: Array[ShaderSource]) -> Pack:
	var pack := Pack.new()
	var paths := PackedStringArray()
	var codes := PackedStringArray()
	var includes := {}
	for source in sources:
		pack.keys.append(source.key)
		paths.append(source.path)
		codes.append(source.code)
		includes.merge(source.includes)
	var cached := CACHE_FOLDER.path_join((native.compiler_id() + "".join(pack.keys)).sha256_text())
	if _read_cache(cached, pack):
		return pack
	var result := native.compile(paths, codes, includes)
	pack.bytes = result[0]
	for index in sources.size():
		if result[index + 1]:
			pack.errors[pack.keys[index]] = result[index + 1]
	if pack.errors.is_empty():
		_write_cache(cached, pack.bytes)
	return pack


## Returns the shaders' keys.
func use(shaders: Array) -> PackedStringArray:
	if _task >= 0 and WorkerThreadPool.is_task_completed(_task):
		wait()
	if _task < 0 and _compiled:
		_take_compiled()
	problem = ""
	var keys := PackedStringArray()
	var missing: ShaderSource
	for shader: Shader in shaders:
		var source := _source_of(shader)
		keys.append(source.key)
		if source.key in _errors:
			problem = _errors[source.key]
		elif source.key not in _pack_keys:
			missing = source
	if missing and not _native.compiler_id():
		problem = missing.path + " was not in the project when it was exported"
	elif missing and _task < 0:
		_task = WorkerThreadPool.add_task(_compile_in_background.bind(_living_sources()))
	return keys


func wait() -> void:
	if _task >= 0:
		WorkerThreadPool.wait_for_task_completion(_task)
		_task = -1


func _source_of(shader: Shader) -> ShaderSource:
	var id := shader.get_instance_id()
	if id not in _sources:
		_forget_freed_shaders()
		_sources[id] = ShaderSource.new(shader)
		shader.changed.connect(_forget.bind(id), CONNECT_ONE_SHOT)
	return _sources[id]


func _forget(id: int) -> void:
	_sources.erase(id)


func _forget_freed_shaders() -> void:
	for id: int in _sources.keys():
		if not is_instance_id_valid(id):
			_forget(id)


# A shader that is loaded but not in use stays in the pack, since its volume may come back.
func _living_sources() -> Array[ShaderSource]:
	_forget_freed_shaders()
	var by_key: Dictionary[String, ShaderSource] = {}
	for source: ShaderSource in _sources.values():
		if source.key not in _errors:
			by_key[source.key] = source
	by_key.sort()
	return by_key.values()


func _compile_in_background(sources: Array[ShaderSource]) -> void:
	_compiled = compile(_native, sources)


func _take_compiled() -> void:
	var pack := _compiled
	_compiled = null
	_errors.merge(pack.errors)
	if not pack.errors.is_empty():
		return
	var globals: Variant = _native.set_pack(pack.bytes, pack.keys)
	if globals == null:
		var reason := _native.take_problem()
		for key in pack.keys:
			_errors[key] = reason
	else:
		_pack_keys = pack.keys
		pack_changed.emit(globals)


# A file is the bytes and then their digest, so one that was cut short is compiled again.
static func _read_cache(path: String, pack: Pack) -> bool:
	if not FileAccess.file_exists(path):
		return false
	var stored := FileAccess.get_file_as_bytes(path)
	var bytes := stored.slice(0, -_digest_of(PackedByteArray()).size())
	if bytes + _digest_of(bytes) != stored:
		return false
	pack.bytes = bytes
	return true


static func _write_cache(path: String, bytes: PackedByteArray) -> void:
	DirAccess.make_dir_recursive_absolute(CACHE_FOLDER)
	var file := FileAccess.open(path, FileAccess.WRITE)
	if not file:
		return
	file.store_buffer(bytes + _digest_of(bytes))
	file.close()
	var by_age := []
	for name in DirAccess.get_files_at(CACHE_FOLDER):
		var other := CACHE_FOLDER.path_join(name)
		by_age.append([-FileAccess.get_modified_time(other), other])
	by_age.sort()
	for entry: Array in by_age.slice(CACHED_PACKS):
		var oldest: String = entry[1]
		DirAccess.remove_absolute(oldest)


static func _digest_of(bytes: PackedByteArray) -> PackedByteArray:
	return PackedInt64Array([hash(bytes)]).to_byte_array()
