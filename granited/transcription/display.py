"""The progress bar, and output that does not collide with it."""

import sys
from collections.abc import Iterable
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from granited.audio.files import AudioFile
from granited.cli.terminal import print_error, printable


class Display(Progress):
    """The bar is drawn on standard error, and only if that is a terminal."""

    def __init__(self) -> None:
        super().__init__(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeRemainingColumn(),
            console=Console(stderr=True, soft_wrap=True),
            transient=True,
            redirect_stdout=False,
            disable=not sys.stderr.isatty(),
        )
        self._file: AudioFile | None = None
        self._phase = ""
        self._task = self.add_task("Starting", total=None)

    def show_preparation(self, phase: str, detail: str) -> None:
        self.update(self._task, description=f"{phase.capitalize()} {detail}")
        if self.disable and phase != self._phase:
            print_error(f"{phase} the model")
        self._phase = phase

    def show(self, file: AudioFile, seconds: float) -> None:
        if file is not self._file:
            self._file = file
            self.remove_task(self._task)
            self._task = self.add_task("", total=file.seconds)
        position = f"{seconds // 60:.0f}:{int(seconds % 60):02}"
        about = f"{printable(Path(file.name).name[:30])} {position}"
        self.update(self._task, description=about, completed=seconds)

    def write(self, pieces: Iterable[str]) -> None:
        """To a pipe or a file as it comes, and to a terminal a line at a time, above the bar."""
        if not sys.stdout.isatty():
            sys.stdout.buffer.writelines(piece.encode() for piece in pieces)
            sys.stdout.flush()
            return
        line = ""
        for piece in pieces:
            line += printable(piece)
            if line.endswith("\n"):
                if self.disable:
                    print(line, end="")
                else:
                    self.console.out(line, end="", highlight=False)
                line = ""
