"""Find the chord in a stream of keys that is only watched, so that applications get them too."""

import asyncio

from granited.hotkeys.chord import MODIFIER_OF
from granited.hotkeys.switch import Switch

# A modifier may be the start of a shortcut. The microphone's pre-roll covers this wait.
SHORTCUT_WAIT_SECONDS = 0.2
# Another key this soon still means a shortcut, slowly typed, and the dictation is called off.
SLOW_SHORTCUT_SECONDS = 1.5


class Matcher:
    def __init__(self, switch: Switch) -> None:
        self._switch = switch
        self._loop = asyncio.get_running_loop()
        self._down: set[str] = set()
        self._waiting: asyncio.TimerHandle | None = None
        self._shortcut_deadline = 0.0

    def key_down(self, key: str) -> None:
        if key in self._down:
            return
        self._down.add(key)
        chord = self._switch.chord
        others = self._down - {chord.key}
        modifiers = {MODIFIER_OF[name] for name in others if name in MODIFIER_OF}
        matches = chord.key in self._down and modifiers == set(chord.modifiers)
        if not chord.ends_in_modifier:
            if matches and key == chord.key:
                self._switch.press()
        elif matches and (key == chord.key or key in MODIFIER_OF):
            self.close()
            self._waiting = self._loop.call_later(SHORTCUT_WAIT_SECONDS, self._press_modifier)
        else:
            self.close()
            if self._switch.held and self._loop.time() < self._shortcut_deadline:
                self._switch.on_cancel()
                self._switch.release()

    def key_up(self, key: str) -> None:
        self._down.discard(key)
        if key == self._switch.chord.key:
            if self._waiting:
                self._press_modifier()
            self._switch.release()

    def holds(self, modifiers: tuple[str, ...]) -> bool:
        return set(modifiers) <= {MODIFIER_OF.get(key) for key in self._down}

    def close(self) -> None:
        """Drop a press that is still waiting."""
        if self._waiting:
            self._waiting.cancel()
        self._waiting = None

    def _press_modifier(self) -> None:
        self.close()
        # A dictation that was running before this press is never thrown away.
        was_running = self._switch.listening
        self._shortcut_deadline = 0 if was_running else self._loop.time() + SLOW_SHORTCUT_SECONDS
        self._switch.press()
