"""The panels' colours and spacing."""

from imgui_bundle import imgui

ACCENT = (0.30, 0.62, 1.0, 1.0)
SELECTION = (1.0, 0.78, 0.24, 1.0)
ERROR = (1.0, 0.48, 0.42, 1.0)
LIT, LIT_HOVERED = (0.20, 0.45, 0.80, 1.0), (0.26, 0.53, 0.92, 1.0)  # of a button or a row that is switched on
SLIDER_FILL = (0.19, 0.36, 0.62, 1.0)
_COLORS = {
    "window_bg": (0.085, 0.095, 0.12, 0.95),
    "popup_bg": (0.11, 0.125, 0.155, 0.98),
    "text": (0.92, 0.93, 0.95, 1),
    "text_disabled": (0.60, 0.64, 0.70, 1),
    "frame_bg title_bg title_bg_collapsed": (0.16, 0.18, 0.225, 1),
    "header title_bg_active": (0.17, 0.20, 0.26, 1),
    "button frame_bg_hovered separator": (0.22, 0.26, 0.335, 1),
    "button_hovered header_hovered frame_bg_active": (0.27, 0.35, 0.48, 1),
    "button_active header_active plot_histogram": LIT,
    "modal_window_dim_bg": (0, 0, 0, 0.45),
    "check_mark slider_grab slider_grab_active plot_lines": ACCENT,
    "scrollbar_bg": (0, 0, 0, 0),
}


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
