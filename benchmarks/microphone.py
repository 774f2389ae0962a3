"""What an open microphone costs, and how soon sound flows, against sounddevice on real PipeWire.

python -m benchmarks.microphone
"""

import asyncio
import os
import statistics
import threading
import time

from granited.audio.microphone import Microphone
from granited.audio.samples import SAMPLE_RATE
from granited.audio.settings import MicrophoneSettings
from tests.support.pipewire import PipeWire
from tests.support.session import Session

IDLE_SECONDS = 5
STARTS = 9


def idle_percent():
    time.sleep(0.5)
    before = time.process_time()
    time.sleep(IDLE_SECONDS)
    return 100 * (time.process_time() - before) / IDLE_SECONDS


async def ours(mode):
    microphone = Microphone(MicrophoneSettings(mode=mode), print)
    microphone.start()
    idle = await asyncio.to_thread(idle_percent)
    waits = []
    for _ in range(STARTS):
        start = time.perf_counter()
        async with microphone.listen():
            waits.append(time.perf_counter() - start)
        await asyncio.sleep(0.3)
    await microphone.close()
    return idle, waits


def peer():
    import sounddevice

    flowing = threading.Event()

    def stream():
        return sounddevice.RawInputStream(
            SAMPLE_RATE, SAMPLE_RATE // 50, channels=1, callback=lambda *_: flowing.set()
        )

    with stream():
        idle = idle_percent()
    waits = []
    for _ in range(STARTS):
        flowing.clear()
        start = time.perf_counter()
        with stream():
            flowing.wait()
            waits.append(time.perf_counter() - start)
        time.sleep(0.3)
    return idle, waits


def main():
    with Session() as session:
        PipeWire(session)
        os.environ.clear()
        os.environ.update(session.env)
        rows = {
            "granited, warm": asyncio.run(ours("warm")),
            "granited, on demand": asyncio.run(ours("on-demand")),
            "sounddevice, 20 ms blocks: idle when open, wait when opening": peer(),
        }
    print("| Microphone | Idle, % of a core | Start to first sound, median ms |\n|---|---|---|")
    for name, (idle, waits) in rows.items():
        print(f"| {name} | {idle:.2f} | {1000 * statistics.median(waits):.1f} |")


if __name__ == "__main__":
    main()
