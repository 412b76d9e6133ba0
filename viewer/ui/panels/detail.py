"""Quality, and the robots at each level of detail."""

from imgui_bundle import imgui

from viewer.ui.panels import widgets as ui
from viewer.ui.stage import Stage


def draw(stage: Stage) -> None:
    settings, stats = stage.settings, stage.renderer.stats
    full = settings.quality == "full"
    imgui.begin_disabled(full)
    ui.slider("Quality", settings, "detail", (0.25, 4.0), "%.2f", "Higher keeps finer meshes farther away.", log=True)
    imgui.end_disabled()
    if imgui.checkbox("Full detail", full)[0]:
        settings.quality = "auto" if full else "full"
    ui.tip("Draw every visible robot with every triangle.")
    imgui.same_line()
    ui.checkbox("Colour by level", settings, "show_levels", "Show which robots are drawn which way.")
    for level in stats.levels:
        ui.legend(level.color, level.name, f"{level.robots:,}")
    if stats.impostor_bytes:
        baking = f", {stats.pages_to_bake} poses to bake" if stats.pages_to_bake else ""
        ui.note(f"Impostors take {stats.impostor_bytes / 2**20:.0f} MB{baking}")
