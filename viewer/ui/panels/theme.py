"""The panels' font, colours and spacing."""

from importlib.resources import files

from imgui_bundle import imgui

ACCENT = (0.30, 0.62, 1.0, 1.0)
SELECTION = (1.0, 0.78, 0.24, 1.0)
ERROR = (1.0, 0.48, 0.42, 1.0)
FONT_SIZE = 15.0
_COLORS = {
    "window_bg": (0.085, 0.095, 0.12, 0.95),
    "popup_bg": (0.11, 0.125, 0.155, 0.98),
    "text": (0.92, 0.93, 0.95, 1),
    "text_disabled": (0.60, 0.64, 0.70, 1),
    "frame_bg title_bg title_bg_collapsed": (0.16, 0.18, 0.225, 1),
    "header title_bg_active": (0.17, 0.20, 0.26, 1),
    "button frame_bg_hovered separator": (0.22, 0.26, 0.335, 1),
    "button_hovered header_hovered frame_bg_active": (0.27, 0.35, 0.48, 1),
    "button_active header_active plot_histogram": (0.20, 0.45, 0.80, 1),
    "slider_grab": (0.22, 0.50, 0.92, 0.6),  # faint enough to read a value through
    "check_mark slider_grab_active plot_lines": ACCENT,
    "scrollbar_bg": (0, 0, 0, 0),
}


def load_font() -> None:
    font = files("imgui_bundle") / "assets" / "fonts" / "Roboto" / "Roboto-Regular.ttf"
    if font.is_file():
        imgui.get_io().fonts.add_font_from_file_ttf(str(font), FONT_SIZE)


def apply_theme(scale: float) -> None:
    """`scale` is the display's pixels to a point."""
    style = imgui.get_style()
    for names, color in _COLORS.items():
        for name in names.split():
            style.set_color_(getattr(imgui.Col_, name), imgui.ImVec4(*color))
    style.font_scale_dpi = scale
    style.window_border_size = 0
    style.window_rounding = style.popup_rounding = 6 * scale
    style.frame_rounding = style.grab_rounding = 4 * scale
    style.scrollbar_size = style.grab_min_size = style.indent_spacing = 10 * scale
    style.window_padding = imgui.ImVec2(10 * scale, 8 * scale)
    style.frame_padding = imgui.ImVec2(6 * scale, 3 * scale)
    style.item_spacing = imgui.ImVec2(6 * scale, 3 * scale)
    style.item_inner_spacing = imgui.ImVec2(5 * scale, 4 * scale)
