@tool
extends Node
## The values of the global uniforms that fog shaders read. Only the editor may ask the
## RenderingServer for them. In a game, a tiny viewport draws their bits, and they are read back a
## frame or two later.

enum Type { BOOL, INT, UINT, FLOAT }  # As brume_uniform_type. The rest are samplers.

const TO_BITS: Array[String] = ["(%s ? 1u : 0u)", "uint(%s)", "%s", "floatBitsToUint(%s)"]
const SCALARS: Array[String] = ["bool", "int", "uint", "float"]
const VECTORS: Array[String] = ["bvec", "ivec", "uvec", "vec"]
const PROBE := """shader_type canvas_item;
render_mode blend_disabled, unshaded;
%s
void fragment() {
	uint bits[] = {%s};
	uvec4 bytes = (uvec4(bits[int(FRAGCOORD.x)]) >> uvec4(0u, 8u, 16u, 24u)) & uvec4(255u);
	COLOR = vec4(bytes) / 255.0;
}"""

## By name. The library reads it.
var values: Dictionary[StringName, Variant] = {}

var _uniforms: Array[Uniform] = []
var _given: Dictionary[StringName, Variant] = {}
var _probe: SubViewport


class Uniform:
	var name: StringName
	var type: int
	var rows: int
	var columns: int

	func declaration() -> String:
		var type_name := SCALARS[type] if rows == 1 else "%s%d" % [VECTORS[type], rows]
		return "global uniform %s %s;" % ["mat%d" % rows if columns > 1 else type_name, name]

	func bits() -> PackedStringArray:
		var all := PackedStringArray()
		for column in columns:
			var vector := "%s[%d]" % [name, column] if columns > 1 else String(name)
			for row in rows:
				all.append(TO_BITS[type] % (vector + "." + "xyzw"[row] if rows > 1 else vector))
		return all

	func decode(bytes: PackedByteArray, at: int) -> float:
		if type == Type.FLOAT:
			return bytes.decode_float(at)
		return bytes.decode_s32(at) if type == Type.INT else bytes.decode_u32(at)


## Takes what Native.set_pack returns.
func declare(globals: Array) -> void:
	var uniforms: Array[Uniform] = []
	for entry: Array in globals:
		var uniform := Uniform.new()
		uniform.name = entry[0]
		uniform.type = entry[1]
		uniform.rows = entry[2]
		uniform.columns = entry[3]
		uniforms.append(uniform)
		if uniform.name not in values:
			values[uniform.name] = _in_project_settings(uniform)
	_uniforms = uniforms
	if _probe:
		_probe.queue_free()
		_probe = null
	if not Engine.is_editor_hint() and _numeric().size() > 0:
		_add_probe()


func give(uniform_name: StringName, value: Variant) -> void:
	_given[uniform_name] = value


## Before each frame that has fog shaders.
func update() -> void:
	if Engine.is_editor_hint():
		for uniform in _uniforms:
			values[uniform.name] = RenderingServer.global_shader_parameter_get(uniform.name)
	elif _probe:
		RenderingServer.call_on_render_thread(
			_read_probe.bind(_probe.get_texture().get_rid(), _numeric())
		)
	values.merge(_given, true)


func _numeric() -> Array[Uniform]:
	return _uniforms.filter(func(uniform: Uniform) -> bool: return uniform.type <= Type.FLOAT)


func _in_project_settings(uniform: Uniform) -> Variant:
	var setting: Dictionary = ProjectSettings.get_setting("shader_globals/" + uniform.name, {})
	var value: Variant = setting.get("value")
	if value is String:
		var path: String = value
		return load(path) if path else null
	return value


# A pixel holds one number. The last holds a mark, which tells that the picture has been drawn.
func _add_probe() -> void:
	var declarations := PackedStringArray()
	var bits := PackedStringArray()
	for uniform in _numeric():
		declarations.append(uniform.declaration())
		bits.append_array(uniform.bits())
	bits.append("1u")
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = PROBE % ["\n".join(declarations), ", ".join(bits)]
	_probe = SubViewport.new()
	_probe.size = Vector2i(bits.size(), 2)
	_probe.disable_3d = true
	_probe.transparent_bg = true
	_probe.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var rectangle := ColorRect.new()
	rectangle.size = _probe.size
	rectangle.material = material
	_probe.add_child(rectangle)
	add_child(_probe)


func _read_probe(texture: RID, uniforms: Array[Uniform]) -> void:
	var device := RenderingServer.get_rendering_device()
	var picture := RenderingServer.texture_get_rd_texture(texture)
	if device.texture_is_valid(picture):
		device.texture_get_data_async(picture, 0, _on_read.bind(uniforms))


func _on_read(bytes: PackedByteArray, uniforms: Array[Uniform]) -> void:
	_decode.call_deferred(bytes, uniforms)


func _decode(bytes: PackedByteArray, uniforms: Array[Uniform]) -> void:
	if bytes.decode_u32(bytes.size() - 4) != 1:
		return
	var at := 0
	for uniform in uniforms:
		var numbers := PackedFloat64Array()
		for _index in uniform.rows * uniform.columns:
			numbers.append(uniform.decode(bytes, at))
			at += 4
		values[uniform.name] = numbers
