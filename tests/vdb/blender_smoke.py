"""Run by Blender: bakes a few frames of fire into the folder named after --."""

import sys

import bpy

bpy.ops.object.select_all(action="SELECT")
bpy.ops.object.delete()
bpy.ops.mesh.primitive_ico_sphere_add(radius=0.5)
bpy.ops.object.quick_smoke(style="BOTH")
domain = bpy.context.active_object.modifiers["Fluid"].domain_settings
domain.resolution_max = 24
domain.cache_directory = sys.argv[-1]
domain.cache_data_format = "OPENVDB"
domain.cache_type = "ALL"
domain.cache_frame_end = 12
bpy.ops.fluid.bake_all()
