"""Stand-in GPUs, for every process that has this folder on its path. They compute on the CPU.

The file $STAND_IN_GPUS/PROVIDER says how each behaves, and PROVIDER.log what was asked of it.
"""

import os
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from granited.model.cpu import CpuEncoder
from granited.model.encoder import Pace
from granited.model.gpu.device import UnavailableError
from granited.model.gpu.devices import DEVICES

# What onnxruntime says when a card is full.
NO_MEMORY = "bfc_arena.cc:359 Failed to allocate memory for requested buffer of size 33554432"


def misbehave(fault, frames=None):
    match fault:
        case "raises":
            raise RuntimeError("CUDA failure 999: unknown error\nand a page of detail")
        case "runs out of memory":
            raise RuntimeError(NO_MEMORY)
        case "aborts":
            os.abort()
        case "hangs":
            time.sleep(600)
        case "is slow" if frames:
            time.sleep(0.5)
        case "gives NaN" if frames:
            return replace(frames, all_scores=frames.all_scores * np.nan)
        case "mishears" if frames:
            return replace(frames, all_tokens=frames.all_tokens[::-1])
    return frames


class Encoder:
    """Like a GPU it has no past. It is quick at whatever it has heard before, as in a trial."""

    pace = Pace(interval=1, window=125)

    def __init__(self, gpu, folder):
        self.gpu, self.cpu, self.known = gpu, CpuEncoder(folder), {}

    def read(self, samples, first_frame, lead):
        if (key := samples.tobytes()) not in self.known:
            [self.known[key]] = self.cpu.read_clips([samples])
        behaviour = self.gpu.behaviour
        if behaviour.endswith(" later") and len(self.known) > 3:
            behaviour = behaviour.removesuffix(" later")
        return misbehave(behaviour, self.known[key])

    def read_clips(self, clips):
        # All at once, as a batch takes them.
        return (self.read(clip, 0, None) for clip in list(clips))

    def reader(self):
        return self

    def interrupt(self):
        pass


class Gpu:
    def __init__(self, provider):
        self.precision = DEVICES[provider].precision
        self.file = Path(os.environ["STAND_IN_GPUS"], provider)

    @property
    def behaviour(self):
        return self.file.read_text()

    def fingerprint(self):
        if not self.file.exists():
            raise UnavailableError("no driver")
        return os.environ.get("STAND_IN_DRIVER", "1")

    def card(self):
        return "Stand-in"

    def load(self, folder):
        with self.file.with_suffix(".log").open("a") as log:
            print(os.getpid(), file=log)
        misbehave(self.behaviour)
        return Encoder(self, next(folder.parent.glob("int8-*")))


if "STAND_IN_GPUS" in os.environ:
    DEVICES.update({provider: Gpu(provider) for provider in DEVICES})
