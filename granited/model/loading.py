"""From settings to a model that is ready to run, on the best provider that works."""

import logging
import math
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from granited.errors import ModelError
from granited.model.architecture import FRAME_SECONDS
from granited.model.cache import Progress, graph_folder, prepare
from granited.model.cpu import CpuEncoder
from granited.model.decoder import Decoder
from granited.model.encoder import Encoder
from granited.model.gpu.device import summary
from granited.model.gpu.devices import DEVICES
from granited.model.gpu.verdict import Memory, Verdict
from granited.model.guard import Guard
from granited.model.model import Model
from granited.model.settings import ModelSettings, Provider

log = logging.getLogger(__name__)

# A slow GPU steps less often, so that the desktop keeps the rest of its time.
_SHARE_OF_GPU = 0.5


def load_model(
    settings: ModelSettings,
    progress: Progress = lambda *_: None,
    *,
    failed: Mapping[Provider, str] = {},
    trying: Callable[[Provider], None] | None = None,
    warn: Callable[[str], None] = log.warning,
) -> Model:
    """`failed` holds the providers to pass over, and why. `trying` hears of each one first.

    A caller that gives `trying` supervises: a pass that fails raises, and a new process is best
    after that. For any other, the model itself moves on to the next provider.
    """
    choice = _Choice(settings, progress, trying or (lambda _: None), warn, dict(failed))
    choice.trying("cpu")
    decoder = Decoder(prepare(settings, "int8", progress))
    encoder = choice.load()
    guard = Guard(encoder) if trying else Guard(encoder, choice.after_failure)
    return Model(guard, decoder, choice.provider, choice.reason)


def _too_slow(verdict: Verdict) -> str:
    return f"{verdict.card} is slower than the CPU" if verdict.speed <= 1 else ""


@dataclass
class _Choice:
    settings: ModelSettings
    progress: Progress
    trying: Callable[[Provider], None]
    warn: Callable[[str], None]
    failed: dict[Provider, str]
    provider: Provider = "cpu"
    _merit: str = field(default="", init=False)

    @property
    def reason(self) -> str:
        if self.settings.device == "cpu":
            return "as model.device says"
        passed_over = [f"{provider}: {why}" for provider, why in self.failed.items()]
        return "; ".join(filter(None, [self._merit, *passed_over]))

    def load(self) -> Encoder:
        named = self.settings.device
        gpus = [] if named == "cpu" else sorted(DEVICES, key=lambda provider: provider != named)
        for self.provider in gpus:
            if self.provider not in self.failed:
                try:
                    return self._load_gpu(self.provider)
                except Exception as error:
                    why = self.failed[self.provider] = summary(error)
                    if self.provider == named:
                        self.warn(f'model.device is "{named}", which cannot be used: {why}')
        self.provider = "cpu"
        self.trying("cpu")
        return CpuEncoder(prepare(self.settings, "int8"), self.settings.threads)

    def after_failure(self, error: Exception) -> Encoder:
        if self.provider == "cpu":
            raise error
        why = self.failed[self.provider] = summary(error)
        self.warn(f"the model failed on {self.provider}: {why}")
        return self.load()

    def _load_gpu(self, provider: Provider) -> Encoder:
        device, named = DEVICES[provider], provider == self.settings.device
        folder = graph_folder(self.settings, device.precision)
        memory = Memory(provider, device.fingerprint(), folder, self.settings.threads)
        verdict = memory.recall()
        if not verdict or (named and verdict.fault):
            from granited.model.gpu.trial import try_out

            self.trying(provider)
            verdict = try_out(provider, self.settings, self.progress)
            if verdict.lasting:
                memory.keep(verdict)
        if fault := verdict.fault or ("" if named else _too_slow(verdict)):
            if verdict.lasting and not named:
                shutil.rmtree(folder, ignore_errors=True)
            raise ModelError(fault)
        prepare(self.settings, device.precision, self.progress)
        self.trying(provider)
        # If loading takes the process down, the next start holds a trial, which cannot.
        memory.forget()
        encoder = device.load(folder)
        memory.keep(verdict)
        interval = math.ceil(verdict.step_seconds / _SHARE_OF_GPU / FRAME_SECONDS)
        encoder.pace = replace(encoder.pace, interval=interval)
        self._merit = f"{verdict.card}, {verdict.speed:.1f} times as fast as the CPU"
        return encoder
