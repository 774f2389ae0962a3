import numpy as np
import pytest
from tokenizers import Tokenizer

from granited.model.cache import prepare
from granited.model.encoder import BLANK, Frames
from granited.model.settings import ModelSettings
from granited.model.vocabulary import Vocabulary
from granited.model.words import join


@pytest.fixture(scope="module")
def tokenizer(model):
    return Tokenizer.from_file(str(prepare(ModelSettings()) / "tokenizer.json")).compile()


def frames_of(tokens):
    frames = Frames.blank(len(tokens))
    frames.tokens[:, 0] = tokens
    return frames


def saying(tokenizer, text):
    return frames_of([each for token in tokenizer.encode(text).ids for each in (token, BLANK)])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Yes," he said.', [(' "Yes', ',"'), (" he", ""), (" said", ".")]),
        ("¿Qué tal? Ça va ?", [(" ¿Qué", ""), (" tal", "?"), (" Ça", ""), (" va", " ?")]),
        ("3.14 or 1,000.", [(" 3.14", ""), (" or", ""), (" 1,000", ".")]),
        ("鬱だ。OK", [(" 鬱", ""), ("だ", "。"), ("OK", "")]),
        ("key,. Speak", [(" key", "."), (" Speak", "")]),
        ("!", []),
    ],
)
def test_words_and_their_marks(model, tokenizer, text, expected):
    words = model.decoder.decode(saying(tokenizer, text))
    assert [(word.body, word.mark) for word in words] == expected


def test_a_run_of_one_token_is_one_word_and_a_blank_makes_it_two(model, tokenizer):
    [five] = tokenizer.encode("five").ids
    words = model.decoder.decode(frames_of([1, five, five, BLANK, five]), first_frame=100)
    times = [(word.text, round(word.start, 2), round(word.end, 2)) for word in words]
    assert times == [(" five", 8.08, 8.24), (" five", 8.32, 8.4)]


def test_a_rival_word_lowers_confidence_but_unsure_timing_does_not(model, tokenizer):
    five, four = tokenizer.encode("five four").ids
    frames = frames_of([five, BLANK, BLANK, BLANK, BLANK, BLANK, five])
    frames.tokens[[0, 1, 6], 1] = BLANK, five, four
    frames.scores[[0, 1, 6], :2] = np.log([0.6, 0.4])
    confidence = [word.confidence for word in model.decoder.decode(frames)]
    assert confidence == pytest.approx([1, 0.2], abs=0.01)


@pytest.mark.parametrize(
    ("said", "entries", "written"),
    [
        ("Open git hub, then node js.", ["GitHub", "Node.js"], "Open GitHub, then Node.js."),
        ('Ask "bela bartok" now', ["Béla Bartók"], 'Ask "Béla Bartók" now'),
        ("We met Katherine there", ["Katharine"], "We met Katharine there"),
        ("We met Roberts there", ["Robert"], "We met Roberts there"),
        ("Plan c is what is left", ["C++", "whatis"], "Plan c is what is left"),
        ("an iphone or phones", ["iPhone", "Phone"], "an iPhone or phones"),
    ],
)
def test_the_vocabulary_respells_whole_words(model, tokenizer, said, entries, written):
    assert join(model.decode(saying(tokenizer, said), 0, Vocabulary(entries))) == written


def test_an_entry_whose_timing_is_unsure_is_not_written_twice(model, tokenizer):
    though, enough = tokenizer.encode("though enough").ids
    frames = frames_of([though, BLANK, enough, BLANK])
    frames.tokens[0, 1], frames.scores[0, :2] = enough, np.log([0.8, 0.2])
    assert join(model.decode(frames, 0, Vocabulary(["enough"]))) == "though enough"


@pytest.mark.parametrize(("chance", "written"), [(0.05, "the winter"), (1e-5, "the window")])
def test_an_entry_wins_only_if_the_model_considered_it(model, tokenizer, chance, written):
    the, window, winter = tokenizer.encode("the window winter").ids
    frames = frames_of([the, BLANK, window, BLANK])
    frames.tokens[2, 1], frames.scores[2, :2] = winter, np.log([1 - chance, chance])
    assert join(model.decode(frames, 0, Vocabulary(["winter"]))) == written
