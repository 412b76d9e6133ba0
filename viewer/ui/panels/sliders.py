"""Sliders that are filled up to their value, since ImGui's handle would lie over the number."""

import math

from imgui_bundle import imgui

from viewer.ui.panels.theme import SLIDER_FILL
from viewer.ui.panels.widgets import label, tip

_SLIDER_COLORS = {
    **dict.fromkeys((imgui.Col_.frame_bg, imgui.Col_.slider_grab, imgui.Col_.slider_grab_active), (0, 0, 0, 0)),
    imgui.Col_.frame_bg_hovered: (0.7, 0.8, 1, 0.1),
    imgui.Col_.frame_bg_active: (0.7, 0.8, 1, 0.16),
}


def slider(
    name: str, owner: object, attribute: str, bounds: tuple[float, float], pattern: str, hint: str, *, log: bool = False
) -> bool:
    label(name)
    value = bare_slider(name, getattr(owner, attribute), bounds, pattern, hint, log=log)
    if value is not None:
        setattr(owner, attribute, value)
    return value is not None


def bare_slider(
    key: str, current: float, bounds: tuple[float, float], pattern: str, hint: str, *, log: bool = False
) -> float | None:
    """Returns the new value, if there is one: a whole number if the bounds are. Ctrl-click types it."""
    flags = imgui.SliderFlags_.always_clamp | (imgui.SliderFlags_.logarithmic if log else 0)
    flags |= 0 if pattern else imgui.SliderFlags_.no_input
    (low, high), canvas = bounds, imgui.get_window_draw_list()
    canvas.channels_split(2)  # the fill goes under the number, but is known only afterwards
    canvas.channels_set_current(1)
    for part, shade in _SLIDER_COLORS.items():
        imgui.push_style_color(part, imgui.ImVec4(*shade))
    imgui.push_style_var(imgui.StyleVar_.grab_min_size, 1)
    value: float
    if isinstance(low, int) and isinstance(high, int):
        changed, value = imgui.slider_int(f"##{key}", round(min(current, high)), low, high, pattern, flags)
    else:
        changed, value = imgui.slider_float(f"##{key}", current, low, high, pattern, flags)
    imgui.pop_style_var()
    imgui.pop_style_color(len(_SLIDER_COLORS))
    if math.isnan(value):  # ImGui's clamp lets it through
        changed, value = False, current
    canvas.channels_set_current(0)
    if imgui.is_item_active() and imgui.get_io().want_text_input:
        _fill(0)
    else:
        _fill(math.log(max(value, low) / low, high / low) if log else (value - low) / (high - low or 1))
    canvas.channels_merge()
    tip(hint)
    return value if changed else None


def gauge(share: float, hint: str) -> None:
    """It looks like a slider, and takes no input."""
    imgui.dummy((imgui.get_content_region_avail().x - 1, imgui.get_frame_height()))
    _fill(share)
    tip(hint)


def _fill(share: float) -> None:
    low, high, canvas = imgui.get_item_rect_min(), imgui.get_item_rect_max(), imgui.get_window_draw_list()
    rounding = imgui.get_style().frame_rounding
    canvas.add_rect_filled(low, high, imgui.get_color_u32(imgui.Col_.frame_bg), rounding)
    canvas.push_clip_rect(low, (low.x + max(share, 0) * (high.x - low.x), high.y), True)
    canvas.add_rect_filled(low, high, imgui.get_color_u32(imgui.ImVec4(*SLIDER_FILL)), rounding)
    canvas.pop_clip_rect()
