"""Show and sound when granited listens, and tell of errors, with no window to take the focus."""

from typing import Annotated

import msgspec

import granited
from granited_plugins.feedback.indicator import Indicator
from granited_plugins.feedback.sounds import Sounds


class Options(msgspec.Struct, frozen=True):
    sounds: bool = True
    volume: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.3
    tray: bool = True
    notifications: bool = True


class Feedback:
    def __init__(self, options: Options, host: granited.Host) -> None:
        self.sounds = Sounds(options.volume) if options.sounds else None
        self.indicator = Indicator(host, options.tray, options.notifications)
        self._hearing = False

    def follow(self, event: granited.Event) -> None:
        match event:
            # A level means real samples, so the cue never invites words that would be lost.
            case granited.Level() if not self._hearing:
                self._hearing = True
                self._play("start")
                self.indicator.show("listening")
            case granited.Done(reason=reason) if self._hearing:
                self._hearing = False
                self._play("cancel" if reason in ("cancel", "error") else "stop")
                self.indicator.show("idle")
            case granited.StateChanged(state=state):
                self.indicator.show(state)
            case granited.Error(message=message):
                self.indicator.warn(message)

    def _play(self, cue: str) -> None:
        if self.sounds:
            self.sounds.play(cue)


_feedback: Feedback


@granited.hookimpl
def on_load(settings: granited.Settings, host: granited.Host) -> None:
    global _feedback
    _feedback = Feedback(settings.read(Options), host)


@granited.hookimpl
def on_unload() -> None:
    _feedback.indicator.close()


@granited.hookimpl
def on_event(event: granited.Event) -> None:
    _feedback.follow(event)


@granited.hookimpl
def describe_status() -> granited.Status:
    sounds = _feedback.sounds.describe() if _feedback.sounds else "no sounds"
    return granited.Status(detail=f"{sounds}; {_feedback.indicator.describe()}")
