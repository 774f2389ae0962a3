"""What every backend drives: one switch that is down or up, however the desktop reports it."""

from collections.abc import Callable
from dataclasses import dataclass

from granited.errors import GranitedError
from granited.hotkeys.chord import Chord


class HotkeyError(GranitedError):
    """The key cannot be heard, and `remedy` says what would mend that."""

    def __init__(self, problem: str, remedy: str) -> None:
        super().__init__(problem)
        self.remedy = remedy


class MissingExtraError(HotkeyError):
    def __init__(self, need: str) -> None:
        install = "pipx install --force --python python3.14 '.[hotkeys]'"
        remedy = f"in granited's source folder: {install}"
        super().__init__(f"{need} needs the `hotkeys` extra", remedy)


@dataclass
class Switch:
    """Its methods belong to the event loop."""

    chord: Chord
    cancel_chord: Chord | None
    on_press: Callable[[], object]
    on_release: Callable[[], object]
    on_cancel: Callable[[], object]
    on_status: Callable[[str | HotkeyError], None]
    on_listening: Callable[[], None] | None = None
    """Set by a backend that must know when `listening` changes."""
    listening: bool = False
    held: bool = False

    def press(self) -> None:
        if not self.held:
            self.held = True
            self.on_press()

    def release(self) -> None:
        if self.held:
            self.held = False
            self.on_release()

    def cancel(self) -> None:
        if self.listening:
            self.on_cancel()
