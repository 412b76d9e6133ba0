"""Puts each figure's skeleton, meshes and clips together, and writes them."""

from pathlib import Path

from . import pedestrian_clips, robot_clips
from .actions import attack, die, jump
from .antenna import shake_antenna
from .figure import Figure
from .gestures import dance, wave_hello
from .glb import glb_bytes
from .pedestrian_body import PEDESTRIAN, SURFACES
from .robot_body import PIECES, ROBOT
from .take import Take
from .writers import clip_text, hierarchy_text, mesh_text


def _shared_clips(figure: Figure) -> dict[str, Take]:
    clips = {"attack": attack, "wave": wave_hello, "dance": dance, "jump": jump, "die": die}
    return {name: perform(figure) for name, perform in clips.items()}


def write_robot(folder: Path) -> None:
    files = {"hierarchy.txt": hierarchy_text()}
    files |= {f"{bone}.x": mesh_text(bone, pieces) for bone, pieces in PIECES.items()}
    own = {"idle": robot_clips.idle(), "walk": robot_clips.walk(), "run": robot_clips.run()}
    for name, take in (own | _shared_clips(ROBOT)).items():
        shake_antenna(take)
        files[f"{name}.dae"] = clip_text(take)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")


def write_pedestrian(path: Path) -> None:
    own = {"idle": pedestrian_clips.idle(), "walk": pedestrian_clips.walk(), "run": pedestrian_clips.run()}
    path.write_bytes(glb_bytes(path.stem, PEDESTRIAN.bones, SURFACES, own | _shared_clips(PEDESTRIAN)))
