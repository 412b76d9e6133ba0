"""What the robot looks like: its materials, and the solid pieces that each bone carries in its own frame."""

from dataclasses import dataclass

from .rotations import vectors
from .shapes import Solid, circle, hub, loft, rod, rounded_box, symmetric
from .skeleton import ANKLE_HEIGHT, HEEL, TOE

Color = tuple[float, float, float]  # sRGB, 0..1


@dataclass(frozen=True)
class Material:
    name: str  # the viewer multiplies a material with "tint" in its name by the robot's colour
    color: Color
    power: float
    specular: float
    emissive: Color = (0.0, 0.0, 0.0)


SHELL = Material("shell", (0.9, 0.91, 0.92), 40, 0.35)
TINT = Material("tint_panel", (0.97, 0.97, 0.97), 40, 0.35)
JOINT = Material("joint", (0.2, 0.22, 0.27), 20, 0.25)
GLASS = Material("glass", (0.06, 0.08, 0.12), 90, 0.6)
LIGHT = Material("light", (0.2, 0.5, 0.55), 60, 0.1, emissive=(0.35, 0.92, 1.0))

Piece = tuple[Material, Solid]


def _head() -> list[Piece]:
    goggles = [(0, -0.02), (0.02, -0.026), (0.042, -0.043), (0.075, -0.048), (0.108, -0.038), (0.126, -0.012)]
    goggles += [(0.126, 0.016), (0.112, 0.038), (0.08, 0.047), (0, 0.044)]
    visor = loft(symmetric(goggles), [(1.0, -0.025), (1.0, 0.004), (0.92, 0.012)])
    ear = loft(circle(12), [(0.092, -0.04), (0.088, 0.025), (0.062, 0.048)]).turned(y=90).at(0.205, 0.17, -0.01)
    return [
        (SHELL, rounded_box((0.44, 0.335, 0.38), (0.125, 0.125, 0.125), 4).at(0, 0.175, 0)),
        (GLASS, rounded_box((0.35, 0.205, 0.14), (0.08, 0.08, 0.035), 3).at(0, 0.16, 0.137)),
        (LIGHT, visor.at(0, 0.168, 0.207)),
        (TINT, rounded_box((0.25, 0.27, 0.415), (0.035, 0.125, 0.135), 3).at(0, 0.235, -0.012)),
        (TINT, ear),
        (TINT, ear.mirrored()),
    ]


def _antenna() -> list[Piece]:
    return [
        (JOINT, rod(0.011, 0.16, 5).at(0, 0.08, 0)),
        (LIGHT, rounded_box((0.06, 0.06, 0.06), 0.03).at(0, 0.17, 0)),
    ]


def _chest() -> list[Piece]:
    core = loft(circle(10), [(0.052, -0.02), (0.05, 0.008), (0.036, 0.018)])
    return [
        (TINT, rounded_box((0.44, 0.33, 0.31), 0.1, 3).tapered(0.2, 0.1).at(0, 0.2, 0.005)),
        (SHELL, rounded_box((0.24, 0.18, 0.1), (0.055, 0.055, 0.035)).tapered(0.2, 0).turned(x=5).at(0, 0.21, 0.14)),
        (LIGHT, core.turned(x=5).at(0, 0.215, 0.19)),
        (SHELL, rounded_box((0.25, 0.24, 0.13), 0.045).tapered(0.1, 0).at(0, 0.215, -0.16)),
        (LIGHT, rounded_box((0.14, 0.04, 0.05), 0.012, 1).at(0, 0.255, -0.215)),
        (JOINT, rod(0.075, 0.14).at(0, 0.39, 0.005)),
    ]


def _pelvis() -> list[Piece]:
    return [
        (TINT, rounded_box((0.3, 0.2, 0.24), 0.07).tapered(0.28, 0.1).at(0, -0.015, 0)),
        (JOINT, rounded_box((0.27, 0.22, 0.21), 0.11).at(0, 0.115, 0)),
    ]


def _upper_arm() -> list[Piece]:
    return [
        (TINT, rounded_box((0.205, 0.185, 0.23), 0.085, 3).tapered(-0.06, -0.08).turned(z=-14).at(0.02, 0.01, 0)),
        (JOINT, rod(0.05, 0.24).turned(z=7).at(0.015, -0.12, 0)),
    ]


def _forearm() -> list[Piece]:
    return [
        (JOINT, hub(0.058, 0.125, 8)),
        (TINT, rounded_box((0.15, 0.205, 0.165), 0.052).tapered(-0.12, -0.12).at(0.003, -0.13, 0.005)),
    ]


def _hand() -> list[Piece]:
    return [
        (SHELL, rounded_box((0.125, 0.17, 0.145), 0.048).tapered(-0.1, -0.1).at(0, -0.06, 0)),
        (SHELL, rounded_box((0.052, 0.095, 0.052), 0.018, 1).turned(x=-22, z=-12).at(-0.035, -0.06, 0.075)),
    ]


def _thigh() -> list[Piece]:
    return [
        (JOINT, rounded_box((0.15, 0.15, 0.15), 0.075)),
        (SHELL, rounded_box((0.165, 0.3, 0.185), 0.06).tapered(0.1, 0.1).at(0.003, -0.17, 0)),
    ]


def _shin() -> list[Piece]:
    return [
        (JOINT, hub(0.07, 0.15)),
        (TINT, rounded_box((0.185, 0.3, 0.205), 0.06).tapered(-0.13, -0.12).at(0, -0.175, 0.003)),
    ]


def _foot() -> list[Piece]:
    # The sole ends in straight edges at HEEL and TOE, which the foot rocks on.
    outline = [(0.06, -TOE), (0.103, 0.05 - TOE), (0.098, -0.035 - HEEL), (0.065, -HEEL)]
    sole = loft(symmetric(outline), [(1.0, 0.0), (1.04, 0.018), (1.0, 0.042)]).turned(x=-90)
    boot = rounded_box((0.19, 0.135, TOE - HEEL - 0.012), (0.055, 0.05, 0.065))
    boot = boot.at(0, 0.0675, 0).warped(lambda x, y, z: vectors(x, y * (1 - 1.1 * z), z))
    return [(JOINT, sole.at(0, -ANKLE_HEIGHT, 0)), (SHELL, boot.at(0, 0.008 - ANKLE_HEIGHT, (HEEL + TOE) / 2))]


def _pieces() -> dict[str, list[Piece]]:
    pieces = {"pelvis": _pelvis(), "chest": _chest(), "head": _head(), "antenna": _antenna()}
    arm = {"shoulder": _upper_arm(), "elbow": _forearm(), "wrist": _hand()}
    leg = {"hip": _thigh(), "knee": _shin(), "ankle": _foot()}
    for joint, left in (arm | leg).items():
        pieces[f"left_{joint}"] = left
        pieces[f"right_{joint}"] = [(material, solid.mirrored()) for material, solid in left]
    return pieces


PIECES = _pieces()  # by bone
