"""Capture: screenshots and recordings of the window's picture, without the panels."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from robots.geometry.arrays import Image
from viewer.output.files import OutputError, new_file
from viewer.output.frames import Write, can_write_mp4, frame_writer, gif_has_room, save_png

FPS = 30


class Capture:
    """Files go to the working folder, under names that are not in use."""

    def __init__(self, tell: Callable[[str, bool], None]) -> None:
        self.frames = 0  # in the recording under way
        self.recording = False
        self._tell = tell
        self._screenshot_wanted = False
        self._open = ExitStack()
        self._video: tuple[Path, tuple[int, int], Write] | None = None

    def take_screenshot(self) -> None:
        self._screenshot_wanted = True

    def toggle_recording(self) -> None:
        if self.recording:
            self.finish()
        else:
            self.recording, self.frames = True, 0

    @property
    def wants_picture(self) -> bool:
        return self.recording or self._screenshot_wanted

    def save(self, picture: Image) -> None:
        """Call it with the frame just drawn, whenever `wants_picture`."""
        try:
            if self._screenshot_wanted:
                self._screenshot_wanted = False
                with new_file(Path(), "screenshot", ".png") as path:
                    save_png(picture, path)
                self._tell(f"Saved {path.resolve()}", False)
        except OutputError as error:
            self._tell(str(error), True)
        if self.recording:
            try:
                self._add_frame(picture)
            except OutputError as error:
                self.finish(error)

    def finish(self, error: OutputError | None = None, reason: str = "") -> None:
        """End the recording, and keep it unless there is an error."""
        video, self._video, self.recording = self._video, None, False
        try:
            with self._open:
                if error:
                    raise error
        except OutputError as failure:
            self._tell(str(failure), True)
        else:
            if video:
                self._tell(f"{reason}Saved {video[0].resolve()}", False)

    def _add_frame(self, picture: Image) -> None:
        width, height = size = (picture.shape[1] // 2 * 2, picture.shape[0] // 2 * 2)
        if self._video is None:
            if not width or not height:
                raise OutputError("The window is too small to record.")
            path = self._open.enter_context(new_file(Path(), "recording", ".mp4" if can_write_mp4() else ".gif"))
            self._video = path, size, self._open.enter_context(frame_writer(path, size, FPS, range(1)))
        path, first_size, write = self._video
        if size != first_size:
            self.finish(reason="The window changed size, which ends a recording. ")
        elif path.suffix == ".gif" and not gif_has_room(width * height * (self.frames + 1)):
            self.finish(reason="The GIF is full; the video extra records MP4 of any length. ")
        else:
            write(picture[:height, :width])
            self.frames += 1
