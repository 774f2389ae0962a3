"""A short listen, to tell whether the microphone hears anything."""

import asyncio

import msgspec

from granited.audio.microphone import Microphone
from granited.audio.samples import SILENCE_DB, decibels
from granited.audio.settings import MicrophoneSettings


def measure_level(settings: MicrophoneSettings, seconds: float = 1) -> tuple[str, float]:
    """The source's name, and the level in dB of its loudest block."""
    return asyncio.run(_measure(msgspec.structs.replace(settings, mode="on-demand"), seconds))


async def _measure(settings: MicrophoneSettings, seconds: float) -> tuple[str, float]:
    microphone = Microphone(settings, warn=lambda _: None)
    microphone.start()
    try:
        async with microphone.listen() as capture:
            capture.finish(seconds)
            levels = [decibels(samples) async for samples in capture]
            return capture.name, max(levels, default=SILENCE_DB)
    finally:
        await microphone.close()
