"""The engine object: it passes every key on, and notes what IBus says about the field."""

from dataclasses import replace
from typing import Any

from dbus_fast import Message, MessageType, Variant
from dbus_fast.aio import MessageBus

from granited_plugins.keystrokes.ibus import wire
from granited_plugins.keystrokes.route import Field, Key, Purpose, RouteError, Watch

PATH = "/org/freedesktop/IBus/Engine/granited"
PURPOSES: dict[int, Purpose] = {5: "search", 8: "password", 9: "password", 10: "terminal"}
CAN_PREEDIT, CAN_SURROUND = 1, 1 << 5
RELEASE = 1 << 30
MODIFIER_KEYSYMS = (range(0xFFE1, 0xFFEF), range(0xFE01, 0xFE10))
KEYS: dict[Key, tuple[int, int]] = {"backspace": (0xFF08, 14), "enter": (0xFF0D, 28)}


class Engine:
    def __init__(self, bus: MessageBus) -> None:
        self.bus = bus
        self.enabled = False
        self.field = Field()
        self.described = False
        """The field's purpose has arrived."""
        self.lost_focus = False
        self.can_preedit = self.can_surround = False
        self.watch = Watch()
        self._last_commit = ""
        self._showing = False
        bus.add_message_handler(self._on_message)

    def commit(self, text: str) -> None:
        self._last_commit = text
        self._emit("CommitText", "v", wire.text(text))
        # Afterwards, or the application would draw the field without either first.
        self.show("")

    def show(self, text: str) -> None:
        if not (text or self._showing):
            return
        self._showing = bool(text)
        # Mode 0: the application drops it when the focus goes, and does not commit it.
        self._emit(
            "UpdatePreeditText", "vubu", wire.text(text, grey=True), len(text), bool(text), 0
        )

    def delete(self, count: int) -> None:
        self._emit("DeleteSurroundingText", "iu", -count, count)

    async def ready(self) -> bool:
        return True

    async def press(self, key: Key, times: int = 1) -> None:
        for _ in range(times):
            for state in (0, RELEASE):
                self._emit("ForwardKeyEvent", "uuu", *KEYS[key], state)
            # Wait for each: dbus-fast drops a connection whose socket fills up.
            await wire.focused_context(self.bus)
            if self.lost_focus:
                raise RouteError("the field has lost the focus")

    def _emit(self, signal: str, signature: str = "", *body: object) -> None:
        if not (self.bus.connected and self.enabled):
            raise RouteError("IBus has stopped, or another input method was chosen")
        interface = f"{wire.IBUS}.Engine"
        self.bus.send(Message.new_signal(PATH, interface, signal, signature, list(body)))

    def _on_message(self, message: Message) -> Message | None:
        if message.message_type is not MessageType.METHOD_CALL:
            return None
        match message.member, *message.body:
            case "CreateEngine", _:
                return Message.new_method_return(message, "o", [PATH])
            case "GetAll", _:
                return Message.new_method_return(message, "a{sv}", [{}])
            case "Get", _, name:
                wanted = Variant("b", name == "ActiveSurroundingText")
                return Message.new_method_return(message, "v", [wanted])
            case "ProcessKeyEvent", int(keysym), _, int(state):
                if not (state & RELEASE or any(keysym in keys for keys in MODIFIER_KEYSYMS)):
                    self.watch.edited = self.watch.doubtful = True
                return Message.new_method_return(message, "b", [False])
        self._note(message.member, *message.body)
        return Message.new_method_return(message)

    def _note(self, *call: Any) -> None:
        match call:
            case ["Enable"]:
                self.enabled = True
                self._emit("RequireSurroundingText")
            case ["Disable"]:
                self.enabled = False
            case ["FocusOut"]:
                self.lost_focus = self.watch.doubtful = True
            case "SetCapabilities", capabilities:
                self.can_preedit = bool(capabilities & CAN_PREEDIT)
                self.can_surround = bool(capabilities & CAN_SURROUND)
            case "Set", _, "ContentType", content:
                self.field = replace(self.field, purpose=PURPOSES.get(content.value[0], "text"))
                self.described = True
            case "SetSurroundingText", text, cursor, anchor:
                before = self._before(text.value[2], min(cursor, anchor))
                self.field = replace(self.field, text_before=before, has_selection=cursor != anchor)

    def _before(self, text: str, offset: int) -> str:
        """IBus counts characters, but some versions of GNOME Shell pass on Wayland's bytes."""
        by_bytes = text.encode()[:offset].decode(errors="ignore")
        ours = self._last_commit
        is_bytes = offset > len(text) or (by_bytes.endswith(ours) > text[:offset].endswith(ours))
        return by_bytes if is_bytes else text[:offset]
