@tool
extends RefCounted
## What brume knows of a viewport that has a camera, a light or a volume. The library reads the
## members.

const Native := preload("native.gd")

## Godot's fog map stays on for this many frames after the last transparent surface, since making
## it takes time.
const MAP_HOLD_FRAMES := 120

var id: int
var node: Viewport
var render_target: RID
var world_id := 0
## Whether the library holds GPU memory for it.
var has_views := false
## 0 if its lamps can have no shadows.
var lamp_atlas_size := 0
var lamp_atlas_is_16_bit := true
## Whether Godot makes a fog map for it in this frame.
var has_fog_map := false
var resolves := false

# internals.gd finds these, and keeps its own counts.
var sun_atlas: RID
var lamp_atlas: RID
var fog_map: RID
var lamp_atlas_misses := 0
var wants_new_lamp_atlas := false
var fog_map_misses := 0

var _map_frames_left := 0
var _opaque_surfaces := -1


func _init(viewport: Viewport) -> void:
	node = viewport
	id = viewport.get_instance_id()
	render_target = RenderingServer.viewport_get_render_target(viewport.get_viewport_rid())


func update() -> void:
	var world := node.find_world_3d()
	world_id = world.scenario.get_id() if world else 0
	lamp_atlas_size = nearest_po2(node.positional_shadow_atlas_size)
	lamp_atlas_is_16_bit = node.positional_shadow_atlas_16_bits


## Once in a frame. On any doubt it says yes.
func may_see_transparents(camera: Camera3D, native: Native) -> bool:
	_map_frames_left -= 1
	var known_surfaces := _opaque_surfaces
	_opaque_surfaces = -1
	if _map_frames_left > 1:
		return true
	var in_view := RenderingServer.instances_cull_convex(
		camera.get_frustum(), camera.get_world_3d().scenario
	)
	_opaque_surfaces = native.count_opaque_surfaces(in_view)
	var drawn_surfaces := node.get_render_info(
		Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_OBJECTS_IN_FRAME
	)
	# If Godot drew more than the nodes have, the rest was made on the server.
	if _opaque_surfaces < 0 or (known_surfaces >= 0 and drawn_surfaces > known_surfaces):
		_map_frames_left = MAP_HOLD_FRAMES
	return _map_frames_left > 0
