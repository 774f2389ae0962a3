"""The four built-in processor plugins, driven with text."""

from granited_plugins.commands.table import CommandTable
from granited_plugins.language.rules import language

from granited import Commit, Erase, Submit
from granited.testing import PAUSE, Desk, Heard

PLUGINS = ("punctuator", "commands", "numbers", "replacements")
_ENGLISH = [("en", command) for command in language("en").command]
PHRASES = CommandTable(_ENGLISH, send=False, undo=True).listens_for
"""What the decoder listens for by default."""


def commits(heard):
    """The model's text with `|` for a pause, as the engine delivers it."""
    for index, part in enumerate(heard.split("|")):
        yield from [PAUSE] if index else []
        yield Heard(part if index else f" {part}")


def on_screen(events, before=""):
    for event in events:
        match event:
            case Commit(text=text):
                before += text
            case Erase(count=count):
                assert count <= len(before)
                before = before[:-count]
            case Submit():
                before += "⏎"
    return before


def typed(heard, config="", languages=("en",), plugins=PLUGINS, **options):
    with Desk(plugins, config, languages) as desk:
        return on_screen(desk.dictate(*commits(heard), **options).events)
