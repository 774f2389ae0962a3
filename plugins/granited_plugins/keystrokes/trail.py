"""What granited has written before the cursor of one window, and how sure of that it is."""

import time
import unicodedata
from dataclasses import dataclass, field

from granited_plugins.keystrokes.route import Watch, Window
from granited_plugins.keystrokes.screen import Screen

REMEMBERED = 100_000
WINDOWS_REMEMBERED = 8
SAME_PLACE_SECONDS = 60
"""Where windows cannot be told apart, a dictation this soon is taken to continue the last."""


@dataclass
class Trail:
    written_at: float = 0
    _text: str | None = None
    _own: int = 0
    """How much of the end of the text may be taken back."""
    _sure: int = 0
    """How much of it was written since the cursor could last have moved."""
    _trimmed: bool = False
    """The part that may be taken back was given with a leading space, and written without."""
    _watch: Watch = field(default_factory=Watch)

    @property
    def text(self) -> str | None:
        return None if self._watch.edited else self._text

    def add(self, text: str, watch: Watch) -> None:
        if self._watch.edited:
            self.restart(None)
        elif self._watch.doubtful:
            self._sure = 0
        self._text = ((self._text or "") + text)[-REMEMBERED:]
        self._own = min(self._own + len(text), REMEMBERED)
        self._sure += len(text)
        self._watch, self.written_at = watch, time.monotonic()

    def restart(self, text: str | None, trimmed: bool = False) -> None:
        """Nothing that is there so far may be taken back."""
        self._text, self._own, self._sure, self._trimmed = text, 0, 0, trimmed
        self._watch = Watch() if self._watch.edited else self._watch

    def last(self, count: int) -> str | None:
        """What an erase of `count` code points stands for, if granited wrote all of it."""
        if self._trimmed and count == self._own + 1:
            count -= 1
        return self.text[-count:] if self.text and 0 < count <= self._own else None

    def is_sure_of(self, text: str) -> bool:
        return len(text) <= self._sure and not self._watch.doubtful

    def remove(self, text: str, watch: Watch) -> None:
        self._sure = self._sure - len(text) if self.is_sure_of(text) else 0
        self._text = (self._text or "").removesuffix(text)
        self._own -= len(text)
        self._watch = watch


class Trails:
    """The trails of the windows that were last written to."""

    def __init__(self) -> None:
        self._trails: dict[tuple[Screen, str | None], Trail] = {}

    def of(self, screen: Screen, window: Window) -> Trail:
        trail = self._trails.pop((screen, window.id), Trail())
        if window.id is None and time.monotonic() - trail.written_at > SAME_PLACE_SECONDS:
            trail = Trail()
        self._trails[screen, window.id] = trail
        if len(self._trails) > WINDOWS_REMEMBERED:
            del self._trails[next(iter(self._trails))]
        return trail


def spaced_after(before: str, text: str) -> str:
    """`text`, with a space at its start if and only if it needs one there."""
    if not before or before[-1].isspace():
        return text.removeprefix(" ")
    ends_word = before[-1].isalnum() or before[-1] in ".,;:!?)]”»…%"
    unspaced_script = any(unicodedata.east_asian_width(c) in "WF" for c in (before[-1], text[0]))
    starts_word = text[0].isalnum() or text[0] in "([“«¿¡$€£"
    return f" {text}" if ends_word and starts_word and not unspaced_script else text


def has_clusters(text: str) -> bool:
    """Applications disagree on how many Backspaces a joined emoji or a combining accent takes."""
    return any(
        unicodedata.category(c) in ("Mn", "Mc", "Me", "Cf")
        or "\U0001f1e6" <= c <= "\U0001f1ff"  # the halves of flags
        or "\U0001f3fb" <= c <= "\U0001f3ff"  # skin tones
        for c in text
    )
