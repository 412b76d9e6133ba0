"""The panels' controls. Each edits an attribute in place, has a tooltip, and shows text from files as plain text."""

from collections.abc import Sequence

from imgui_bundle import imgui

from robots.formats.errors import printable

_LABEL_WIDTH = 5.0


def em(count: float) -> float:
    """A length in font heights, which follow the display's scale."""
    return count * imgui.get_font_size()


def tip(text: str) -> None:
    """A tooltip for the last item."""
    if text and imgui.begin_item_tooltip():
        imgui.push_text_wrap_pos(em(22))
        imgui.text_unformatted(text)
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()


def text(value: str, color: Sequence[float] | None = None) -> None:
    imgui.push_style_color(
        imgui.Col_.text, imgui.ImVec4(*color) if color else imgui.get_style_color_vec4(imgui.Col_.text)
    )
    imgui.push_text_wrap_pos(0)
    imgui.text_unformatted("\n".join(printable(line) for line in value.splitlines()))
    imgui.pop_text_wrap_pos()
    imgui.pop_style_color()


def note(value: str) -> None:
    text(value, tuple(imgui.get_style_color_vec4(imgui.Col_.text_disabled)))


def one_line(value: str) -> None:
    """Text that is cut to fit the rest of the line. Its tooltip then has more."""
    value = printable(value)
    shown = _shortened(value, imgui.get_content_region_avail().x - em(0.35))
    imgui.text_unformatted(shown)
    tip("" if shown == value else value[:500])


def label(name: str) -> None:
    """A name on the left; the next item fills the rest of the line."""
    imgui.align_text_to_frame_padding()
    imgui.text_unformatted(name)
    imgui.same_line(em(_LABEL_WIDTH) + imgui.get_style().window_padding.x)
    imgui.set_next_item_width(-1)


def share_of_line(count: int) -> float:
    """The width of each of `count` items that fill the rest of the line."""
    return (imgui.get_content_region_avail().x - (count - 1) * imgui.get_style().item_spacing.x) / count


def button(name: str, hint: str = "", width: float = 0, *, lit: bool = False, key: str = "") -> bool:
    """A button whose caption may hold anything: in an ImGui label, `##` would hide the rest."""
    name, style = printable(name), imgui.get_style()
    color = imgui.Col_.button_active if lit else imgui.Col_.button
    imgui.push_style_color(imgui.Col_.button, imgui.get_style_color_vec4(color))
    imgui.push_id(name.encode().hex())
    if width > 0:
        name = _shortened(name, width - 2 * style.frame_padding.x - em(0.8) * bool(key))
    size = imgui.calc_text_size(name)
    clicked = imgui.button("", (width or size.x + 2 * style.frame_padding.x, 0))
    imgui.pop_id()
    imgui.pop_style_color()
    low, high, canvas = imgui.get_item_rect_min(), imgui.get_item_rect_max(), imgui.get_window_draw_list()
    left, top = low.x + style.frame_padding.x, low.y + style.frame_padding.y
    canvas.push_clip_rect(low, (high.x - style.frame_padding.x / 2, high.y), True)
    if key:
        canvas.add_text((left, top), imgui.get_color_u32(imgui.Col_.text_disabled), key)
        left += em(0.8)
    canvas.add_text((max(left, (low.x + high.x - size.x) // 2), top), imgui.get_color_u32(imgui.Col_.text), name)
    canvas.pop_clip_rect()
    tip(hint)
    return clicked


def _shortened(name: str, room: float) -> str:
    """Long clip names tend to differ at the end, so the start is what goes."""
    shown, kept = name, min(len(name), 40)
    while kept > 1 and imgui.calc_text_size(shown).x > room + em(0.35):
        kept -= 1
        shown = "\u2026" + name[-kept:]
    return shown


def choice(name: str, current: str, options: Sequence[str], hint: str) -> str | None:
    """A row of buttons with one lit. Returns the one that was clicked."""
    label(name)
    imgui.push_id(name)
    width, clicked = share_of_line(len(options)), None
    for index, option in enumerate(options):
        if index:
            imgui.same_line()
        if button(option, hint, width, lit=option == current):
            clicked = option
    imgui.pop_id()
    return clicked


def dropdown(name: str, current: str, options: Sequence[str], hint: str) -> str | None:
    label(name)
    chosen, corner, padding = None, imgui.get_cursor_screen_pos(), imgui.get_style().frame_padding
    room, canvas = imgui.get_content_region_avail().x - imgui.get_frame_height(), imgui.get_window_draw_list()
    if imgui.begin_combo(f"##{name}", ""):
        for index, option in enumerate(options):
            if selectable(index, option, option == current):
                chosen = option
        imgui.end_combo()
    tip(hint)
    canvas.push_clip_rect(corner, (corner.x + room, corner.y + imgui.get_frame_height()), True)
    color = imgui.get_color_u32(imgui.Col_.text)
    canvas.add_text((corner.x + padding.x, corner.y + padding.y), color, printable(current))
    canvas.pop_clip_rect()
    return chosen if chosen != current else None


def selectable(index: int, caption: str, selected: bool, indent: float = 0) -> bool:
    """A row of a list, whose caption may hold anything."""
    left = imgui.get_cursor_pos_x()
    clicked = imgui.selectable(f"##{index}", selected)[0]
    imgui.same_line(left + 1 + indent)
    imgui.text_unformatted(printable(caption))
    return clicked


def checkbox(name: str, owner: object, attribute: str, hint: str) -> None:
    changed, value = imgui.checkbox(name, getattr(owner, attribute))
    tip(hint)
    if changed:
        setattr(owner, attribute, value)


def slider(
    name: str, owner: object, attribute: str, bounds: tuple[float, float], pattern: str, hint: str, *, log: bool = False
) -> bool:
    """Whole numbers if the bounds are. Ctrl-click types a value."""
    label(name)
    flags = imgui.SliderFlags_.always_clamp | (imgui.SliderFlags_.logarithmic if log else 0)
    (low, high), current = bounds, getattr(owner, attribute)
    value: float
    if isinstance(low, int) and isinstance(high, int):
        changed, value = imgui.slider_int(f"##{name}", round(current), low, high, pattern, flags)
    else:
        changed, value = imgui.slider_float(f"##{name}", current, low, high, pattern, flags)
    tip(hint)
    if changed:
        setattr(owner, attribute, value)
    return changed


def color(name: str, current: Sequence[float], hint: str) -> list[float]:
    """A swatch that opens a colour picker. Returns the colour, changed or not."""
    changed, value = imgui.color_edit3(name, list(current), imgui.ColorEditFlags_.no_inputs)
    tip(hint)
    return [min(max(channel, 0.0), 1.0) for channel in value] if changed else list(current)


def bar(share: float, caption: str) -> None:
    imgui.progress_bar(share, (-1, 0), "")
    low, padding = imgui.get_item_rect_min(), imgui.get_style().frame_padding
    color = imgui.get_color_u32(imgui.Col_.text)
    imgui.get_window_draw_list().add_text((low.x + padding.x, low.y + padding.y), color, printable(caption))


def legend(color: Sequence[float], name: str, value: str) -> None:
    corner, side = imgui.get_cursor_screen_pos(), em(0.85)
    swatch = imgui.get_color_u32(imgui.ImVec4(color[0], color[1], color[2], 1))
    imgui.get_window_draw_list().add_rect_filled(corner, (corner.x + side, corner.y + side), swatch, em(0.2))
    imgui.dummy((side, side))
    imgui.same_line()
    pair(name, value)


def pair(name: str, value: str) -> None:
    """A name, and a value at the right edge."""
    room = imgui.get_content_region_avail().x - imgui.calc_text_size(value).x
    imgui.text_unformatted(_shortened(printable(name), room - em(0.8)))
    imgui.same_line()
    room = imgui.get_content_region_avail().x - imgui.calc_text_size(value).x
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + max(room, 0))
    imgui.text_unformatted(value)
