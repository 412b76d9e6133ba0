"""The panels' controls. Each edits an attribute in place, has a tooltip, and shows text from files as plain text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from imgui_bundle import imgui

from viewer.ui.panels.fonts import labels, legible
from viewer.ui.panels.theme import LIT, LIT_HOVERED

_LABEL_WIDTH = 5.0


def em(count: float) -> float:
    """A length in font heights, which follow the display's scale."""
    return count * imgui.get_font_size()


def tip(text: str) -> None:
    """A tooltip for the last item."""
    if text and imgui.begin_item_tooltip():
        imgui.push_text_wrap_pos(em(22))
        imgui.text_unformatted(legible(text[:500]))
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()


def text(value: str, color: Sequence[float] | None = None) -> None:
    imgui.push_style_color(
        imgui.Col_.text, imgui.ImVec4(*color) if color else imgui.get_style_color_vec4(imgui.Col_.text)
    )
    imgui.push_text_wrap_pos(0)
    imgui.text_unformatted("\n".join(legible(line) for line in value.splitlines()))
    imgui.pop_text_wrap_pos()
    imgui.pop_style_color()


def note(value: str) -> None:
    text(value, tuple(imgui.get_style_color_vec4(imgui.Col_.text_disabled)))


def one_line(value: str, shown: str | None = None) -> None:
    """Text that is cut to fit the rest of the line, unless its label is given. Its tooltip then has the whole."""
    shown = labels([value], imgui.get_content_region_avail().x)[0] if shown is None else shown
    imgui.text_unformatted(shown)
    tip("" if shown == value else value)


def label(name: str) -> None:
    """A name on the left; the next item fills the rest of the line."""
    imgui.align_text_to_frame_padding()
    imgui.text_unformatted(name)
    imgui.same_line(em(_LABEL_WIDTH) + imgui.get_style().window_padding.x)
    imgui.set_next_item_width(-1)


def share_of_line(count: int) -> float:
    """The width of each of `count` items that fill the rest of the line."""
    return (imgui.get_content_region_avail().x - (count - 1) * imgui.get_style().item_spacing.x) / count


def caption_room(width: float, keyed: bool = False) -> float:
    """How wide the caption of a button may be."""
    return width - 1.5 * imgui.get_style().frame_padding.x - em(0.8) * keyed


def button(name: str, hint: str = "", width: float = 0, *, lit: bool = False, key: str = "", shown: str = "") -> bool:
    """A button whose caption may hold anything: in an ImGui label, `##` would hide the rest.

    `shown` is the caption, where that is a shortened name.
    """
    style = imgui.get_style()
    imgui.push_id(ascii(name).encode().hex())
    name = shown or legible(name)
    size = imgui.calc_text_size(name)
    colors = _push_lit(lit, imgui.Col_.button, imgui.Col_.button_hovered)
    clicked = imgui.button("", (width or size.x + 2 * style.frame_padding.x, 0))
    imgui.pop_style_color(colors)
    imgui.pop_id()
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


def _push_lit(lit: bool, plain: imgui.Col_, hovered: imgui.Col_) -> int:
    """What is switched on stays blue under the pointer. Returns how many colours to pop."""
    if lit:
        imgui.push_style_color(plain, imgui.ImVec4(*LIT))
        imgui.push_style_color(hovered, imgui.ImVec4(*LIT_HOVERED))
    return 2 * lit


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


@contextmanager
def menu(name: str, caption: str, hint: str, spare: float = 0) -> Iterator[bool]:
    """A box that opens a list, and whether it is open. `spare` font heights are left free on its right."""
    label(name)
    imgui.set_next_item_width(-max(em(spare), 1))
    corner, padding = imgui.get_cursor_screen_pos(), imgui.get_style().frame_padding
    room, canvas = imgui.calc_item_width() - imgui.get_frame_height(), imgui.get_window_draw_list()
    yield (is_open := imgui.begin_combo(f"##{name}", "", imgui.ComboFlags_.height_large))
    if is_open:
        imgui.end_combo()
    tip(hint)
    color, shown = imgui.get_color_u32(imgui.Col_.text), labels([caption], room - padding.x)[0]
    canvas.add_text((corner.x + padding.x, corner.y + padding.y), color, shown)


def dropdown(name: str, current: str, options: Sequence[str], hint: str, spare: float = 0) -> str | None:
    """A menu of options. Returns the one that was chosen, if it is another."""
    chosen = None
    with menu(name, current, hint, spare) as is_open:
        for index, option in enumerate(options if is_open else ()):
            if selectable(index, option, option == current):
                chosen = option
    return chosen if chosen != current else None


def selectable(index: int, caption: str, selected: bool, indent: float = 0, keeps_popup: bool = False) -> bool:
    """A row of a list, whose caption may hold anything."""
    left, flags = imgui.get_cursor_pos_x(), imgui.SelectableFlags_.no_auto_close_popups if keeps_popup else 0
    colors = _push_lit(selected, imgui.Col_.header, imgui.Col_.header_hovered)
    clicked = imgui.selectable(f"##{index}", selected, flags)[0]
    imgui.pop_style_color(colors)
    imgui.same_line(left + 1 + indent)
    imgui.text_unformatted(legible(caption))
    return clicked


def filter_box(key: str, placeholder: str, typed: str, hint: str) -> str:
    imgui.set_next_item_width(-1)
    typed = imgui.input_text_with_hint(f"##{key}", placeholder, typed)[1]
    tip(hint)
    legible(typed)  # asks for the glyphs that it needs
    return typed


def checkbox(name: str, owner: object, attribute: str, hint: str) -> None:
    changed, value = imgui.checkbox(name, getattr(owner, attribute))
    tip(hint)
    if changed:
        setattr(owner, attribute, value)


def color(name: str, current: Sequence[float], hint: str) -> list[float]:
    """A swatch that opens a colour picker. Returns the colour, changed or not."""
    flags = imgui.ColorEditFlags_.no_inputs | imgui.ColorEditFlags_.uint8  # a field of floats would take NaN
    changed, value = imgui.color_edit3(name, list(current), flags)
    tip(hint)
    return [min(max(channel, 0.0), 1.0) for channel in value] if changed else list(current)


def bar(share: float, caption: str) -> None:
    imgui.progress_bar(share, (-1, 0), "")
    low, padding = imgui.get_item_rect_min(), imgui.get_style().frame_padding
    color = imgui.get_color_u32(imgui.Col_.text)
    imgui.get_window_draw_list().add_text((low.x + padding.x, low.y + padding.y), color, legible(caption))


def swatch(color: Sequence[float]) -> None:
    corner, side = imgui.get_cursor_screen_pos(), em(0.85)
    fill = imgui.get_color_u32(imgui.ImVec4(color[0], color[1], color[2], 1))
    imgui.get_window_draw_list().add_rect_filled(corner, (corner.x + side, corner.y + side), fill, em(0.2))
    imgui.dummy((side, side))
    imgui.same_line()


def legend(color: Sequence[float], name: str, value: str) -> None:
    swatch(color)
    pair(name, value)


def pair(name: str, value: str) -> None:
    """A name, and a value at the right edge."""
    room = imgui.get_content_region_avail().x - imgui.calc_text_size(value).x
    name = legible(name)
    imgui.text_unformatted(name if imgui.calc_text_size(name).x < room else labels([name], room - em(0.5))[0])
    imgui.same_line()
    room = imgui.get_content_region_avail().x - imgui.calc_text_size(value).x
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + max(room, 0))
    imgui.text_unformatted(value)
