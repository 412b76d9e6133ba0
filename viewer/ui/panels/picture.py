"""How the picture looks: a switch for each effect, the sun, sky and ground, and the camera's numbers."""

import math
from collections.abc import Callable
from dataclasses import replace

from imgui_bundle import imgui

from viewer.app.snippets import as_flags, as_python
from viewer.app.state import ViewerState
from viewer.ui.panels import widgets as ui
from viewer.ui.panels.sliders import slider
from viewer.world.look import Look


def draw_effects(state: ViewerState) -> None:
    settings = state.settings
    robots, props = settings.scenery and state.crowd is not None, settings.scenery and bool(state.world.props)
    imgui.separator()
    switches = (
        (True, "Ground and sky", "scenery", "Without them, robots stand on black."),
        (settings.scenery, "Haze", "haze", "Fade the distance into the sky."),
        (robots, "Shadow map", "shadow_map", "The sun's shadows of robots. Slow on a software renderer."),
        (robots, "Contact shadows", "contact_shadows", "A soft patch under each robot."),
        (props, "Prop shadows", "prop_shadows", "The sun's shadows of props."),
        (True, "Highlights", "highlights", "Reflections of the sun and the sky. Without them, metal is matt."),
        (True, "Material maps", "maps", "Normal, metal, roughness, occlusion and glow. Slow on a software renderer."),
        (True, "Tone mapping", "tone_mapping", "Roll bright colours off toward white instead of clipping them."),
    )
    for index, (_, name, attribute, hint) in enumerate(switch for switch in switches if switch[0]):
        ui.checkbox(name, settings, attribute, hint)
        if index % 2 == 0:
            imgui.same_line(ui.em(10.5))
    if imgui.checkbox("Multisampling", settings.samples > 1)[0]:
        settings.samples = 1 if settings.samples > 1 else 4
    ui.tip("Four samples a pixel, for smooth edges. Slow on a software renderer.")


class LookPanel:
    """`copy` puts text on the clipboard."""

    def __init__(self, copy: Callable[[str], None]) -> None:
        self._copy = copy
        self.azimuth = self.elevation = 0.0

    def draw(self, state: ViewerState) -> None:
        self._camera(state)
        self._look(state)
        ui.label("Copy as")
        for name, text_of, hint, width in (
            ("Python", as_python, "For viewer.show, record and Offscreen.", ui.share_of_line(2)),
            ("Flags", as_flags, "For robot-crowd and robot-crowd render.", -1),
        ):
            if ui.button(name, f"Copy the camera and the look. {hint}", width):
                self._copy(text := text_of(state.navigator.camera, state.look))
                state.tell(f"Copied to the clipboard:\n{text}")
            imgui.same_line()
        imgui.new_line()

    def _camera(self, state: ViewerState) -> None:
        camera = state.navigator.camera
        for name, point in (("Eye", camera.eye), ("Target", camera.target)):
            ui.pair(name, "   ".join(f"{value:z.2f}" for value in point))
            ui.tip("X, Y and Z in metres.")
        slider("Lens", state.navigator, "fov", (5.0, 120.0), "%.0f\u00b0 field of view", "From top to bottom.")

    def _look(self, state: ViewerState) -> None:
        look = state.look
        self.azimuth, self.elevation = math.remainder(look.sun[0], 360), look.sun[1]
        hint = "Where the sun stands: toward +Z at 0, and toward +X at 90."
        turned = slider("Sun", self, "azimuth", (-180.0, 180.0), "%.0f\u00b0 azimuth", hint)
        raised = slider("Sun height", self, "elevation", (0.0, 90.0), "%.0f\u00b0 elevation", "Above the horizon.")
        if turned or raised:
            look = replace(look, sun=(self.azimuth, self.elevation))
        sky = ui.color("Sky", look.sky, "The colour overhead, which also lights the shade.")
        imgui.same_line()
        ground, grid = ui.color("Ground", look.ground, "The colour of the ground in the sun."), look.grid
        imgui.same_line()
        if state.settings.scenery:
            grid = imgui.checkbox("Grid", grid)[1]
            ui.tip("Lines every 1, 10 and 100 metres.")
            imgui.same_line()
        reset = ui.button("Reset", "Go back to the default sun, sky, ground and grid.", -1)
        state.look = Look() if reset else Look(sun=look.sun, sky=sky, ground=ground, grid=grid)
