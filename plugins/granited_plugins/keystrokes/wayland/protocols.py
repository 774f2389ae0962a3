"""The protocols of wlroots, which pywayland lacks, and their standard twins, by their signatures.

Each list is in the order of the specification, since a message goes by its number, and ends at
the last message in use.
"""

from collections.abc import Callable, Sequence
from typing import Any

from pywayland.protocol.wayland import WlOutput, WlSeat
from pywayland.protocol_core.argument import Argument
from pywayland.protocol_core.interface import Interface, InterfaceMeta
from pywayland.protocol_core.proxy import Proxy
from pywayland.scanner.argument import ArgumentType

INT, UINT = Argument(ArgumentType.Int), Argument(ArgumentType.Uint)
STRING, ARRAY = Argument(ArgumentType.String), Argument(ArgumentType.Array)
FILE = Argument(ArgumentType.FileDescriptor)
SEAT = Argument(ArgumentType.Object, interface=WlSeat)
OUTPUT = Argument(ArgumentType.Object, interface=WlOutput)
Messages = dict[str, Sequence[Argument]]


def _new(interface: type[Interface]) -> Argument:
    return Argument(ArgumentType.NewId, interface=interface)


def _optional(interface: type[Interface]) -> Argument:
    return Argument(ArgumentType.Object, nullable=True, interface=interface)


def _method(name: str, opcode: int, arguments: Sequence[Argument]) -> Callable[..., Any]:
    made = next((a.interface for a in arguments if a.argument_type is ArgumentType.NewId), None)

    def send(self: Proxy[Any], *values: object) -> Any:
        if made:
            return self._marshal_constructor(opcode, made, *values)
        self._marshal(opcode, *values)
        return self._destroy() if name == "destroy" else None

    send.__name__ = name
    return send


def _declare(name: str, requests: Messages, events: Messages, version: int = 1) -> type[Interface]:
    interface: Any = InterfaceMeta(name, (Interface,), {"name": name, "version": version})
    methods = {"interface": interface}
    for opcode, (request, arguments) in enumerate(requests.items()):
        methods[request] = interface.request(*arguments)(_method(request, opcode, arguments))
    for opcode, (event, arguments) in enumerate(events.items()):
        interface.event(*arguments)(_method(event, opcode, arguments))
    interface.proxy_class = type(name, (Proxy,), methods)
    interface._gen_c()
    declared: type[Interface] = interface
    return declared


_INPUT_METHOD = _declare(
    "zwp_input_method_v2",
    {
        "commit_string": [STRING],
        "set_preedit_string": [STRING, INT, INT],
        "delete_surrounding_text": [UINT, UINT],
        "commit": [UINT],
    },
    {
        "activate": [],
        "deactivate": [],
        "surrounding_text": [STRING, UINT, UINT],
        "text_change_cause": [UINT],
        "content_type": [UINT, UINT],
        "done": [],
        "unavailable": [],
    },
)
INPUT_METHODS = _declare(
    "zwp_input_method_manager_v2", {"get_input_method": [SEAT, _new(_INPUT_METHOD)]}, {}
)

_KEYBOARD = _declare(
    "zwp_virtual_keyboard_v1",
    {"keymap": [UINT, FILE, UINT], "key": [UINT] * 3, "modifiers": [UINT] * 4},
    {},
)
KEYBOARDS = _declare(
    "zwp_virtual_keyboard_manager_v1", {"create_virtual_keyboard": [SEAT, _new(_KEYBOARD)]}, {}
)

_TOPLEVEL = _declare(
    "zwlr_foreign_toplevel_handle_v1",
    {
        **{name: [] for name in ("maximize", "unmaximize", "minimize", "unminimize")},
        **{name: [] for name in ("activate", "close", "set_rectangle", "destroy")},
    },
    {
        "title": [STRING],
        "app_id": [STRING],
        "output_enter": [OUTPUT],
        "output_leave": [OUTPUT],
        "state": [ARRAY],
        "done": [],
        "closed": [],
    },
)
TOPLEVELS = _declare(
    "zwlr_foreign_toplevel_manager_v1", {}, {"toplevel": [_new(_TOPLEVEL)], "finished": []}
)

# Older compositors have KDE's protocol, which became the standard one.
_IDLE_EVENTS: Messages = {"idled": [], "resumed": []}
_IDLE = _declare("ext_idle_notification_v1", {"destroy": []}, _IDLE_EVENTS)
_KDE_IDLE = _declare("org_kde_kwin_idle_timeout", {"destroy": []}, _IDLE_EVENTS)
IDLE = _declare("ext_idle_notifier_v1", {"destroy": [], "notify": [_new(_IDLE), UINT, SEAT]}, {})
KDE_IDLE = _declare("org_kde_kwin_idle", {"notify": [_new(_KDE_IDLE), SEAT, UINT]}, {})


def _data_control(prefix: str, version: int) -> type[Interface]:
    offer = _declare(
        f"{prefix}_data_control_offer_v1",
        {"receive": [STRING, FILE], "destroy": []},
        {"offer": [STRING]},
    )
    source = _declare(
        f"{prefix}_data_control_source_v1",
        {"offer": [STRING], "destroy": []},
        {"send": [STRING, FILE], "cancelled": []},
    )
    device = _declare(
        f"{prefix}_data_control_device_v1",
        {
            "set_selection": [_optional(source)],
            "destroy": [],
            "set_primary_selection": [_optional(source)],
        },
        {
            "data_offer": [_new(offer)],
            "selection": [_optional(offer)],
            "finished": [],
            "primary_selection": [_optional(offer)],
        },
        version,
    )
    requests: Messages = {
        "create_data_source": [_new(source)],
        "get_data_device": [_new(device), SEAT],
    }
    return _declare(f"{prefix}_data_control_manager_v1", requests, {}, version)


DATA_CONTROL = _data_control("ext", 1)
WLR_DATA_CONTROL = _data_control("zwlr", 2)
