"""Writes reference.npz: what transformers makes of the bundled sample, in float32.

Run it with torch, torchaudio and transformers installed. The tests themselves need none of them.
"""

from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForCTC, AutoProcessor

from granited.model.sample import read_sample

MODEL = "ibm-granite/granite-speech-5.0-470m-turboctc"
REVISION = "b8e0718e5b6d70b2e079add8a07c7689c95b89f1"

extractor = AutoProcessor.from_pretrained(MODEL, revision=REVISION).feature_extractor
model = AutoModelForCTC.from_pretrained(MODEL, revision=REVISION, dtype=torch.float32).eval()
arrays = {}
# A clip that ends inside a frame, and one that spans two attention blocks.
for name, clip in {"short": read_sample()[:20_123], "long": np.tile(read_sample(), 2)}.items():
    inputs = extractor(clip, sampling_rate=16_000, return_tensors="pt")
    with torch.no_grad():
        scores, tokens = model(**inputs).logits[0].log_softmax(-1).topk(2)
    arrays |= {f"{name}_tokens": tokens[:, 0], f"{name}_scores": scores}
    arrays.setdefault("short_features", inputs["input_features"][0])
np.savez_compressed(Path(__file__).with_name("reference.npz"), **arrays)
