"""Every layout that the passes share with their shaders, declared once. A shader takes one in by `#include <name>`."""

from importlib.resources import files

import numpy as np

from robots.crowd.playback import SLOTS
from viewer.gl.capabilities import Capabilities
from viewer.gl.layouts import Attributes, Layout, feedback_outputs, texel_offsets, uniform_block
from viewer.gl.programs import Programs
from viewer.render.impostors.parts import PART_TEXELS

CASCADES = 3  # shadow maps of the props
ROBOT_CASCADES = 4  # and of the robots, on a graphics card
CASCADE_RATIO = 3.0  # each of those ends this many times as deep in the view as the next finer one
CASCADE_BLEND = 0.2  # the part of that ratio, as a power, over which it fades into the next coarser one
CASCADE_DEPTH = 4.0  # how many times as long along the light it is as it is wide
RANKS = 4096  # a skeleton has at most so many bones, so two of their ranks fit in a float
FAR_SHADOW_PIXELS = 2  # across one texel of the picture of far shadows

# What all the draws of a pass share. Positions are relative to the eye, which keeps them precise far from the origin.
FRAME = np.dtype(
    [
        ("projection", "f4", (4, 4)),
        ("to_robot_shadows", "f4", (4, 4)),  # to the one map's clip space, or for cascades to the sun's axes
        # A column for each, coarsest first: its centre along those axes, and its reach, which is 0 if it is empty.
        ("robot_cascades", "f4", (4, ROBOT_CASCADES)),
        ("robot_shadow_depths", "f4", 4),  # in the view: where the coarsest ends, where shadows start to fade, and end
        ("to_prop_shadows", "f4", (4, 4)),  # to metres across the sun's light, and the maps' depth
        # Coarsest first: the map's centre in those metres, 1 / its reach, and its layer.
        *((f"prop_cascade{cascade}", "f4", 4) for cascade in range(CASCADES)),
        ("right", "f4", 3),
        ("focal", "f4"),  # pixels to a metre, one metre away
        ("up", "f4", 3),
        ("near", "f4"),  # the projection's depth range
        ("forward", "f4", 3),
        ("far", "f4"),
        ("sun", "f4", 3),  # toward it
        ("robot_height", "f4"),  # a typical one, in metres
        ("eye_over_grid", "f4", 3),  # the eye, less whole periods of the ground's grid
        ("haze_density", "f4"),  # 1 / (the distance of half haze)^2
        ("zenith", "f4", 3),  # the three colours are linear
        ("highlights", "f4"),  # 0 or 1
        ("horizon", "f4", 3),
        ("tone_mapping", "f4"),  # 0 or 1
        ("ground", "f4", 3),
        ("grid_contrast", "f4"),
        ("picture_size", "f4", 2),
        ("robot_shadow_strength", "f4"),
        ("robot_shadow_texel", "f4"),  # in metres
    ]
)

# A robot's row, in buffers that change at different times. A software renderer gathers each attribute lane by lane,
# which costs more than unpacking, so here and below several numbers share one attribute.
PLACEMENT = Attributes(np.dtype([("position_and_scale", "f4", 4), ("last_heading", "f4"), ("glide_step", "i4")]))
GLIDE = Attributes(np.dtype([("glide", "f4", 4)]), PLACEMENT.next_location)  # its move and its turn in that step
TINT = Attributes(np.dtype([("color_and_flags", "u1", 4)]), GLIDE.next_location)
# A slot is: 2 * clip + loop; clip seconds at the epoch; speed; its part of the weight that slot 0 has not yet taken.
# `blend` is the blend's start, and 1 / its duration.
CURRENT_CLIP = Attributes(np.dtype([("slot0", "f4", 4), ("blend", "f4", 2)]), TINT.next_location)
FADING_CLIPS = Attributes(np.dtype([(f"slot{k}", "f4", 4) for k in range(1, SLOTS)]), CURRENT_CLIP.next_location)
# For a sprite in this frame: its overlay's clip; clip seconds; the first label of its bones + 256 * the last; and its
# top bone, or -1 if that hangs from none.
SPRITE_OVERLAY = Attributes(np.dtype([("overlay", "f4", 4)]), FADING_CLIPS.next_location)
SELECTED, PAINTED = 1, 2  # the flags; a painted robot takes its colour all over

# What the pose pass works out for each robot that is drawn as a mesh.
_BANKED_FIELDS = [
    ("place", "f4", 4),  # position, scale
    ("facing", "f4", 4),  # the heading's cosine and sine; the pose's frame in the bank; haze
    ("tint", "f4", 4),  # linear RGB, flags; in the label pass, the robot's id
    ("view", "f4", 4),  # the direction to the eye, and 1 / the length of that plus the sun's
]
BANKED_INSTANCE = np.dtype(_BANKED_FIELDS)
INSTANCE = np.dtype(
    [
        *_BANKED_FIELDS,
        ("footprint", "f4", 4),  # centre x and z in the world, half sizes along the robot's own x and z
        # The slots that show, oldest first: keyframe, fraction toward the next, weight against those before, and 1 if
        # another follows.
        *((f"fade{slot}", "f4", 4) for slot in range(SLOTS)),
    ]
)


def skinned_vertex(weights: int, glows: bool = True) -> Layout:
    """For 1, 2, 4 or 8 weights."""
    width = min(weights, 4)
    skin = [("joints", "f4", (width,)), ("weights", "f4", (width,))]
    more = [("more_joints", "f4", (4,)), ("more_weights", "f4", (4,))] * (weights > 4)
    # `bits` are the normal, at 10 bits an axis; and at 8 a channel the colour's square root and `packed_surfaces`.
    return np.dtype(
        [("position_and_joint", "f4", (4,)), ("bits", "i4", (3 + glows,)), ("uv", "f4", (2,)), *skin, *more]
    )


SKINNED_VERTEX = Attributes(skinned_vertex(8))
MESH_INSTANCE = Attributes(BANKED_INSTANCE, SKINNED_VERTEX.next_location, "instance_")
SHADOW_INSTANCE = Attributes(INSTANCE[["place", "facing", "footprint"]])
PROP_VERTEX = Attributes(
    np.dtype(
        [
            ("position", "f4", 3),  # from the prop's middle
            ("uv", "f4", 2),
            ("normal", "i2", 4),
            ("root_color", "u1", 4),  # the square root of linear RGBA
            ("scalars", "u1", 4),  # this and the next are `packed_surfaces`
            ("root_emission", "u1", 4),
        ]
    )
)


def open_programs(capabilities: Capabilities) -> Programs:
    sizes = {
        "TABLE_SHIFT": capabilities.table_width.bit_length() - 1,
        "MATRIX_SHIFT": matrix_width(capabilities).bit_length() - 1,
        "SHADOW_SIDE": shadow_side(capabilities),
        "CASCADE_SIDE": cascade_side(capabilities),
        "CASCADE_RATIO": CASCADE_RATIO,
        "CASCADE_BLEND": CASCADE_BLEND,
        "CASCADE_DEPTH": CASCADE_DEPTH,
        "FAR_SHADOW_PIXELS": FAR_SHADOW_PIXELS,
        "RANKS": RANKS,
        "PART_TEXELS": PART_TEXELS,
    }
    generated = {
        "sizes": "".join(f"const {type(value).__name__} {name} = {value};\n" for name, value in sizes.items()),
        "frame": uniform_block("Frame", FRAME),
        "robot": "".join(part.glsl for part in (PLACEMENT, GLIDE, TINT, CURRENT_CLIP, FADING_CLIPS)),
        "sprite_overlay": SPRITE_OVERLAY.glsl,
        "instance_outputs": feedback_outputs(INSTANCE),
        "instance_texels": texel_offsets("INSTANCE", INSTANCE),
        "skinned_vertex": SKINNED_VERTEX.glsl + MESH_INSTANCE.glsl,
        "shadow_instance": SHADOW_INSTANCE.glsl,
        "prop_vertex": PROP_VERTEX.glsl,
    }
    return Programs(files("viewer.render") / "shaders", generated)


def shadow_side(capabilities: Capabilities) -> int:
    return min(2048, capabilities.texture_side)


def cascade_side(capabilities: Capabilities) -> int:
    return min(4096, capabilities.texture_side)


def matrix_width(capabilities: Capabilities) -> int:
    """Of the pose pass's textures. They are narrower than tables, since a whole last line is shaded."""
    return min(1024, capabilities.table_width)
