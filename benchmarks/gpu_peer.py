"""transformers on the same GPU, for `benchmarks.gpu`. It needs an environment of its own, with
torch, torchaudio, transformers and av, because it cannot share granited's tokenizers.

python benchmarks/gpu_peer.py CHECKPOINT FOLDER
"""

import pickle
import statistics
import sys
import timeit
from pathlib import Path

import av
import numpy as np
import torch
from transformers import AutoProcessor, GraniteSpeech5ForCTC

RATE = 16000
BATCH_SIZES = (8, 16, 32, 64, 128)


def median_seconds(action, repeat):
    action()
    return statistics.median(timeit.repeat(action, number=1, repeat=repeat))


class Peer:
    def __init__(self, checkpoint, dtype):
        self.model = GraniteSpeech5ForCTC.from_pretrained(checkpoint, dtype=dtype).cuda().eval()
        self.processor = AutoProcessor.from_pretrained(checkpoint)

    def features(self, clips):
        """On the GPU, which is quicker than its default."""
        return self.processor.feature_extractor(clips, sampling_rate=RATE, device="cuda")

    def transcribe(self, clips):
        tokens = self.model.generate(**self.features(clips))
        return self.processor.batch_decode(tokens.cpu(), skip_special_tokens=True)

    def transcribe_long(self, samples, batch_size):
        """Plain cuts every 30.72 s, with no overlap: less work than granited does."""
        clips = np.split(samples, range(491520, len(samples), 491520))
        batches = (clips[at : at + batch_size] for at in range(0, len(clips), batch_size))
        return " ".join(text for batch in batches for text in self.transcribe(batch))

    def best_scores(self, clip):
        scores = self.model(**self.features([clip])).logits[0].log_softmax(-1).topk(16)
        return scores.indices.cpu().numpy(), scores.values.cpu().numpy()

    def recorded_encoder(self, clip):
        features = self.features([clip])["input_features"].bfloat16()
        with torch.cuda.stream(torch.cuda.Stream()):
            self.model.encoder(features)
        torch.cuda.synchronize()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            self.model.encoder(features)
        return lambda: (features, graph.replay(), torch.cuda.synchronize())


def read_file(file):
    with av.open(file) as media:
        blocks = [frame.to_ndarray()[0] for frame in media.decode(audio=0)]
    return np.concatenate(blocks) / np.float32(32768)


@torch.inference_mode()
def main(checkpoint, folder):
    clips, window = pickle.loads(Path(folder, "speech.pickle").read_bytes())
    file, peer = f"{folder}/hour.wav", Peer(checkpoint, torch.bfloat16)
    hour = read_file(file)
    batched, size = min(
        (median_seconds(lambda size=size: peer.transcribe_long(hour, size), 3), size)
        for size in BATCH_SIZES
    )
    results = {
        "step": median_seconds(lambda: peer.transcribe([window]), 100),
        "encoder": median_seconds(peer.recorded_encoder(window), 200),
        "samples": batched,
        "file": median_seconds(lambda: peer.transcribe_long(read_file(file), size), 3),
        "batch_size": size,
    }
    torch.backends.cudnn.allow_tf32 = False
    exact = Peer(checkpoint, torch.float32)
    results["frames"] = [exact.best_scores(clip) for clip in clips]
    Path(folder, "peer.pickle").write_bytes(pickle.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
