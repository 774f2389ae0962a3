"""The microphone on real sound servers."""

import asyncio
import contextlib
import shutil
import signal

import numpy as np
import psutil
import pytest

from granited.audio import capture, tap
from granited.audio.microphone import Microphone
from granited.audio.probe import measure_level
from granited.audio.samples import SAMPLE_RATE
from granited.audio.settings import MicrophoneSettings
from granited.errors import MicrophoneError
from granited.model.words import join
from tests.support.pipewire import PipeWire, PulseAudio
from tests.support.session import wait_for
from tests.support.sounds import pitch, silence, sounding_seconds, tone
from tests.support.speech import spoken, words

no_pulseaudio = pytest.mark.skipif(not shutil.which("pulseaudio"), reason="needs pulseaudio")
on_both_servers = pytest.mark.parametrize(
    "server", [PipeWire, pytest.param(PulseAudio, marks=no_pulseaudio)], indirect=True
)


@pytest.fixture
def server(request, session, monkeypatch):
    server = getattr(request, "param", PipeWire)(session)
    session.enter_here(monkeypatch)
    return server


@contextlib.asynccontextmanager
async def running(warn=pytest.fail, **settings):
    microphone = Microphone(MicrophoneSettings(**settings), warn)
    microphone.start()
    try:
        yield microphone
    finally:
        await microphone.close()


async def until_open(server, *names):
    await asyncio.to_thread(wait_for, lambda: server.recorded_sources() == list(names))


async def hear(microphone, server, sound, into="mic"):
    """One dictation, which ends once the sound has come and gone."""
    so_far = silence(0)
    async with microphone.listen() as heard:
        server.play(sound, into, wait=False)
        async for block in heard:
            so_far = np.append(so_far, block)
            if sounding_seconds(so_far) and not sounding_seconds(so_far[-SAMPLE_RATE // 5 :]):
                break
    return so_far


async def pre_roll(microphone):
    async with microphone.listen() as heard:
        return await anext(aiter(heard))


async def test_sound_from_before_the_start_is_whole_and_comes_once(server):
    async with running() as microphone:
        await until_open(server, "mic")
        server.play(tone(20), wait=False)
        await asyncio.sleep(2 * tap.PRE_ROLL_SECONDS)
        async with microphone.listen() as heard:
            heard.finish()
            first, *live = [block async for block in heard]
        again = await pre_roll(microphone)
    assert 0.15 < sounding_seconds(first) <= len(first) / SAMPLE_RATE < 0.7
    # A sample lost or doubled at the join would break the sine's recurrence.
    seam = np.concatenate([first[-100:], live[0][:100]])
    step = 2 * np.cos(2 * np.pi * 440 / SAMPLE_RATE)
    assert np.abs(seam[2:] - step * seam[1:-1] + seam[:-2]).max() < 0.01
    assert len(again) < len(first)
    assert max(map(len, live[-3:])) <= 0.032 * SAMPLE_RATE


@on_both_servers
@pytest.mark.parametrize("rate, channels", [(8000, "mono"), (44100, "left,right,aux0,aux1")])
async def test_any_rate_and_channel_count_gives_the_same_sound(server, rate, channels):
    server.plug("odd", rate, channels)
    async with running() as microphone:
        sound = await hear(microphone, server, tone(0.4), "odd")
    assert pitch(sound) == 440
    assert sounding_seconds(sound) == pytest.approx(0.4, abs=0.06)


@on_both_servers
async def test_the_named_microphone_is_used_and_no_other_stands_in(server):
    server.plug("usb", properties='device.description="Yeti"', default=False)
    async with running(name="yeti") as microphone:
        assert pitch(await hear(microphone, server, tone(0.3, 700), "usb")) == 700
        server.unplug("usb")
        with pytest.raises(MicrophoneError, match="no microphone is named 'yeti'"):
            await pre_roll(microphone)
        await until_open(server)


@on_both_servers
async def test_it_follows_the_default_and_the_config(server):
    async with running() as microphone:
        await until_open(server, "mic")
        server.plug("headset")
        await until_open(server, "headset")
        microphone.configure(MicrophoneSettings(name="mic"))
        await until_open(server, "mic")


@on_both_servers
async def test_the_speakers_are_not_recorded_when_the_last_microphone_goes(server):
    server.add_output("speakers")
    server.play(tone(30), "speakers", wait=False)
    async with running() as microphone:
        with pytest.raises(MicrophoneError, match="disconnected"):
            async with microphone.listen() as heard:
                server.unplug()
                async for block in heard:
                    assert not block.any()
        with pytest.raises(MicrophoneError, match="no microphone was found"):
            await pre_roll(microphone)
        await until_open(server)
        assert microphone.status.startswith("no microphone")

        server.plug()
        await until_open(server, "mic")
        assert microphone.status == "mic"
        assert pitch(await hear(microphone, server, tone(0.3, 700))) == 700


@on_both_servers
async def test_a_monitor_is_used_only_when_it_is_named(server):
    server.add_output("speakers")
    server.pactl("set-default-source", "speakers.monitor")
    async with running() as microphone:
        assert await microphone.check() == "mic"
    async with running(name="speakers.monitor") as microphone:
        assert pitch(await hear(microphone, server, tone(0.3), "speakers")) == 440


@on_both_servers
async def test_it_is_warm_again_after_the_server_is_killed_in_mid_dictation(server):
    async with running() as microphone:
        with pytest.raises(MicrophoneError, match="disconnected"):
            async with microphone.listen() as heard:
                server.stop()
                _ = [block async for block in heard]
        with pytest.raises(MicrophoneError, match="not answering"):
            await pre_roll(microphone)
        server.start()
        await until_open(server, "mic")
        assert pitch(await hear(microphone, server, tone(0.3))) == 440


async def test_a_stream_that_stopped_without_notice_is_replaced_at_the_start(server):
    async with running() as microphone:
        await until_open(server, "mic")
        unlink = ("pw-link", "--disconnect", "mic:capture_MONO", "granited:input_MONO")
        wait_for(lambda: server.session.run(*unlink).returncode == 0)
        await asyncio.sleep(2 * tap.PRE_ROLL_SECONDS)
        assert pitch(await hear(microphone, server, tone(0.3))) == 440


async def test_a_server_that_hangs_ends_the_dictation(server, monkeypatch):
    async with running() as microphone:
        with pytest.raises(MicrophoneError, match="stopped"):
            async with microphone.listen() as heard:
                monkeypatch.setattr(capture, "STALL_SECONDS", 0.3)
                server.processes[0].send_signal(signal.SIGSTOP)
                _ = [block async for block in heard]
        monkeypatch.setattr(capture, "STALL_SECONDS", tap.STALL_SECONDS)
        server.processes[0].send_signal(signal.SIGCONT)
        assert pitch(await hear(microphone, server, tone(0.3))) == 440


async def test_sound_from_before_a_sleep_is_dropped(server, monkeypatch):
    async with running() as microphone:
        await until_open(server, "mic")
        await asyncio.to_thread(server.play, tone(0.5))
        # No test can suspend the machine: only the clock jumps as it would.
        monkeypatch.setattr(tap, "_now", lambda now=tap._now: now() + 3600)
        assert sounding_seconds(await pre_roll(microphone)) < 0.1


async def test_the_lock_releases_it_and_drops_the_pre_roll(server):
    async with running() as microphone:
        async with microphone.listen() as heard:
            microphone.set_locked(True)
            _ = [block async for block in heard]
        await until_open(server)
        with pytest.raises(MicrophoneError, match="locked"):
            await pre_roll(microphone)
        microphone.set_locked(False)
        await until_open(server, "mic")

        await asyncio.to_thread(server.play, tone(0.5))
        microphone.set_locked(True)
        microphone.set_locked(False)
        assert sounding_seconds(await pre_roll(microphone)) < 0.1


@pytest.mark.parametrize("mode, bus", [("on-demand", "usb"), ("auto", "bluetooth")])
async def test_on_demand_and_bluetooth_are_open_only_while_listening(server, mode, bus):
    server.plug("headset", properties=f"device.bus={bus}")
    async with running(mode=mode) as microphone:
        await asyncio.sleep(0)
        await microphone.check()
        assert server.recorded_sources() == []
        async with microphone.listen():
            assert server.recorded_sources() == ["headset"]
        await until_open(server)
        microphone.configure(MicrophoneSettings(mode="warm"))
        await until_open(server, "headset")


async def test_it_can_linger_after_a_dictation(server):
    async with running(mode="linger", linger_seconds=1) as microphone:
        await asyncio.sleep(0)
        await microphone.check()
        assert server.recorded_sources() == []
        await pre_roll(microphone)
        ended = asyncio.get_running_loop().time()
        await until_open(server)
        assert asyncio.get_running_loop().time() - ended >= 0.99


@pytest.mark.parametrize("zeros, rate, channels", [(1.5, 8000, "mono"), (0.3, 96000, "left,right")])
async def test_a_headsets_zeros_and_narrow_band_change_no_word(
    server, model, zeros, rate, channels
):
    said = "Please close the door behind you."
    sound = np.concatenate([silence(zeros), spoken(said), silence(0.3)])
    server.plug("headset", rate, channels)
    async with running(mode="on-demand") as microphone, microphone.listen() as heard:
        await asyncio.to_thread(server.play, sound, "headset")
        heard.finish()
        (found,) = model.transcribe([np.concatenate([block async for block in heard])])
    assert words(join(found)) == words(said)


async def test_lasting_zeros_warn_once(server, monkeypatch):
    monkeypatch.setattr(capture, "ZEROS_SECONDS", 0.2)
    warnings = []
    async with running(warnings.append) as microphone, microphone.listen() as heard:
        seconds = 0
        async for block in heard:
            if (seconds := seconds + len(block) / SAMPLE_RATE) > 0.8:
                break
    assert warnings == ["the microphone mic sends only silence; is it muted?"]


async def test_reopening_leaks_no_threads_or_descriptors(server):
    async def in_use_after(restarts):
        for _ in range(restarts):
            async with running(mode="on-demand") as microphone:
                await pre_roll(microphone)
        return psutil.Process().num_fds(), psutil.Process().num_threads()

    before = await in_use_after(1)
    assert np.subtract(await in_use_after(10), before).max() < 3


def test_the_probe_tells_sound_from_silence(server):
    assert measure_level(MicrophoneSettings(), 0.1) == ("mic", -100)
    server.play(tone(20), wait=False)
    assert wait_for(lambda: -13 < measure_level(MicrophoneSettings(), 0.2)[1] < -9)
