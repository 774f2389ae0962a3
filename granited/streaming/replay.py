"""A recording as one dictation, on the fixed step schedule: the same audio gives the same text."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from granited.audio.samples import Samples
from granited.model.model import Model
from granited.model.vocabulary import Vocabulary
from granited.streaming.engine import Engine
from granited.streaming.heard import Heard


def replay(
    model: Model,
    audio: Samples | Iterable[Samples],
    vocabulary: Vocabulary | None = None,
    *,
    phrases: Sequence[str] = (),
    patient: bool = False,
) -> Iterator[Heard]:
    engine = Engine(model, vocabulary, phrases=phrases, patient=patient)
    for samples in [audio] if isinstance(audio, np.ndarray) else audio:
        engine.feed(samples)
        yield from iter(engine.step, None)
    yield engine.finish()
