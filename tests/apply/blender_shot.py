"""Run by Blender: blender -b --python blender_shot.py -- FOLDER perspective|orthographic

Writes frame 12 of a shot with no fog and with Cycles' own, and the shot as glTF.
"""

import math
import sys

import bpy

folder, lens = sys.argv[-2:]
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.engine = "CYCLES"
scene.render.resolution_x, scene.render.resolution_y = 96, 54
scene.render.image_settings.file_format = "OPEN_EXR_MULTILAYER"
scene.view_layers[0].use_pass_z = True
scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
scene.cycles.max_bounces = scene.cycles.volume_bounces = 0
scene.cycles.sample_clamp_indirect = 0
scene.frame_end = 24


def add_box(location, scale, shader, output, **inputs):
    material = bpy.data.materials.new(shader)
    material.use_nodes = True
    tree = material.node_tree
    tree.links.clear()
    node = tree.nodes.new(shader)
    for name, value in inputs.items():
        node.inputs[name].default_value = value
    tree.links.new(node.outputs[0], tree.nodes["Material Output"].inputs[output])
    bpy.ops.mesh.primitive_cube_add(size=1, location=location, scale=scale)
    bpy.context.object.data.materials.append(material)


# Black, since `apply` does not dim the light that falls on surfaces.
pillars = [((x, 0, 2.5), (0.8, 0.8, 5)) for x in (-4, -2, 0, 2, 4)]
for place in [((0, 0, -0.1), (30, 30, 0.2)), ((0, 0, 5.3), (9, 2, 0.6)), *pillars]:
    add_box(*place, "ShaderNodeBsdfDiffuse", "Surface", Color=(0, 0, 0, 1))

bpy.ops.object.camera_add()
camera = scene.camera = bpy.context.object
camera.data.lens = 28
camera.data.shift_x, camera.data.shift_y = 0.1, 0.05
for frame, x, turn in ((1, -3, -0.2), (24, 5, 0.6)):
    camera.location = (x, -10, 3)
    camera.rotation_euler = (math.radians(85), 0, turn)
    camera.keyframe_insert("location", frame=frame)
    camera.keyframe_insert("rotation_euler", frame=frame)

if lens == "perspective":
    bpy.ops.object.light_add(type="POINT", location=(0.3, 3, 3))
    bpy.context.object.data.energy = 1000
    bpy.context.object.data.shadow_soft_size = 0.01
else:
    camera.data.type = "ORTHO"
    camera.data.ortho_scale = 14
    bpy.ops.object.light_add(type="SUN", rotation=(-1.1, 0, 0.6))
    bpy.context.object.data.energy = 5
    bpy.context.object.data.angle = 0

bpy.ops.export_scene.gltf(filepath=f"{folder}/shot.glb", export_cameras=True, export_lights=True)


def render(name, samples):
    scene.frame_set(12)
    scene.cycles.samples = samples
    scene.render.filepath = f"{folder}/{name}"
    bpy.ops.render.render(write_still=True)


render("shot_0012.exr", 16)
fog = {"Color": (1, 1, 1, 1), "Density": 0.04, "Anisotropy": 0.3}
add_box((0, 0, 4), (16, 16, 10), "ShaderNodeVolumeScatter", "Volume", **fog)
render("cycles.exr", 256)
