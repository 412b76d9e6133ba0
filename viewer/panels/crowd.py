"""The crowd's scene, count and scale."""

from imgui_bundle import imgui

from robots.crowd.crowd import MAX_ROBOTS
from robots.motion.scenes.catalog import SCENES
from viewer.panels import widgets as ui
from viewer.window.stage import Stage

_SLIDER_END = 1_000_000
_LIVE = 20_000  # up to here the crowd follows the slider; beyond, it waits for the release


class CrowdPanel:
    def __init__(self) -> None:
        self._wanted: int | None = None  # while the count is being edited
        self.scale = 1.0

    def draw(self, stage: Stage) -> None:
        if stage.recipe is None:
            ui.pair("Robots, placed by your script", f"{len(stage.crowd):,}")
        else:
            if scene := ui.dropdown("Scene", stage.recipe.scene, list(SCENES), "What the crowd does."):
                stage.rebuild(scene=scene, clip=None)
            self._count(stage)
        self.scale = stage.robot_scale
        if ui.slider("Scale", self, "scale", (0.25, 4.0), "%.2fx", "The size of every robot.", log=True):
            stage.rescale(self.scale)

    def _count(self, stage: Stage) -> None:
        count = self._wanted or len(stage.crowd)
        ui.label("Robots")
        imgui.set_next_item_width(-ui.em(5.6))
        flags = imgui.SliderFlags_.logarithmic | imgui.SliderFlags_.no_input
        dragged, value = imgui.slider_int("##count", min(count, _SLIDER_END), 1, _SLIDER_END, "", flags)
        ui.tip("How many robots, from one to a million.")
        editing = imgui.is_item_active()
        if dragged:
            self._wanted = count = int(float(f"{value:.2g}"))
        imgui.same_line()
        imgui.set_next_item_width(-1)
        typed, value = imgui.input_int("##typed", count, 0)
        ui.tip(f"Type a count, up to {MAX_ROBOTS:,}, and press Enter.")
        editing |= imgui.is_item_active()
        if typed:
            self._wanted = value
        if self._wanted is None or (editing and not (dragged and count <= _LIVE)):
            return
        if not 1 <= self._wanted <= MAX_ROBOTS:
            stage.tell(f"A crowd holds from 1 to {MAX_ROBOTS:,} robots, not {self._wanted:,}.", is_error=True)
        elif self._wanted != len(stage.crowd):
            stage.rebuild(count=self._wanted)
        self._wanted = None
