"""The benchmark's crowd in Panda3D: one Actor a robot, all sharing one mesh and its clips."""

import math
import sys

import numpy as np
from direct.actor.Actor import Actor
from direct.showbase.ShowBase import ShowBase
from panda3d import core, egg
from workload import CLIPS, FOV, SIZE, layout, overview

from robots.geometry.transforms import to_model_space, transform_normals

FRAME_RATE = 30  # of the clips' tables; Panda3D interpolates between frames

VERTEX = """
uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat3 p3d_NormalMatrix;
in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 p3d_Color;
out vec3 shade;
#if GPU_SKINNING
uniform mat4 p3d_TransformTable[BONES];
in uvec4 transform_index;
#endif

void main() {
#if GPU_SKINNING
    mat4 bone = p3d_TransformTable[transform_index.x];  // the bundled robot has one bone a vertex
#else
    mat4 bone = mat4(1.0);
#endif
    gl_Position = p3d_ModelViewProjectionMatrix * (bone * p3d_Vertex);
    vec3 normal = normalize(p3d_NormalMatrix * (mat3(bone) * p3d_Normal));
    shade = sqrt(p3d_Color.rgb * (0.3 + 0.7 * max(dot(normal, vec3(0.0, 0.6, 0.8)), 0.0)));
}
"""
FRAGMENT = """
in vec3 shade;
out vec4 pixel;

void main() {
    pixel = vec4(shade, 1.0);
}
"""


def open_crowd(rig, count, gpu_skinning):
    """A function that advances by a sixtieth of a second, draws, and returns the pixels; and the renderer's name."""
    display = "load-display p3headlessgl\naux-display pandagl\n" if sys.platform == "linux" else ""
    core.load_prc_file_data(
        "",
        f"{display}window-type offscreen\nwin-size {SIZE[0]} {SIZE[1]}\ngl-version 3 3\ncoordinate-system yup-right\n"
        f"audio-library-name null\nsync-video 0\ninterpolate-frames 1\nhardware-animated-vertices {int(gpu_skinning)}",
    )
    base = ShowBase()
    base.disable_mouse()
    base.camLens.set_min_fov(FOV)
    base.camLens.set_near_far(1, 4 * math.hypot(*overview(count)))
    base.camera.set_pos(*overview(count))
    base.camera.look_at(0, 0, 0)
    header = f"#version 330\n#define GPU_SKINNING {int(gpu_skinning)}\n#define BONES {len(rig.skeleton)}\n"
    shading = core.ShaderAttrib.make(core.Shader.make(core.Shader.SL_GLSL, header + VERTEX, header + FRAGMENT))
    base.render.set_attrib(shading.set_flag(core.ShaderAttrib.F_hardware_skinning, gpu_skinning))

    model = _load(_character(rig))
    first = Actor(model, {clip: _load(_animation(rig, clip)) for clip in CLIPS})
    actors = []
    for robot, (position, heading, start) in enumerate(zip(*layout(count), strict=True)):
        actor, clip = Actor(other=first), CLIPS[robot % len(CLIPS)]
        actor.reparent_to(base.render)
        actor.set_pos(*position)
        actor.set_h(math.degrees(heading))
        actor.pose(clip, start % rig.animations[clip].duration * FRAME_RATE)
        actor.loop(clip, restart=False)
        actors.append(actor)

    pixels, clock = core.Texture(), core.ClockObject.get_global_clock()
    base.win.add_render_texture(pixels, core.GraphicsOutput.RTM_copy_ram)
    clock.set_mode(core.ClockObject.M_non_real_time)
    clock.set_dt(1 / 60)

    def frame(_kept_alive=actors):
        base.graphics_engine.render_frame()
        return np.frombuffer(pixels.get_ram_image(), np.uint8).reshape(SIZE[1], SIZE[0], -1)[::-1, :, 2::-1]

    return frame, base.win.get_gsg().get_driver_renderer()


def _load(root):
    data = egg.EggData()
    data.set_coordinate_system(core.CS_yup_right)
    data.add_child(root)
    return core.NodePath(egg.load_egg_data(data))


def _matrix(matrix):
    return core.Mat4D(*matrix.T.ravel().tolist())


def _tree(rig, root, make):
    """One node a bone, made by `make(bone, name)` and put under its parent's."""
    nodes = []
    for bone, (name, parent) in enumerate(zip(rig.skeleton.names, rig.skeleton.parents, strict=True)):
        nodes.append(make(bone, name))
        (root if parent < 0 else nodes[parent]).add_child(nodes[-1])
    return nodes


def _character(rig):
    """Materials become vertex colours, so that a robot is one draw call."""

    def joint(bone, name):
        group = egg.EggGroup(name)
        group.set_group_type(egg.EggGroup.GT_joint)
        group.set_transform3d(_matrix(rig.skeleton.rest[bone]))
        return group

    mesh, character, pool = rig.mesh, egg.EggGroup("robot"), egg.EggVertexPool("vertices")
    character.set_dart_type(egg.EggGroup.DT_default)
    character.add_child(pool)
    joints = _tree(rig, character, joint)
    palette = mesh.palette(to_model_space(rig.skeleton.rest, rig.skeleton.parents))
    normals = transform_normals(mesh.vertex_matrices(palette), mesh.normals)
    colors = np.zeros((len(normals), 4))
    colors[mesh.triangles] = np.array([material.color for material in mesh.materials])[mesh.triangle_materials, None]
    vertices = []
    for position, normal, color, entries in zip(rig.vertices(), normals, colors, mesh.joints, strict=True):
        vertex = pool.make_new_vertex(core.Point3D(*position))
        vertex.set_normal(core.Vec3D(*normal))
        vertex.set_color(core.Vec4(*color))
        joints[mesh.palette_bones[entries[0]]].ref_vertex(vertex, 1.0)
        vertices.append(vertex)
    for corners in mesh.triangles:
        polygon = egg.EggPolygon()
        for corner in corners:
            polygon.add_vertex(vertices[corner])
        character.add_child(polygon)
    return character


def _animation(rig, name):
    clip = rig.animations[name]
    local = clip.matrices(rig.skeleton, np.arange(round(clip.duration * FRAME_RATE)) / FRAME_RATE)

    def table(bone, name):
        node, frames = egg.EggTable(name), egg.EggXfmSAnim("xform", core.CS_yup_right)
        frames.set_fps(FRAME_RATE)
        for matrix in local[:, bone]:
            frames.add_data(_matrix(matrix))
        frames.optimize()
        node.add_child(frames)
        return node

    root, bundle, skeleton = egg.EggTable(""), egg.EggTable("robot"), egg.EggTable("<skeleton>")
    bundle.set_table_type(egg.EggTable.TT_bundle)
    root.add_child(bundle)
    bundle.add_child(skeleton)
    _tree(rig, skeleton, table)
    return root
