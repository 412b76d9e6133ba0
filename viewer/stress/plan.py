"""What a stress test is to measure."""

from dataclasses import dataclass

from viewer.render.settings import Settings
from viewer.world.scene_spec import SceneSpec

CAMERAS = ("overview", "ground")
MOTIONS = ("standing", "placed", "gait")
DEFAULT_COUNTS = (100, 1000, 10_000, 100_000, 1_000_000)


@dataclass(frozen=True)
class StressPlan:
    spec: SceneSpec  # its count is not used
    settings: Settings
    size: tuple[int, int] = (1280, 720)
    counts: tuple[int, ...] = DEFAULT_COUNTS
    target_fps: float | None = None  # search for the largest count that holds this rate at p95, instead of `counts`
    frames: int = 60
    camera: str = "overview"
    changing: float = 0.2  # the share of robots that change clip each second, in a scene with no controllers
    windowed: bool = False
    motion: str = "standing"  # of the grid scene; the others move their own robots
