"""From settings to a model that is ready to run."""

from collections.abc import Callable, Mapping

from granited.model.cache import Progress, prepare
from granited.model.cpu import CpuEncoder
from granited.model.decoder import Decoder
from granited.model.model import Model
from granited.model.settings import ModelSettings, Provider


def load_model(
    settings: ModelSettings,
    progress: Progress = lambda *_: None,
    *,
    failed: Mapping[Provider, str] = {},
    trying: Callable[[Provider], None] = lambda _: None,
) -> Model:
    """`failed` holds the providers to pass over, and why. `trying` hears of each one first."""
    trying("cpu")
    folder = prepare(settings, "int8", progress)
    return Model(CpuEncoder(folder, settings.threads), Decoder(folder))
