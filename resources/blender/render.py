"""Run by Blender: renders each take of the set.json beside this file to take-N.exr."""

import json
import math
from array import array
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix, Vector

FOLDER = Path(__file__).parent
SET = json.loads((FOLDER / "set.json").read_text())
# The set has Y up, and its cameras look along Z with Y down.
Z_UP = Matrix.Rotation(math.pi / 2, 4, "X")
LOOK_BACK = Matrix.Rotation(math.pi, 4, "X")


def numbers(name: str, kind: str) -> "array[Any]":
    return array(kind, (FOLDER / name).read_bytes())


def add(data: Any) -> Any:
    thing = bpy.data.objects.new("thing", data)
    bpy.context.scene.collection.objects.link(thing)
    return thing


def make_material(prop: dict[str, Any], look: dict[str, Any]) -> Any:
    material = bpy.data.materials.new("material")
    material.use_nodes = True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    shader = nodes["Principled BSDF"]
    if prop["glass"]:
        shader.inputs["Base Color"].default_value = (0.95, 0.98, 0.97, 1)
        shader.inputs["Roughness"].default_value = 0.02
        shader.inputs["Alpha"].default_value = 0.3
        shader.inputs["Metallic"].default_value = 1
        return material
    shader.inputs["Base Color"].default_value = look["colour"]
    shader.inputs["Roughness"].default_value = prop["roughness"]
    shader.inputs["Metallic"].default_value = float(prop["metal"])
    if look["texture"]:
        texture, tint = nodes.new("ShaderNodeTexImage"), nodes.new("ShaderNodeVectorMath")
        texture.image = bpy.data.images.load(str(FOLDER / look["texture"]))
        tint.operation = "MULTIPLY"
        tint.inputs[1].default_value = look["colour"][:3]
        links.new(texture.outputs["Color"], tint.inputs[0])
        links.new(tint.outputs[0], shader.inputs["Base Color"])
    return material


def add_prop(prop: dict[str, Any]) -> Any:
    points, corners = numbers(prop["points"], "f"), numbers(prop["corners"], "i")
    mesh = bpy.data.meshes.new("mesh")
    mesh.from_pydata(
        [points[i : i + 3] for i in range(0, len(points), 3)],
        [],
        [corners[i : i + 3] for i in range(0, len(corners), 3)],
    )
    mesh.uv_layers.new().data.foreach_set("uv", numbers(prop["uvs"], "f"))
    mesh.polygons.foreach_set("material_index", numbers(prop["slots"], "i"))
    mesh.polygons.foreach_set("use_smooth", [True] * len(mesh.polygons))
    for look in prop["materials"]:
        mesh.materials.append(make_material(prop, look))
    thing = add(mesh)
    thing.visible_camera = thing.visible_glossy = thing.visible_diffuse = prop["seen"]
    thing.visible_shadow = prop["shades"]
    return thing


def add_lamp(lamp: dict[str, Any]) -> None:
    distance, strength = lamp["distance"], max(lamp["light"])
    light = bpy.data.lights.new("lamp", "POINT" if distance else "SUN")
    light.color = [channel / strength for channel in lamp["light"]]
    if distance:
        light.energy = strength * 4 * math.pi * distance**2
        light.shadow_soft_size = distance * math.tan(lamp["angle"] / 2) / 2
    else:
        light.energy, light.angle = strength, lamp["angle"]
    toward = Z_UP @ Vector(lamp["toward"])
    thing = add(light)
    thing.location, thing.rotation_euler = toward * distance, toward.to_track_quat("Z", "Y").to_euler()


def light_world(scene: Any) -> None:
    scene.world = bpy.data.worlds.new("world")
    scene.world.use_nodes = True
    nodes, links = scene.world.node_tree.nodes, scene.world.node_tree.links
    colour = nodes["Background"].inputs["Color"]
    colour.default_value = (*SET["sky"], 1)
    if SET["hdri"]:
        picture = nodes.new("ShaderNodeTexEnvironment")
        picture.image = bpy.data.images.load(str(FOLDER / SET["hdri"]))
        if not picture.image.size[0]:
            raise ValueError("an HDRI cannot be read")
        picture.texture_mapping.rotation[2] = SET["hdri_turn"]
        links.new(picture.outputs["Color"], colour)


def add_camera() -> Any:
    lens = bpy.data.cameras.new("camera")
    lens.sensor_fit, lens.sensor_width = "HORIZONTAL", 36
    lens.lens = 36 * SET["focal"] / SET["size"][0]
    lens.clip_start, lens.clip_end = SET["unit"] / 100, SET["unit"] * 1000
    if SET["aperture"]:
        lens.dof.use_dof, lens.dof.focus_distance = True, SET["focus"]
        lens.dof.aperture_fstop = lens.lens / 1000 / (2 * SET["aperture"])
    return add(lens)


def set_up(scene: Any) -> None:
    render, cycles = scene.render, scene.cycles
    render.engine = "CYCLES"
    render.resolution_x, render.resolution_y = SET["size"]
    render.resolution_percentage = 100
    render.use_persistent_data = True
    if hasattr(render.image_settings, "media_type"):
        render.image_settings.media_type = "MULTI_LAYER_IMAGE"
    render.image_settings.file_format = "OPEN_EXR_MULTILAYER"
    render.image_settings.exr_codec = "NONE"
    cycles.samples = SET["samples"]
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.caustics_reflective = cycles.caustics_refractive = False
    cycles.max_bounces, cycles.diffuse_bounces, cycles.sample_clamp_indirect = 2, 1, 4
    scene.view_layers[0].cycles.denoising_store_passes = True


def main() -> None:
    for thing in list(bpy.data.objects):
        bpy.data.objects.remove(thing)
    scene = bpy.context.scene
    set_up(scene)
    light_world(scene)
    for lamp in SET["lamps"]:
        add_lamp(lamp)
    scene.camera = add_camera()
    things = [add_prop(prop) for prop in SET["props"]]
    for number, take in enumerate(SET["takes"]):
        scene.camera.matrix_world = Z_UP @ Matrix(take["camera"]) @ LOOK_BACK
        for index, pose in enumerate(take["poses"]):
            things[index].hide_render = pose is None
            if pose:
                things[index].matrix_world = Z_UP @ Matrix(pose)
        scene.render.filepath = str(FOLDER / f"take-{number}.exr")
        bpy.ops.render.render(write_still=True)


main()
