"""What docs/plugins.md tells an author to do, done."""

import ast
import json
import re
import sys
from pathlib import Path

import pytest

import granited
from granited import hookspecs
from granited.testing import Desk, PluginFailedError, dictate

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/plugins.md").read_text(encoding="utf-8")
TUTORIAL_FILES = dict(re.findall(r"Write `(\S+)`:\n\n```\w+\n(.*?)```", MANUAL, re.DOTALL))


def example_after(heading, language="python"):
    return re.search(rf"{heading}.*?```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


def test_the_tutorial_leads_from_an_empty_folder_to_an_installed_plugin(session, tmp_path):
    from hatchling.builders.wheel import WheelBuilder

    folder, site = tmp_path / "empty", tmp_path / "site"
    for name, text in TUTORIAL_FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    # Installed beside the environment and not into it, where it would join every other test.
    (wheel,) = WheelBuilder(str(folder)).build(directory=str(tmp_path), versions=["standard"])
    session.run(sys.executable, "-m", "zipfile", "--extract", wheel, site, check=True)
    installed = {"PYTHONPATH": str(site)}

    tests = session.run(sys.executable, "-P", "-m", "pytest", cwd=folder, env=installed)
    assert "3 passed" in tests.stdout, tests.stdout

    config = example_after("To change the cue", "toml")
    session.configure(config)
    listed = json.loads(session.granited("plugins", "--json", env=installed).stdout)
    (shout,) = (plugin for plugin in listed if plugin["name"] == "shout")
    assert (shout["state"], shout["origin"]) == ("loaded", "granited-shout 0.1.0")

    session.configure(config.replace("cue", "queue"))
    refusal = session.granited("plugins", env=installed)
    assert "plugins.shout.queue; did you mean 'cue'" in refusal.stderr


def test_the_example_package_is_the_tutorial():
    example = ROOT / "contrib/example-plugin"
    assert len(TUTORIAL_FILES) == 3
    assert {name: (example / name).read_text() for name in TUTORIAL_FILES} == TUTORIAL_FILES


async def test_the_one_file_plugin_takes_notes(bench):
    bench.add("notes", example_after("## One file"))
    await bench.load()
    await bench.dictate(" Grüße,", " 日本")
    await bench.host.close()
    assert (bench.session.home / "notes.txt").read_text(encoding="utf-8") == "Grüße, 日本"


def test_the_desk_example_holds():
    exec(example_after("`Desk` keeps"), {})


def test_the_reference_has_every_hook_with_its_arguments():
    specified = {
        f"{name}({', '.join(hook.__code__.co_varnames)})"
        for name, hook in vars(hookspecs).items()
        if hasattr(hook, "granited_spec")
    }
    assert set(re.findall(r"^\| `((?:on|describe|make)_\w+\(.*?\))`", MANUAL, re.M)) == specified


def test_the_helper_shows_the_message_that_the_daemon_would_hide():
    class Broken:
        @granited.hookimpl
        def on_commit(self, text):
            raise ValueError(f"cannot take {text}")

    with pytest.raises(PluginFailedError, match=r"broken: on_commit raised .*cannot take one"):
        dictate("one", plugins=[Broken()])


def test_the_helper_names_a_plugin_that_is_not_installed():
    with pytest.raises(PluginFailedError, match=r"punctuater: not installed.*punctuator"):
        Desk(["punctuater"])


def imports_under(folder):
    for file in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((file.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((file.name, f"{node.module}.{alias.name}") for alias in node.names)


def test_built_in_plugins_use_the_public_api_alone_and_the_core_never_imports_them():
    from granited.api import __all__ as public

    used = {pair for pair in imports_under("plugins") if pair[1].startswith("granited.")}
    assert [pair for pair in used if pair[1].removeprefix("granited.") not in public] == []
    assert [pair for pair in imports_under("granited") if "granited_plugins" in pair[1]] == []
    assert all(hasattr(granited, name) for name in public)
