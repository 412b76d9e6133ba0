"""The keys that are held: WASD flies the camera, and the arrows drive the chosen robot."""

import numpy as np
from imgui_bundle import imgui

from robots.geometry.arrays import Floats
from robots.geometry.transforms import normalized
from robots.motion.driving import Driver
from robots.motion.kinematics import approach
from viewer.ui.stage import Stage

_FLIGHT = ((imgui.Key.d, imgui.Key.a), (imgui.Key.e, imgui.Key.q), (imgui.Key.w, imgui.Key.s))
_DRIVING = ((imgui.Key.right_arrow, imgui.Key.left_arrow), (imgui.Key.up_arrow, imgui.Key.down_arrow))
_FLIGHT_ACCELERATION = 5.0  # top speeds a second


class Steering:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._flight: Floats = np.zeros(3)
        self._driver: Driver | None = None

    def update(self, listening: bool, seconds: float) -> None:
        """The camera flies in real time, and the robot moves in the crowd's `seconds`."""
        stage, shift = self._stage, imgui.get_io().key_shift
        wanted = _pushed(_FLIGHT) * listening * (3 if shift else 1)
        if wanted.any() or self._flight.any():
            moved, self._flight = approach(self._flight, wanted, _FLIGHT_ACCELERATION, stage.pacing.real_seconds)
            stage.navigator.fly(moved)

        across, ahead = _pushed(_DRIVING) * listening
        driver, chosen = self._driver, stage.selection.chosen
        if driver and (driver.crowd is not stage.crowd or driver.robot >= len(stage.crowd)):
            driver = None
        if (across or ahead) and chosen is not None and not (driver and driver.velocity.any()):
            driver = driver if driver and driver.robot == chosen else Driver(stage.crowd, chosen)
        if driver:
            right = stage.view.axes[0]
            direction = across * right + ahead * np.array([right[2], 0, -right[0]])
            driver.update(direction * (driver.robot == chosen), not shift, seconds)
        self._driver = driver


def _pushed(axes: tuple[tuple[imgui.Key, imgui.Key], ...]) -> Floats:
    return normalized(np.array([imgui.is_key_down(plus) - imgui.is_key_down(minus) for plus, minus in axes], float))
