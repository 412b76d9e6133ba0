"""What the window says until its panels appear. On a first run that takes a while, since Numba is compiling."""

from imgui_bundle import imgui

from viewer.ui.panels import widgets as ui

_TEXT = "Starting\u2026\nThe first run on a machine compiles some code, which can take half a minute."


def draw(over_picture: bool) -> None:
    """It is no ImGui window, because a new one stays hidden for a frame while ImGui measures it."""
    canvas, size, padding = imgui.get_foreground_draw_list(), imgui.get_io().display_size, imgui.ImVec2(*[ui.em(1)] * 2)
    wrap = max(size.x - 2 * padding.x, 1)
    extent = imgui.calc_text_size(_TEXT, wrap_width=wrap)
    corner = imgui.ImVec2((size.x - extent.x) // 2, (size.y - extent.y) // 2)
    if not over_picture:
        canvas.add_rect_filled((0, 0), size, imgui.get_color_u32(imgui.Col_.frame_bg))
    fill, ink = imgui.get_color_u32(imgui.Col_.window_bg), imgui.get_color_u32(imgui.Col_.text)
    canvas.add_rect_filled(corner - padding, corner + extent + padding, fill, imgui.get_style().window_rounding)
    canvas.add_text(imgui.get_font(), ui.em(1), corner, ink, _TEXT, wrap_width=wrap)
