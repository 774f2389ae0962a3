import textwrap

import pytest

from granited import Commit, Error
from granited.host.thread import QUEUE_LIMIT
from granited.streaming.heard import Heard

UNLOAD = "\n@hookimpl\ndef on_unload(): calls.append('unloaded')"
# It always holds the last word, as one that looks ahead does.
HOLDER = """
class Holder:
    order = 1
    held = ()
    def feed(self, piece):
        if getattr(piece, "text", "") == "boom":
            {fault}
        if type(piece) is granited.Word:
            out, self.held = self.held, [piece]
            return [granited.Word(word.text.upper(), word.spaced) for word in out]
        out, self.held = self.held, ()
        return [*out, piece]
@hookimpl
def make_processors(): return [Holder()]
"""


async def assert_set_aside(bench, reason):
    await bench.until(lambda: bench.errors)
    statuses = await bench.statuses()
    assert statuses["bad"].state == "failed"
    assert reason in statuses["bad"].detail
    assert bench.errors == [f"plugin bad is set aside: {statuses['bad'].detail}"]
    assert await bench.dictate(" still", " here") == "still here"
    assert bench["good"].calls[-1] == ("stop", "still here", "stop")


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("import no_such_module", "ModuleNotFoundError at bad.py:7: No module named 'no_such"),
        ("def broken(:", "SyntaxError at bad.py:7"),
        ("sys.exit(2)", "SystemExit"),
        ("gate.wait()", "hung for 1 s in import"),
        ("def on_commit(text): pass", "no function marked with @granited.hookimpl"),
        ("@hookimpl\ndef on_comit(text): pass", "no hook on_comit; did you mean on_commit?"),
        ("@hookimpl\ndef on_commit(txt): pass", "txt"),
        ("@hookimpl\nasync def on_commit(text): pass", "on_commit is async"),
        ("@hookimpl\ndef on_load(): raise OSError('no pedal')", "OSError at bad.py:8: no pedal"),
        ("@hookimpl\ndef make_processors(): return [5]", "order"),
        (
            "class P: order, listens_for = 1, 'shout'\n"
            "@hookimpl\ndef make_processors(): return [P]",
            "listens_for must be a tuple of strings",
        ),
    ],
)
async def test_a_plugin_that_cannot_load_is_named_and_the_others_carry_on(
    bench, impatient, source, reason
):
    bench.add("bad", source)
    bench.add("good")
    await bench.load()
    await bench.dictate(" first")
    await assert_set_aside(bench, reason)


async def test_an_output_that_raises_is_unloaded_and_its_message_is_not_told(bench):
    bench.add("bad", "@hookimpl\ndef on_commit(text): raise ValueError(text)" + UNLOAD)
    bench.add("good")
    await bench.load()
    await bench.dictate(" zanzibar")
    await assert_set_aside(bench, "on_commit raised ValueError at bad.py:8")
    assert "zanzibar" not in repr((bench.errors, await bench.statuses()))
    await bench.until(lambda: bench["bad"].calls == ["unloaded"])


@pytest.mark.parametrize("hook", ["describe_target", "on_stop"])
async def test_an_output_that_hangs_is_set_aside(bench, impatient, hook):
    bench.add("bad", f"@hookimpl\ndef {hook}(): gate.wait()")
    bench.add("good")
    await bench.load()
    assert await bench.dictate(" one") == "one"
    await assert_set_aside(bench, f"hung for 1 s in {hook}")


async def test_a_plugin_that_spins_is_stopped(bench, impatient):
    bench.add("bad", "@hookimpl\ndef on_commit():\n    while not gate.is_set(): pass" + UNLOAD)
    bench.add("good")
    await bench.load()
    await bench.dictate(" one")
    await assert_set_aside(bench, "hung for 1 s in on_commit")
    await bench.until(lambda: bench["bad"].calls == ["unloaded"])


async def test_a_hang_is_noticed_with_no_dictation_running(bench, impatient):
    bench.add("bad", "@hookimpl\ndef on_event(): gate.wait()")
    bench.add("good")
    await bench.load()
    bench.publish([Error("anything")])
    await assert_set_aside(bench, "hung for 1 s in on_event")


async def test_waiting_for_the_user_is_no_hang(bench, impatient):
    source = """
    @hookimpl
    def on_load(host):
        with host.waiting():
            time.sleep(1.3)
    """
    bench.add("patient", source)
    await bench.load()
    assert (await bench.statuses())["patient"].state == "loaded"


async def test_an_output_that_falls_too_far_behind_is_set_aside(bench):
    bench.add("bad", "@hookimpl\ndef on_event(): gate.wait()")
    bench.add("good")
    await bench.load()
    bench.publish([Commit("a")] * (QUEUE_LIMIT + 2))
    await assert_set_aside(bench, "fell 1000 calls behind")


async def test_a_plugin_that_floods_the_daemon_is_cut_off(bench):
    source = """
    @hookimpl
    def on_load(host):
        while True:
            host.control("stop")
    """
    bench.add("bad", textwrap.dedent(source) + UNLOAD)
    bench.add("good")
    await bench.load()
    await assert_set_aside(bench, "flooded")
    assert len(bench.commands) == 200
    await bench.until(lambda: bench["bad"].calls == ["unloaded"])


async def test_a_failed_delivery_is_told_once_a_dictation_and_the_plugin_stays(bench):
    bench.add("typist", "@hookimpl\ndef on_commit(): raise granited.DeliveryError('no display')")
    await bench.load()
    await bench.dictate(" one", " two")
    await bench.dictate(" three")
    await bench.until(lambda: bench.errors == ["typist: no display"] * 2)
    assert (await bench.statuses())["typist"].state == "loaded"


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("raise KeyError(piece.text)", "a processor raised KeyError at bad.py:13"),
        ("gate.wait()", "hung for 1 s in a processor"),
        ("return itertools.repeat(piece)", "flooded"),
        ("return ['boom']", "other than a piece"),
        ("return None", "TypeError"),
    ],
)
@pytest.mark.parametrize("first_seen", ["committed", "tentative"])
async def test_a_failed_processor_passes_on_its_text_and_what_it_held(
    bench, impatient, fault, reason, first_seen
):
    bench.add("bad", HOLDER.format(fault=fault))
    bench.add("good")
    await bench.load()
    start = Heard(" one two", " boom" if first_seen == "tentative" else "")
    assert await bench.dictate(start, " boom three", " four") == "ONE two boom three four"
    await assert_set_aside(bench, reason)
    assert "boom" not in bench.errors[0]


async def test_closing_does_not_wait_for_a_hung_plugin(bench, impatient, monkeypatch):
    monkeypatch.setattr("granited.host.plugin.UNLOAD_SECONDS", 0.1)
    bench.add("bad", "@hookimpl\ndef on_event(): gate.wait()" + UNLOAD)
    await bench.load()
    bench.publish([Error("anything")])
    await bench.host.close()
    assert bench["bad"].calls == []
