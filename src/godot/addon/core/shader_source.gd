@tool
extends RefCounted
## A fog shader's code and includes, as they were at one moment.

static var _include_line := RegEx.create_from_string('#\\s*include\\s*"([^"]+)"')

var path: String
var code: String
var includes: Dictionary[String, String] = {}
## Equal for shaders that compile alike, in the editor and in a game.
var key: String


func _init(shader: Shader) -> void:
	path = shader.resource_path if shader.resource_path else "res://(a shader made by a script)"
	code = shader.code
	_add_includes(path, code)
	key = (code + "".join(includes.values())).replace("\r", "").sha256_text()


func _add_includes(from_path: String, text: String) -> void:
	for found in _include_line.search_all(text):
		var named := found.get_string(1)
		if named.is_relative_path():
			named = from_path.get_base_dir().path_join(named)
		named = named.simplify_path()
		if named not in includes and ResourceLoader.exists(named, "ShaderInclude"):
			var include := load(named) as ShaderInclude
			if include:
				includes[named] = include.code
				_add_includes(named, include.code)
