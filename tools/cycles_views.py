"""Runs in Blender, for measure-library: renders its views with Cycles, with depth and masks, and writes no file."""

import json
import math
import sys

import bpy
from mathutils import Matrix, Vector

job = json.loads(sys.argv[-1])
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.wm.obj_import(filepath=job["model"], forward_axis="Y", up_axis="Z")
material = bpy.data.materials.new("grey")
material.use_nodes = True
material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (0.6, 0.6, 0.6, 1)
scene = bpy.context.scene
for index, model in enumerate(scene.objects):
    model.pass_index = index + 1
    model.data.materials.clear()
    model.data.materials.append(material)

scene.world = bpy.data.worlds.new("white")
scene.world.color = (1, 1, 1)
scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
scene.collection.objects.link(scene.camera)
scene.camera.data.angle = math.radians(job["fov"])
scene.camera.data.clip_start = 1e-4

scene.render.engine = "CYCLES"
scene.render.resolution_x = scene.render.resolution_y = job["side"]
scene.render.use_persistent_data = True
scene.cycles.samples = job["samples"]
scene.cycles.max_bounces = job["bounces"]
scene.cycles.use_adaptive_sampling = scene.cycles.use_denoising = False
scene.view_layers[0].use_pass_z = scene.view_layers[0].use_pass_object_index = True

for eye in map(Vector, job["eyes"]):
    back = (eye - Vector(job["target"])).normalized()
    right = Vector((0, 1, 0)).cross(back).normalized()
    scene.camera.matrix_world = Matrix.Translation(eye) @ Matrix((right, back.cross(right), back)).transposed().to_4x4()
    bpy.ops.render.render()
