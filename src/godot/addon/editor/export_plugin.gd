@tool
extends EditorExportPlugin
## Compiles all of the project's fog shaders into the exported game.

const Native := preload("../core/native.gd")
const ShaderPacks := preload("../core/shader_packs.gd")
const ShaderSource := preload("../core/shader_source.gd")

var _sources: Dictionary[String, ShaderSource] = {}
var _visited: Dictionary[Resource, bool] = {}


func _get_name() -> String:
	return "brume"


func _export_begin(
	_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int
) -> void:
	if not Native.is_loaded():
		return
	_visit_folder(EditorInterface.get_resource_filesystem().get_filesystem())
	var sources: Array[ShaderSource] = _sources.values()
	_sources.clear()
	_visited.clear()
	var native := Native.new()
	while not sources.is_empty():
		var pack := ShaderPacks.compile(native, sources)
		if pack.errors.is_empty():
			add_file(ShaderPacks.BAKED_PATH, var_to_bytes([pack.keys, pack.bytes]), false)
			return
		for source: ShaderSource in sources.duplicate():
			if source.key in pack.errors:
				sources.erase(source)
				get_export_platform().add_message(
					EditorExportPlatform.EXPORT_MESSAGE_WARNING,
					"brume",
					"Godot's own fog will draw scenes with this shader: " + pack.errors[source.key]
				)


func _visit_folder(folder: EditorFileSystemDirectory) -> void:
	for index in folder.get_subdir_count():
		_visit_folder(folder.get_subdir(index))
	for index in folder.get_file_count():
		var path := folder.get_file_path(index)
		if _may_hold_fog_shader(path):
			_visit(load(path))


# Loading every scene would be slow.
func _may_hold_fog_shader(path: String) -> bool:
	if path.get_extension() in ["tscn", "tres"]:
		var text := FileAccess.get_file_as_string(path)
		return 'type="Shader"' in text or 'type="VisualShader"' in text
	return path.get_extension() in ["gdshader", "scn", "res", "material"]


func _visit(value: Variant) -> void:
	if value is Array:
		for item: Variant in value:
			_visit(item)
	elif value is Dictionary:
		for key: Variant in value:
			_visit(value[key])
	elif value is Resource and value not in _visited:
		var resource: Resource = value
		_visited[resource] = true
		_visit_resource(resource)


func _visit_resource(resource: Resource) -> void:
	var shader := resource as Shader
	if shader and shader.get_mode() == Shader.MODE_FOG:
		var source := ShaderSource.new(shader)
		_sources[source.key] = source
	elif not (shader or resource is Mesh or resource is Texture or resource is Script):
		for property in resource.get_property_list():
			var name: String = property.name
			var is_stored: bool = property.usage & PROPERTY_USAGE_STORAGE
			if is_stored and property.type in [TYPE_OBJECT, TYPE_ARRAY, TYPE_DICTIONARY]:
				_visit(resource.get(name))
