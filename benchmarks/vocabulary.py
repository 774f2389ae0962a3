"""How much a vocabulary mends, what it breaks, and what it costs: whole-file and streaming.

The list holds each word of six or more letters that occurs at most twice in the set, and 500
unrelated ones.
"""

import collections
import random
import re
from pydoc_data.topics import topics

from rapidfuzz.distance import Levenshtein

from benchmarks.dictations import recordings
from benchmarks.live import run_live
from benchmarks.model import load_cpu_model, seconds
from benchmarks.report import print_table
from benchmarks.scoring import units
from granited.model.vocabulary import Vocabulary
from granited.model.words import join
from granited.streaming.engine import Engine
from tests.text.typed import PHRASES


def listed_words(clips):
    counts = collections.Counter(word for clip in clips for word in clip.text.lower().split())
    return [
        word for word, count in counts.items() if count <= 2 and len(word.replace("'", "")) >= 6
    ]


def unrelated_words(clips, count):
    """From the Python documentation's topics, which every Python has."""
    spoken = {word for clip in clips for word in clip.text.lower().split()}
    words = set(re.findall(r"\b[a-z]{6,}\b", " ".join(topics.values()).lower())) - spoken
    return random.Random(0).sample(sorted(words), count)


def errors(clips, texts, listed):
    """Misses on listed words, and the error rate on the others, insertions included."""
    listed = {unit for word in listed for unit in units(word) if len(unit) >= 6}
    misses = others = other_words = 0
    for clip, text in zip(clips, texts, strict=True):
        truth = units(clip.text)
        other_words += sum(word not in listed for word in truth)
        for edit in Levenshtein.editops(truth, units(text)):
            missed = edit.tag != "insert" and truth[edit.src_pos] in listed
            misses += missed
            others += not missed
    return misses, 100 * others / other_words


def whole(model, clip, choices):
    """The text and the seconds that it took, for each vocabulary. One pass serves them all."""
    frames = []
    reading = seconds(frames.extend, model.encoder.read_clips([clip.samples]))
    for vocabulary in choices:
        cost = reading + seconds(model.decode, frames[0], 0, vocabulary)
        yield join(model.decode(frames[0], 0, vocabulary)), cost


def streaming(model, clip, choices):
    """The faster of two runs counts. Their order is mirrored, since the machine's speed drifts."""
    runs = [
        run_live(Engine(model, vocabulary, phrases=PHRASES), clip.samples)
        for vocabulary in (*choices, *reversed(choices))
    ]
    for run, again in zip(runs[: len(choices)], reversed(runs), strict=False):
        yield run.text, min(run.cost, again.cost)


def main():
    model, rows = load_cpu_model(), []
    for name in "libri-1272", "libri-mixed":
        clips = recordings(name)
        listed = listed_words(clips)
        choices = None, Vocabulary(listed + unrelated_words(clips, 500))
        for way in whole, streaming:
            results = zip(*(way(model, clip, choices) for clip in clips), strict=True)
            (plain, plain_costs), (biased, costs) = (zip(*each, strict=True) for each in results)
            before, after = errors(clips, plain, listed), errors(clips, biased, listed)
            misses, others = f"{before[0]} → {after[0]}", f"{before[1]:.2f}% → {after[1]:.2f}%"
            dearer = f"{sum(costs) / sum(plain_costs) - 1:+.1%}"
            rows.append([f"{name}, {way.__name__}", len(listed), misses, others, dearer])
    print_table(["Set", "Listed", "Misses on them", "Errors on other words", "Cost"], rows)


if __name__ == "__main__":
    main()
