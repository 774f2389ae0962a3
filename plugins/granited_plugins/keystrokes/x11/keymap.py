"""Finds a key for each character, and lends unused keys to those that the layout lacks."""

from Xlib import X, Xatom

from granited_plugins.keystrokes.x11.connection import Connection

Stroke = tuple[int, bool]
"""A key code, and whether it needs Shift."""

LAST_MAIN_KEY = 97
"""Beyond it lie keys that browsers know by their code, whatever they are bound to."""


class Keymap:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._display = connection.display
        # Noted on the root window, so that a daemon that was killed does not use up the keys.
        self._note = connection.atom("_GRANITED_LENT_KEYS")
        noted = connection.root.get_full_property(self._note, Xatom.CARDINAL)
        values = list(noted.value) if noted else []
        self.lent = {values[at]: values[at + 1 : at + 3] for at in range(0, len(values), 3)}
        self.load()

    def load(self) -> None:
        """Read the layout, which the user may have switched since."""
        info = self._display.display.info
        rows = self._display.get_keyboard_mapping(
            info.min_keycode, info.max_keycode - info.min_keycode + 1
        )
        self._rows = dict(enumerate(rows, info.min_keycode))
        modifiers = self._display.get_modifier_mapping()
        self.shift = next(filter(None, modifiers[X.ShiftMapIndex]), 0)
        self.lent = {c: syms for c, syms in self.lent.items() if list(self._rows[c][:2]) == syms}
        taken = {code for codes in modifiers for code in codes}
        unused = [code for code, row in self._rows.items() if not any(row) and code not in taken]
        self.blank, *self._unused = unused or [0]
        """A key that stays bound to nothing."""

    def code_of(self, keysym: int) -> int:
        return next((code for code, row in self._rows.items() if row[0] == keysym), 0)

    def strokes(self, text: str, down: set[int]) -> list[Stroke]:
        """Keys for as much of `text` as there are keys left for. Those `down` cannot be pressed."""
        keys = {c: row for c, row in self._rows.items() if c <= LAST_MAIN_KEY} | self.lent
        known = {
            row[level]: (code, bool(level))
            for level in (1, 0)
            for code, row in sorted(keys.items(), reverse=True)
            if code not in down
        }
        before = {code: list(syms) for code, syms in self.lent.items()}
        strokes = []
        for keysym in map(keysym_of, text):
            if keysym not in known:
                if (stroke := self._lend(keysym)) is None:
                    break
                known[keysym] = stroke
            strokes.append(known[keysym])
        self._bind({code: syms for code, syms in self.lent.items() if syms != before.get(code)})
        return strokes

    def take_back(self) -> None:
        self.load()
        lent, self.lent = self.lent, {}
        self._bind({code: [X.NoSymbol] * 2 for code in lent})
        self._unused += lent

    def _lend(self, keysym: int) -> Stroke | None:
        if self._unused:
            code = self._unused.pop()
            # Twice, or the server would make a capital and a small letter of it.
            self.lent[code] = [keysym, keysym]
            return code, False
        for code, syms in self.lent.items():
            if syms[0] == syms[1]:
                syms[1] = keysym
                return code, True
        return None

    def _bind(self, keys: dict[int, list[int]]) -> None:
        if not keys:
            return
        note = [value for code, syms in self.lent.items() for value in (code, *syms)]
        self._connection.root.change_property(self._note, Xatom.CARDINAL, 32, note)
        for code, syms in keys.items():
            self._display.change_keyboard_mapping(code, [syms])


def keysym_of(character: str) -> int:
    point = ord(character)
    return point if point < 0x100 else 0x0100_0000 + point
