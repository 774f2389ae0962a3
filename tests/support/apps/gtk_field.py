"""A GTK text field that prints its state. Arguments: TITLE 3|4 view|entry|password."""

import json
import sys
import time

import gi

title, version, kind = sys.argv[1:]
gi.require_version("Gtk", f"{version}.0")
gi.require_version("Gdk", f"{version}.0")
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

state = {"text": "", "preedit": "", "enters": 0, "chords": [], "focused": False}
CHORD = Gdk.ModifierType.CONTROL_MASK | 8 | 64  # with Alt and Super


def report(**changes):
    state.update(changes)
    print("STATE", json.dumps(state | {"time": time.monotonic()}), flush=True)


def on_key(keyval, modifiers):
    name = Gdk.keyval_name(keyval) or ""
    if name == "Return":
        report(enters=state["enters"] + 1)
    elif int(modifiers) & int(CHORD) and not name.endswith(("_L", "_R")):
        report(chords=[*state["chords"], name])
    return False


GLib.set_prgname("gtk-field")
if version == "3":
    Gdk.set_program_class("gtk-field")
Gtk.init(*([[]] if version == "3" else []))
window = Gtk.Window(title=title, default_width=500, default_height=120)
if kind == "view":
    field = Gtk.TextView(wrap_mode=Gtk.WrapMode.WORD_CHAR)
    field.get_buffer().connect("changed", lambda buffer: report(text=buffer.props.text))
else:
    field = Gtk.Entry(visibility=kind != "password")
    if kind == "password":
        field.set_input_purpose(Gtk.InputPurpose.PASSWORD)
    field.connect("changed", lambda entry: report(text=entry.get_text()))
editor = field.get_delegate() if version == "4" and kind != "view" else field
editor.connect("preedit-changed", lambda _, text: report(preedit=text))
window.connect("notify::is-active", lambda *_: report(focused=window.is_active()))
if version == "3":
    window.connect("key-press-event", lambda _, event: on_key(event.keyval, event.state))
    window.add(field)
    window.show_all()
else:
    keys = Gtk.EventControllerKey(propagation_phase=Gtk.PropagationPhase.CAPTURE)
    keys.connect("key-pressed", lambda _, keyval, _code, modifiers: on_key(keyval, modifiers))
    window.add_controller(keys)
    window.set_child(field)
    window.present()
field.grab_focus()
report()
GLib.MainLoop().run()
