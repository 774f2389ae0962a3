import asyncio
import json
import sys
import threading

import pytest

from granited import ConfigError, Target
from granited.config import load_config
from granited.errors import RefusedError
from granited.host.offline import Processors
from granited.streaming.heard import Heard

SUFFIX = """
import dataclasses

@dataclasses.dataclass
class Options:
    suffix: str = ""

@dataclasses.dataclass
class Append:
    suffix: str
    order = 1
    def feed(self, piece):
        is_word = type(piece) is granited.Word
        yield granited.Word(piece.text + self.suffix, piece.spaced) if is_word else piece

@hookimpl
def make_processors(settings): return [Append(settings.read(Options).suffix)]
"""
OPTIONAL = "ENABLED_BY_DEFAULT = False\n@hookimpl\ndef on_commit(text): calls.append(text)"


async def test_a_plugin_that_is_switched_off_is_not_even_imported(bench):
    bench.add("bad", "raise RuntimeError")
    await bench.load("plugins.bad.enabled = false")
    assert (await bench.statuses())["bad"].state == "disabled"
    assert bench.errors == []


@pytest.mark.parametrize(("config", "calls"), [("", []), ("plugins.log.enabled = true", ["one"])])
async def test_a_plugin_may_be_off_until_it_is_asked_for(bench, config, calls):
    bench.add("log", OPTIONAL)
    await bench.load(config)
    await bench.dictate(" one")
    assert bench["log"].calls == calls


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("[plugins.sufix]", "unknown key plugins.sufix; did you mean 'suffix'"),
        ("[profiles.a.plugins.sufix]", "unknown key profiles.a.plugins.sufix; did you mean"),
        ("plugins.suffix.sufix = '?'", "unknown key plugins.suffix.sufix; did you mean 'suffix'"),
        ("plugins.log.enable = true", "unknown key plugins.log.enable; did you mean 'enabled'"),
        ("profiles.a.plugins.log.Disabled = true", "unknown key profiles.a.plugins.log.Disabled"),
        ("plugins.suffix.enabled = 'no'", "plugins.suffix.enabled: Expected `bool"),
        ("profiles.a.plugins.suffix.suffix = 1", "profiles.a.plugins.suffix.suffix: Expected"),
    ],
)
async def test_a_bad_table_is_named_and_the_old_config_stays(bench, config, message):
    bench.add("suffix", SUFFIX)
    bench.add("log", OPTIONAL)
    await bench.load("plugins.suffix.suffix = '!'")
    with pytest.raises(ConfigError) as refusal:
        await bench.load(config)
    assert str(refusal.value).startswith(f"{bench.session.config_dir}/config.toml: {message}")
    assert await bench.dictate(" one") == "one!"


async def test_a_reload_brings_back_a_mended_file_and_leaves_no_threads(bench):
    def threads():
        return [thread for thread in threading.enumerate() if thread.name == "plugin mended"]

    bench.add("mended", "raise RuntimeError")
    await bench.load()
    bench.add("mended", SUFFIX)
    for suffix in "abc":
        await bench.load(f"plugins.mended.suffix = '{suffix}'")
    assert await bench.dictate(" x") == "xc"
    await bench.until(lambda: len(threads()) == 1)


async def test_closing_in_the_middle_of_a_load_leaves_nothing_loaded(bench):
    source = """
    gate.wait()
    @hookimpl
    def on_load(): calls.append("load")
    @hookimpl
    def on_unload(): calls.append("unload")
    """
    bench.add("first", source)
    bench.add("second", source)
    loading = asyncio.create_task(bench.load())
    await bench.until(lambda: hasattr(sys.modules.get("granited_drop_in_first"), "gate"))
    loading.cancel()
    closing = asyncio.create_task(bench.host.close())
    await bench.until(lambda: bench.host._registry._closed)
    bench["first"].gate.set()
    await closing
    assert bench["first"].calls == ["load", "unload"]
    assert "granited_drop_in_second" not in sys.modules


PROFILES = """
[plugins.typist]
speed = 1
keys = { a = 1 }
[profiles.mail]
applications = ["Thunderbird"]
plugins.typist.keys = { b = 2 }
[profiles.terminal]
plugins.typist.speed = 3
"""


@pytest.mark.parametrize(
    ("target", "named", "profile", "values"),
    [
        (Target("gedit"), None, None, {"speed": 1, "keys": {"a": 1}}),
        (Target("thunderbird"), None, "mail", {"speed": 1, "keys": {"a": 1, "b": 2}}),
        (Target("foot", purpose="terminal"), None, "terminal", {"speed": 3, "keys": {"a": 1}}),
        (Target("thunderbird"), "terminal", "terminal", {"speed": 3, "keys": {"a": 1}}),
    ],
)
async def test_a_profile_is_chosen_by_name_then_application_then_purpose(
    bench, target, named, profile, values
):
    bench.add("typist")
    await bench.load(PROFILES)
    bench["typist"].target = target
    await bench.dictate(profile=named)
    assert bench["typist"].calls[0] == ("start", profile, values)


async def test_an_unknown_profile_is_refused_with_the_known_ones(bench):
    await bench.load("[profiles.mail]")
    with pytest.raises(RefusedError, match="no profile 'male'; there are: mail, terminal"):
        bench.begin(profile="male")


async def test_a_profile_switches_plugins_on_and_off(bench):
    bench.add("log", OPTIONAL)
    bench.add("suffix", SUFFIX)
    await bench.load("""
        plugins.suffix.suffix = "!"
        profiles.notes.plugins = { log.enabled = true, suffix.enabled = false }
    """)
    assert await bench.dictate(" one") == "one!"
    assert await bench.dictate(" two", profile="notes") == "two"
    assert bench["log"].calls == ["two"]


async def test_an_application_that_a_profile_keeps_from_a_plugin_reaches_none_of_its_hooks(bench):
    bench.add("typist")
    source = "@hookimpl\ndef on_event(event): calls.append(event)\n"
    bench.add("log", source + "@hookimpl\ndef on_stop(text): calls.append(text)")
    await bench.load('[profiles.bank]\napplications = ["bank"]\nplugins.log.enabled = false')
    bench["typist"].target = Target("bank")
    await bench.dictate(" savings")
    await bench.host.close()
    assert bench["log"].calls == []


async def test_without_a_daemon_processors_run_and_no_output_is_loaded(bench):
    bench.add("suffix", SUFFIX)
    bench.add("output", "@hookimpl\ndef on_load(): calls.append('loaded')")
    bench.session.configure("plugins.suffix.suffix = '!'")
    with Processors(load_config()) as processors:
        chain = processors.chain(1)
        chain.feed(Heard(" one"))
        chain.finish()
    assert chain.text == "one!"
    assert bench["output"].calls == []


def test_the_plugins_command_shows_origin_state_and_failure_without_a_daemon(session):
    file = session.config_dir / "plugins/broken.py"
    file.parent.mkdir()
    file.write_text("import no_such_module")
    (file.parent / "_helper.py").write_text("raise RuntimeError")
    listed = json.loads(session.granited("plugins", "--json").stdout)
    assert {plugin["name"]: plugin["state"] for plugin in listed} == {
        "broken": "failed",
        **dict.fromkeys(("clipboard", "filelog"), "disabled"),
        **dict.fromkeys(("commands", "feedback", "keystrokes", "numbers"), "loaded"),
        **dict.fromkeys(("punctuator", "replacements"), "loaded"),
    }
    lines = session.granited("plugins").stdout.splitlines()
    assert lines[0].split() == ["broken", "failed", str(file)]
    assert "No module named 'no_such_module'" in lines[1]
