"""A switch for each effect."""

from imgui_bundle import imgui

from viewer.ui.panels import widgets as ui
from viewer.ui.stage import Stage

_SWITCHES = (
    ("Ground and sky", "scenery", "Without them, robots stand on black."),
    ("Grid", "grid", "Lines every 1, 10 and 100 metres."),
    ("Shadow map", "shadow_map", "The sun's true shadows near the camera. Slow on a software renderer."),
    ("Contact shadows", "contact_shadows", "A soft patch under each robot."),
    ("Haze", "haze", "Fade the distance into the sky."),
    ("Highlights", "highlights", "Specular reflections of the sun and the sky."),
    ("Tone mapping", "tone_mapping", "Roll bright colours off toward white instead of clipping them."),
)


def draw(stage: Stage) -> None:
    settings = stage.settings
    for index, (name, attribute, hint) in enumerate(_SWITCHES):
        ui.checkbox(name, settings, attribute, hint)
        if index % 2 == 0:
            imgui.same_line(ui.em(10.5))
    if imgui.checkbox("Multisampling", settings.samples > 1)[0]:
        settings.samples = 1 if settings.samples > 1 else 4
    ui.tip("Four samples a pixel, for smooth edges. Slow on a software renderer.")
