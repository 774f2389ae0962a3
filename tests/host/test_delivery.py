import threading

import pytest

from granited import Commit, Done, Level, Target
from granited.errors import RefusedError
from granited.host import writer
from granited.streaming.heard import Heard

WATCHER = """
@hookimpl
def on_event(event): calls.append(event)
"""
GATED_TYPIST = """
@hookimpl
def describe_target(): return granited.Target()
@hookimpl
def on_commit(text):
    calls.append(text)
    gate.wait()
@hookimpl
def on_stop(reason): calls.append(reason)
"""


async def test_an_output_has_everything_in_order_when_finish_returns(bench):
    bench.add("typist")
    await bench.load()
    assert await bench.dictate(" one", " two") == "one two"
    assert bench["typist"].calls == [
        ("start", None, {}),
        ("commit", "one"),
        ("commit", " two"),
        ("stop", "one two", "stop"),
    ]


async def test_each_plugin_runs_on_one_thread_of_its_own(bench):
    source = """
    calls.append(threading.current_thread())
    class Same:
        order = 1
        def feed(self, piece):
            calls.append(threading.current_thread())
            return [piece]
    @hookimpl
    def make_processors(): return [Same()]
    @hookimpl
    def on_commit(): calls.append(threading.current_thread())
    """
    bench.add("first", source)
    bench.add("second", source)
    await bench.load()
    await bench.dictate(" one")
    (first,), (second,) = set(bench["first"].calls), set(bench["second"].calls)
    assert len({first, second, threading.current_thread()}) == 3


async def test_processors_run_by_order_whatever_their_plugin(bench):
    source = """
    class Append:
        order = {order}
        def feed(self, piece):
            yield granited.Word(piece.text + "{order}") if type(piece) is granited.Word else piece
    @hookimpl
    def make_processors(): return [Append()]
    """
    bench.add("a", source.format(order=2))
    bench.add("b", source.format(order=1))
    await bench.load()
    assert await bench.dictate(" x") == " x12"


async def test_cancel_takes_the_text_back(bench):
    bench.add("typist")
    await bench.load()
    assert await bench.dictate(Heard(" größer", " als"), reason="cancel") == ""
    assert bench["typist"].calls[-3:] == [("partial", ""), ("erase", 6), ("stop", "", "cancel")]


async def test_a_dictation_without_outputs_reaches_none(bench):
    bench.add("typist")
    await bench.load()
    assert await bench.dictate(" one", outputs=False) == "one"
    assert bench["typist"].calls == []


async def test_a_password_reaches_no_plugin(bench):
    for name in ("typist", "log"):
        bench.add(name)
    bench.add("watcher", WATCHER)
    await bench.load()
    bench["typist"].target = Target(purpose="password")
    await bench.dictate(Heard(" hunter", " two"))
    await bench.until(lambda: bench["watcher"].calls)
    for name in ("typist", "log"):
        assert bench[name].calls == [("start", None, {}), ("stop", "", "stop")]
    assert bench["watcher"].calls == [Done("", "stop", id=1)]
    assert bench.errors == ["granited writes nothing into a password field"]

    bench["typist"].target = Target()
    await bench.dictate(" next")
    assert ("commit", "next") in bench["log"].calls


async def test_a_slow_target_does_not_hold_up_the_start_and_still_guards_a_password(
    bench, monkeypatch
):
    monkeypatch.setattr(writer, "TARGET_SECONDS", 0.05)
    bench.add("log")
    source = """
    @hookimpl
    def describe_target():
        gate.wait()
        return granited.Target(purpose="password")
    """
    bench.add("slow", source)
    await bench.load()
    writing = bench.begin()
    assert (await writing.dictation()).target == Target()
    bench["slow"].gate.set()
    await bench.until(lambda: writing.concealed)
    await writing.write(Heard(" hunter"))
    await writing.finish("stop")
    assert "hunter" not in repr(bench["log"].calls)


async def test_a_password_field_met_by_the_last_words_keeps_them_from_the_other_plugins(bench):
    source = """
    @hookimpl
    def on_load(host): globals()["host"] = host
    @hookimpl
    def describe_target(): return granited.Target()
    @hookimpl
    def on_stop(text):
        time.sleep(0.1)
        if "hunter" in text:
            host.conceal()
    """
    bench.add("typist", source)
    bench.add("log", "@hookimpl\ndef on_stop(text): calls.append(text)")
    bench.add("watcher", WATCHER)
    await bench.load()
    assert await bench.dictate(" hunter") == "hunter"
    await bench.dictate(" next")
    assert bench["log"].calls == ["", "next"]
    await bench.until(lambda: len(bench["watcher"].calls) == 4)
    assert bench["watcher"].calls[1] == Done("", "stop", id=1)


async def test_a_lock_drops_queued_text_even_if_the_screen_unlocks_again(bench):
    bench.add("typist", GATED_TYPIST)
    await bench.load()
    writing = bench.begin()
    await writing.write(Heard(" one"))
    await bench.until(lambda: bench["typist"].calls)
    await writing.write(Heard(" two"))
    bench.host.set_locked(True)
    bench.host.set_locked(False)
    bench["typist"].gate.set()
    await writing.finish("stop")
    assert bench["typist"].calls == ["one", "lock"]
    assert writing.text == "one two"


async def test_repeat_types_again_but_not_into_a_locked_screen(bench):
    bench.add("typist")
    await bench.load()
    await bench.host.repeat("once")
    bench.host.set_locked(True)
    await bench.host.repeat("twice")
    assert bench["typist"].calls == [("repeat", "once")]


async def test_repeat_is_refused_when_nothing_types(bench):
    await bench.load()
    with pytest.raises(RefusedError, match="no plugin that types"):
        await bench.host.repeat("once")


async def test_a_slow_output_holds_up_nobody_and_loses_nothing(bench, monkeypatch):
    monkeypatch.setattr(writer, "BYSTANDER_SECONDS", 0.05)
    bench.add("typist")
    bench.add("slow", "@hookimpl\ndef on_commit(text): gate.wait(); calls.append(text)")
    await bench.load()
    await bench.dictate(" one", " two")
    assert bench["typist"].calls[-1] == ("stop", "one two", "stop")
    assert bench["slow"].calls == []
    bench["slow"].gate.set()
    await bench.until(lambda: bench["slow"].calls == ["one", " two"])


async def test_levels_do_not_pile_up_behind_a_slow_watcher(bench):
    bench.add("slow", "@hookimpl\ndef on_event(event): calls.append(event); gate.wait()")
    await bench.load()
    bench.publish([Commit("a")])
    await bench.until(lambda: bench["slow"].calls)
    bench.publish([*map(Level, range(5000)), Commit("b")])
    bench["slow"].gate.set()
    await bench.until(lambda: bench["slow"].calls == [Commit("a"), Level(4999), Commit("b")])


async def test_a_plugin_can_control_the_daemon_and_describe_itself(bench):
    source = """
    @hookimpl
    def on_load(host): host.control("toggle")
    @hookimpl
    def describe_status(): return granited.Status("no pedal", ok=False, remedy="plug it in")
    """
    bench.add("pedal", source)
    await bench.load()
    await bench.until(lambda: bench.commands == ["toggle"])
    status = (await bench.statuses())["pedal"]
    assert (status.state, status.ok) == ("loaded", False)
    assert (status.detail, status.remedy) == ("no pedal", "plug it in")
