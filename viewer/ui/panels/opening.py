"""The Open dialog. It is drawn by ImGui, since a native one needs zenity or kdialog on Linux."""

from pathlib import Path

from imgui_bundle import imgui

from robots.formats.kit import HIERARCHY
from robots.formats.loading import robot_file
from viewer.app.browser import SUFFIXES, Browser, Entry
from viewer.app.scene_editor import SceneEditor
from viewer.ui.panels import widgets as ui
from viewer.ui.panels.fonts import labels, legible
from viewer.ui.panels.theme import ERROR

_TITLE = "Open a character, clips, tracks or rollouts"
_FLAGS = imgui.WindowFlags_.no_move | imgui.WindowFlags_.no_resize | imgui.WindowFlags_.no_nav


class OpenDialog:
    def __init__(self, editor: SceneEditor) -> None:
        self._editor, self._browser = editor, Browser()
        self._typed, self._wanted = "", False
        self.retarget = False

    def show(self) -> None:
        self._typed, self._wanted, self.retarget = "", True, False
        self._browser.enter(self._browser.folder)

    def draw(self) -> None:
        if self._wanted:
            self._wanted = False
            imgui.open_popup(_TITLE)
        size = imgui.get_io().display_size
        imgui.set_next_window_pos((size.x / 2, size.y / 2), imgui.Cond_.always, (0.5, 0.5))
        imgui.set_next_window_size((min(ui.em(34), size.x), min(ui.em(28), size.y)))
        if not imgui.begin_popup_modal(_TITLE, None, _FLAGS)[0]:
            return
        paths = self._path_row() + self._list()
        paths += self._retargeting_row()
        imgui.begin_disabled(not self._browser.chosen)
        hint = f"Reads {', '.join(SUFFIXES)} and a kit's {HIERARCHY}. Ctrl-click chooses several files."
        if ui.button("Open", hint, ui.share_of_line(2), lit=True):
            paths = self._browser.paths
        imgui.end_disabled()
        imgui.same_line()
        if ui.button("Cancel", "Open nothing (Esc).", -1) or imgui.is_key_pressed(imgui.Key.escape) or paths:
            imgui.close_current_popup()
        if paths:
            self._editor.open_files(paths, as_clips=self.retarget)
        imgui.end_popup()

    def _retargeting_row(self) -> list[Path]:
        hint = "Add the bundled robot's idle, walk, run and other clips to the present character."
        borrows = ui.button("Borrow the robot's clips", hint, ui.share_of_line(2))
        imgui.same_line()
        ui.checkbox("Retarget", self, "retarget", "Keep the present character, and fit the chosen files' clips to it.")
        self.retarget |= borrows
        return [robot_file()] * borrows

    def _path_row(self) -> list[Path]:
        browser = self._browser
        if ui.button("Up", "To the folder above."):
            browser.enter(browser.folder.parent)
        imgui.same_line()
        ui.one_line(str(browser.folder))
        imgui.set_next_item_width(-1)
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        hint, flags = "Type a file or a folder, and press Enter", imgui.InputTextFlags_.enter_returns_true
        entered, self._typed = imgui.input_text_with_hint("##path", hint, self._typed, flags)
        legible(self._typed)  # asks for the glyphs that it needs
        paths = []
        if entered:
            paths = browser.go_to(self._typed) if self._typed else browser.paths
            self._typed = self._typed if browser.error else ""
        if browser.error:
            ui.text(browser.error, ERROR)
        return paths

    def _list(self) -> list[Path]:
        entries, paths = self._browser.entries, []
        # Each folder gets a list of its own, so that it starts scrolled to the top.
        imgui.begin_child(str(hash(self._browser.folder)), (0, -2 * imgui.get_frame_height_with_spacing()))
        if not entries:
            ui.note(f"There are no folders here, and no {', '.join(SUFFIXES)} files.")
        captions = labels([entry.name + "/" * entry.is_folder for entry in entries], imgui.get_content_region_avail().x)
        clipper = imgui.ListClipper()
        clipper.begin(len(entries))
        while clipper.step():
            for row in range(clipper.display_start, clipper.display_end):
                paths += self._row(row, entries[row], captions[row])
        imgui.end_child()
        return paths

    def _row(self, row: int, entry: Entry, caption: str) -> list[Path]:
        browser, io = self._browser, imgui.get_io()
        if ui.selectable(row, caption, entry.name in browser.chosen, keeps_popup=True):
            is_second_click = io.mouse_clicked_last_count[0] == 2
            # A click enters a folder. Whoever double-clicks it does not mean the row that then lies under the pointer.
            if entry.is_folder and not is_second_click:
                browser.enter(browser.folder / entry.name)
            elif not is_second_click:
                browser.choose(entry.name, io.key_ctrl)
            elif entry.name in browser.chosen:
                return browser.paths
        return []
