@tool
extends RefCounted
## A small panorama of a Sky. Baking one waits for the GPU, so it is done only after the sky or a sun
## has changed, and at most twice a second.

const SIZE := Vector2i(128, 64)
const PERIOD_MS := 500

## As libbrume lays a panorama out. Null until the sky has been drawn.
var panorama: Image
var texture: ImageTexture

var _look := []  # What the last frame's sky was drawn from.
var _baked_look := []
var _next_check_ms := 0


## Before a frame. [param was_drawn] tells whether the sky was in the last one.
func update(environment: Environment, exposure_source: Resource, suns: Array, was_drawn: bool) -> void:
	if _look != _baked_look and was_drawn:
		_bake(environment.sky)
	elif Time.get_ticks_msec() >= _next_check_ms:
		_next_check_ms = Time.get_ticks_msec() + PERIOD_MS
		_look = [environment.sky.get_rid(), environment.background_energy_multiplier]
		_look.append(environment.background_intensity)
		_add_to_look(environment.sky.sky_material)
		_add_to_look(exposure_source)
		for sun: DirectionalLight3D in suns:
			_look.append([sun.global_basis, sun.light_color, sun.light_energy, sun.visible])


func is_settled() -> bool:
	return _look == _baked_look


func _add_to_look(resource: Resource) -> void:
	if resource:
		for property in resource.get_property_list():
			var name: String = property.name
			if property.usage & PROPERTY_USAGE_STORAGE:
				_look.append(resource.get(name))


func _bake(sky: Sky) -> void:
	var image := RenderingServer.sky_bake_panorama(sky.get_rid(), 1.0, false, SIZE)
	_baked_look = _look
	if image:
		image.flip_x()
		panorama = image
		if texture:
			texture.update(image)
		else:
			texture = ImageTexture.create_from_image(image)
