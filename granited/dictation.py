"""What a plugin knows about a dictation, and what it may ask of the daemon."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

Command = Literal["toggle", "stop", "cancel", "press", "release"]


@dataclass(frozen=True)
class Target:
    """Where the text goes, as far as an output can tell."""

    application: str | None = None
    """The window class or application id, in lower case."""
    window: str | None = None
    """Equal for two dictations that go to the same place."""
    text_before: str | None = None
    """The text before the cursor: empty in an empty field, None where it is not known."""
    purpose: Literal["text", "terminal", "search", "password"] = "text"
    types_live: bool = False
    """Commits appear as they are made, and not all at the end."""
    shows_preedit: bool = False
    """Tentative text is on screen."""


@dataclass(frozen=True)
class Dictation:
    id: int
    languages: tuple[str, ...] = ("en",)
    profile: str | None = None
    target: Target = Target()
    outputs: bool = True
    """False when the text goes to the caller alone, as with `granited listen`."""


@dataclass(frozen=True)
class Status:
    """How a plugin is doing, for `granited status` and `doctor`. It holds no dictated text."""

    detail: str
    ok: bool = True
    remedy: str = ""
    """The command that mends it."""


class LanguageModel(Protocol):
    """Knows written English. A processor may keep it."""

    def compare(self, one: str, other: str) -> float:
        """The natural logarithm of how many times likelier `one` is, as the start of a line."""


class Host(Protocol):
    """The daemon, as a plugin sees it. Its methods may be called from any thread."""

    @property
    def config_dir(self) -> Path: ...

    @property
    def state_dir(self) -> Path: ...

    @property
    def locked(self) -> bool:
        """The screen is locked, so keys would land in the unlock prompt."""

    def language_model(self) -> LanguageModel | None:
        """None while it is switched off or not yet downloaded, so ask for each dictation."""

    def waiting(self) -> AbstractContextManager[None]:
        """Wrap a long wait in a hook, as for a consent dialog, so it is not taken for a hang."""

    def report(self, message: str) -> None:
        """Tell the user that something went wrong. It is logged, so leave dictated text out."""

    def conceal(self) -> None:
        """The rest may be a password: keep it from events, and from outputs that do not type."""

    def control(self, command: Command) -> None:
        """Act as the command of that name does, without waiting for it."""
