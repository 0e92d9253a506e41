@tool
extends RefCounted
## Lists the nodes of the tree that bear on fog, as they come and go.

signal camera_removed(camera: Camera3D)
signal viewport_removed(viewport: ViewportState)

const GodotsFog := preload("godots_fog.gd")
const Native := preload("native.gd")
const ViewportState := preload("viewport.gd")

var viewports: Dictionary[Viewport, ViewportState] = {}
var cameras: Array[Camera3D] = []
var suns: Array[DirectionalLight3D] = []
## They draw instances that have no nodes.
var grid_map_count := 0

var _native: Native
var _godots_fog: GodotsFog
var _settings: Array[Node] = []  # In the editor, one may lose its script.
var _world_environments: Array[WorldEnvironment] = []


func _init(tree: SceneTree, native: Native, godots_fog: GodotsFog) -> void:
	_native = native
	_godots_fog = godots_fog
	_add_branch(tree.root)
	tree.node_added.connect(_add)
	tree.node_removed.connect(_remove)


## Null if the world has none.
func settings_of(world: World3D) -> BrumeSettings:
	for node in _settings:
		if node is BrumeSettings and node.get_viewport().find_world_3d() == world:
			return node as BrumeSettings
	return null


func has_shadowed_sun() -> bool:
	for sun in suns:
		if sun.shadow_enabled:
			return true
	return false


func has_disabled_settings() -> bool:
	for node in _settings:
		if node is BrumeSettings and not (node as BrumeSettings).enabled:
			return true
	return false


func compositor_of(world: World3D) -> Compositor:
	for node in _world_environments:
		if node.compositor and node.get_viewport().find_world_3d() == world:
			return node.compositor
	return null


func _add_branch(node: Node) -> void:
	if node.is_inside_tree():
		_add(node)
		for child in node.get_children(true):
			_add_branch(child)


func _add(node: Node) -> void:
	if node is Light3D or node is FogVolume:
		_native.add_node(node, _state_of(node.get_viewport()).id)
		if node is FogVolume:
			_godots_fog.add_volume(node as FogVolume)
		elif node is DirectionalLight3D:
			suns.append(node)
	elif node is Camera3D:
		_state_of(node.get_viewport())
		cameras.append(node)
	elif node is WorldEnvironment:
		_world_environments.append(node)
	elif node is BrumeSettings:
		_settings.append(node)
	elif node.is_class("GridMap"):
		grid_map_count += 1


func _remove(node: Node) -> void:
	if node is Light3D or node is FogVolume:
		_native.remove_node(node)
		if node is FogVolume:
			_godots_fog.remove_volume(node as FogVolume)
		elif node is DirectionalLight3D:
			suns.erase(node)
	elif node is Camera3D:
		cameras.erase(node)
		camera_removed.emit(node)
	elif node is Viewport and node in viewports:
		viewport_removed.emit(viewports[node as Viewport])
		viewports.erase(node)
	elif node is WorldEnvironment:
		_world_environments.erase(node)
	elif node.is_class("GridMap"):
		grid_map_count -= 1
	elif node in _settings:
		_settings.erase(node)


func _state_of(viewport: Viewport) -> ViewportState:
	if viewport not in viewports:
		viewports[viewport] = ViewportState.new(viewport)
	return viewports[viewport]
