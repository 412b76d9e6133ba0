"""What the robot looks like: its proportions, its materials, and the solids each bone carries in its own frame."""

from dataclasses import dataclass

import numpy as np

from .figure import Figure, Proportions
from .rotations import vectors
from .shapes import Solid, circle, hub, loft, rod, rounded_box, symmetric

PROPORTIONS = Proportions(
    chest=(0, 0.11, 0),
    head=(0, 0.39, 0.01),
    shoulder=(0.285, 0.26, 0),
    elbow=(0.03, -0.24, 0),
    wrist=(0.005, -0.245, 0.01),
    hip=(0.13, -0.05, 0),
    thigh=0.36,
    shin=0.36,
    ankle_height=0.12,
    heel=-0.10,
    toe=0.20,
)
BONES = PROPORTIONS.bones(antenna=(0.232, 0.21, -0.01))

Color = tuple[float, float, float]  # sRGB, 0..1


@dataclass(frozen=True)
class Material:
    name: str  # the viewer multiplies a material with "tint" in its name by the robot's colour
    color: Color
    power: float  # Phong's exponent, which the reader turns into a roughness; .x has no metals
    specular: float
    emissive: Color = (0.0, 0.0, 0.0)


SHELL = Material("shell", (0.9, 0.91, 0.92), 70, 0.35)
TINT = Material("tint_panel", (0.97, 0.97, 0.97), 70, 0.35)
JOINT = Material("joint", (0.2, 0.22, 0.27), 20, 0.25)
GLASS = Material("glass", (0.06, 0.08, 0.12), 300, 0.6)
LIGHT = Material("light", (0.2, 0.5, 0.55), 60, 0.1, emissive=(0.35, 0.92, 1.0))

Piece = tuple[Material, Solid]


def _head() -> list[Piece]:
    goggles = [(0, -0.026), (0.018, -0.03), (0.04, -0.042), (0.075, -0.046), (0.108, -0.038), (0.126, -0.012)]
    goggles += [(0.126, 0.016), (0.112, 0.038), (0.08, 0.047), (0, 0.044)]
    visor = loft(symmetric(goggles), [(1.04, -0.025), (0.98, 0.008)])
    lips = [(0, -0.013), (0.024, -0.009), (0.044, 0.001), (0.056, 0.017), (0.028, 0.009), (0, 0.006)]
    smile = loft(symmetric(lips), [(1.1, -0.025), (1.0, 0.007)])
    ear = loft(circle(12), [(0.092, -0.05), (0.09, 0.028), (0.07, 0.048)]).turned(y=90).at(0.205, 0.17, -0.01)
    return [
        (SHELL, rounded_box((0.44, 0.335, 0.38), (0.125, 0.125, 0.125), 4).at(0, 0.175, 0)),
        (GLASS, rounded_box((0.36, 0.225, 0.16), (0.085, 0.085, 0.04), 3).at(0, 0.155, 0.122)),
        (LIGHT, visor.at(0, 0.182, 0.202)),
        (LIGHT, smile.at(0, 0.096, 0.202)),
        (TINT, rounded_box((0.24, 0.3, 0.405), (0.035, 0.135, 0.14), 3).at(0, 0.218, -0.016)),
        (TINT, ear),
        (TINT, ear.mirrored()),
    ]


def _antenna() -> list[Piece]:
    return [
        (JOINT, rod(0.011, 0.16, 5).at(0, 0.08, 0)),
        (LIGHT, rounded_box((0.06, 0.06, 0.06), 0.03).at(0, 0.17, 0)),
    ]


def _chest() -> list[Piece]:
    core = loft(circle(12), [(0.052, -0.02), (0.05, 0.008), (0.036, 0.018)])
    return [
        (TINT, rounded_box((0.44, 0.345, 0.335), 0.105, 3).tapered(0.2, 0.12).at(0, 0.2, 0.015)),
        (SHELL, rounded_box((0.25, 0.19, 0.12), (0.06, 0.06, 0.035)).tapered(0.2, 0).turned(x=6).at(0, 0.21, 0.15)),
        (LIGHT, core.turned(x=6).at(0, 0.21, 0.206)),
        (SHELL, rounded_box((0.25, 0.24, 0.13), 0.045).tapered(0.1, 0).at(0, 0.215, -0.16)),
        (LIGHT, rounded_box((0.14, 0.045, 0.05), 0.012, 1).at(0, 0.255, -0.212)),
        (JOINT, rod(0.085, 0.14).at(0, 0.39, 0.005)),
    ]


def _pelvis() -> list[Piece]:
    return [
        (TINT, rounded_box((0.31, 0.2, 0.26), 0.07).tapered(0.28, 0.1).at(0, -0.015, 0)),
        (JOINT, rounded_box((0.29, 0.24, 0.235), 0.1).at(0, 0.115, 0)),
    ]


def _upper_arm() -> list[Piece]:
    return [
        (TINT, rounded_box((0.205, 0.2, 0.24), 0.08, 3).tapered(-0.08, -0.1).turned(z=10).at(0.012, 0.005, 0)),
        (JOINT, rod(0.056, 0.24).turned(z=7).at(0.015, -0.12, 0)),
    ]


def _forearm() -> list[Piece]:
    return [
        (JOINT, hub(0.064, 0.135)),
        (TINT, rounded_box((0.16, 0.225, 0.185), 0.056).tapered(-0.12, -0.14).at(0.003, -0.125, 0.005)),
    ]


def _hand() -> list[Piece]:
    return [
        (SHELL, rounded_box((0.14, 0.19, 0.17), 0.055).tapered(-0.12, -0.14).at(0, -0.06, 0)),
        (SHELL, rounded_box((0.06, 0.105, 0.062), 0.02, 1).turned(x=-22, z=-12).at(-0.035, -0.062, 0.085)),
    ]


def _thigh() -> list[Piece]:
    return [
        (JOINT, rounded_box((0.15, 0.15, 0.15), 0.075)),
        (SHELL, rounded_box((0.175, 0.325, 0.205), 0.065).tapered(0.08, 0.1).at(0, -0.17, 0)),
    ]


def _shin() -> list[Piece]:
    return [
        (JOINT, hub(0.078, 0.165)),
        (TINT, rounded_box((0.195, 0.305, 0.225), 0.065).tapered(-0.12, -0.12).at(0, -0.172, 0.003)),
    ]


def _foot() -> list[Piece]:
    heel, toe, height = PROPORTIONS.heel, PROPORTIONS.toe, PROPORTIONS.ankle_height
    # The sole ends in straight edges at the heel and the toe, which the foot rocks on.
    outline = [(0.06, -toe), (0.103, 0.05 - toe), (0.098, -0.035 - heel), (0.065, -heel)]
    sole = loft(symmetric(outline), [(1.0, 0.0), (1.04, 0.018), (1.0, 0.042)]).turned(x=-90)
    boot = rounded_box((0.19, 0.135, toe - heel - 0.012), (0.055, 0.05, 0.065))
    boot = boot.at(0, 0.0675, 0).warped(lambda x, y, z: vectors(x, y * (1 - 1.1 * z), z))
    return [
        (JOINT, rod(0.062, 0.14).at(0, 0.015, 0)),
        (SHELL, boot.at(0, 0.008 - height, (heel + toe) / 2)),
        (JOINT, sole.at(0, -height, 0)),
    ]


def _pieces() -> dict[str, list[Piece]]:
    pieces = {"pelvis": _pelvis(), "chest": _chest(), "head": _head(), "antenna": _antenna()}
    arm = {"shoulder": _upper_arm(), "elbow": _forearm(), "wrist": _hand()}
    leg = {"hip": _thigh(), "knee": _shin(), "ankle": _foot()}
    for joint, left in (arm | leg).items():
        pieces[f"left_{joint}"] = left
        pieces[f"right_{joint}"] = [(material, solid.mirrored()) for material, solid in left]
    return pieces


PIECES = _pieces()  # by bone
ROBOT = Figure(
    PROPORTIONS, BONES, {bone: np.concatenate([solid.points for _, solid in PIECES[bone]]) for bone in BONES}
)
