"""The one audio format inside granited: mono float32 in [-1, 1], at 16 kHz."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE = 16_000
Samples: TypeAlias = NDArray[np.float32]
