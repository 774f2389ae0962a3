import numpy as np
import pytest

from granited.model.encoder import BLANK, Frames
from granited.model.lexicon import Lexicon
from granited.model.vocabulary import Vocabulary
from granited.model.words import Word, join
from tests.support.frames import frames_of, saying

SLOT = 8


@pytest.mark.parametrize(
    ("said", "entries", "written"),
    [
        ("Open git hub, then node js.", ["GitHub", "Node.js"], "Open GitHub, then Node.js."),
        ('Ask "bela bartok" now', ["Béla Bartók"], 'Ask "Béla Bartók" now'),
        ("We met Katherine there", ["Katharine"], "We met Katharine there"),
        ("We met Maria there", ["Mario"], "We met Maria there"),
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


@pytest.mark.parametrize(("chance", "written"), [(0.3, "the winter"), (1e-5, "the window")])
def test_an_entry_wins_only_if_the_model_considered_it(model, tokenizer, chance, written):
    the, window, winter = tokenizer.encode("the window winter").ids
    frames = frames_of([the, BLANK, window, BLANK])
    frames.tokens[2, 1], frames.scores[2, :2] = winter, np.log([1 - chance, chance])
    assert join(model.decode(frames, 0, Vocabulary(["winter"]))) == written


def tokens_of(tokenizer, text):
    """`_` is a blank frame."""
    return [t for w in text.split() for t in ([BLANK] if w == "_" else tokenizer.encode(w).ids)]


def two_readings(tokenizer, final, draft, doubt=0.0, cost=0.0):
    """`|` parts both texts into slots of equal length.

    Where they differ, the final reading has this `doubt`, and the draft's words trail silence by
    this `cost`.
    """
    slots = list(zip(final.split("|"), draft.split("|"), strict=True))
    frames, [rival] = Frames.blank(SLOT * len(slots)), tokenizer.encode("five").ids
    for slot, texts in enumerate(slots):
        ours, drafted = (tokens_of(tokenizer, text) for text in texts)
        for frame, token in enumerate(ours, SLOT * slot):
            frames.tokens[frame, 0] = token
            if ours != drafted and doubt:
                frames.tokens[frame, 1], frames.scores[frame, 1] = rival, np.log(doubt)
        rank = int(ours != drafted and cost > 0)
        for frame, token in enumerate(drafted, SLOT * slot):
            frames.draft.tokens[frame, rank] = token
            frames.draft.scores[frame, rank] = -rank * cost / len(drafted)
    return frames


@pytest.mark.parametrize(
    ("final", "draft", "options", "written"),
    [
        ("so||we", "so|comma|we", {}, "so comma we"),
        ("so||we", "so|comma|we", {"cost": 5}, "so comma we"),
        ("so||we", "so|comma|we", {"cost": 12}, "so we"),
        ("so|comma|we", "so|comma|we", {}, "so comma we"),
        ("so|comma||we", "so|comma|comma|we", {}, "so comma comma we"),
        ("so|com|we", "so|comma|we", {"cost": 3}, "so comma we"),
        ("so|line|we", "so|new line|we", {"cost": 3}, "so new line we"),
        ("so|karma|we", "so|comma|we", {"doubt": 0.4, "cost": 2}, "so comma we"),
        ("so|karma|we", "so|comma|we", {"doubt": 0.01, "cost": 2}, "so karma we"),
        ("so|come|we", "so|comma|we", {"doubt": 0.7, "cost": 6}, "so comma we"),
        ("so|come|we", "so|comma|we", {"doubt": 0.3, "cost": 6}, "so come we"),
        ("so|Cam|we", "so|comma|we", {"doubt": 0.7, "cost": 6}, "so Cam we"),
        ("in|coma|now", "in|comma|now", {"cost": 2}, "in coma now"),
        ("our|colony|is", "our|colon|is", {}, "our colony is"),
        ("we|recap|it", "we|re cap|it", {}, "we recap it"),
        ("so|month|we", "so|colon|we", {"doubt": 0.4}, "so month we"),
        ("so|see|we", "so|period|we", {"doubt": 0.4}, "so see we"),
    ],
)
def test_a_phrase_comes_from_the_draft_only_where_it_displaces_nothing_sure(
    model, tokenizer, final, draft, options, written
):
    frames = two_readings(tokenizer, final, draft, **options)
    phrases = Lexicon(["comma", "colon", "new line", "cap"])
    assert join(model.decode(frames, 0, None, phrases)) == written


@pytest.mark.parametrize(
    ("final", "draft", "doubt", "written"),
    [
        ("the|upwindow|is", "the|up window|is", 0.9, "the up Window is"),
        ("in|awindow|now", "in|a window|now", 0.9, "in a Window now"),
        ("the|upwindow|is", "the|up window|is", 0.3, "the upwindow is"),
        ("the|upwindow|is", "the|_ window|is", 0.9, "the up Window is"),
        ("the|windowand|door", "the|window|door", 0.9, "the windowand door"),
    ],
)
def test_an_entry_takes_no_word_along_that_was_glued_to_it(
    model, tokenizer, final, draft, doubt, written
):
    frames = two_readings(tokenizer, final, draft, doubt)
    assert join(model.decode(frames, 0, Vocabulary(["Window"]))) == written


@pytest.mark.parametrize(
    ("final", "written"),
    [("foot|no spaceball", "foot no spaceball"), ("foot|no spice", "foot no space")],
)
def test_a_phrase_takes_no_word_along_that_was_glued_to_it(model, tokenizer, final, written):
    frames = two_readings(tokenizer, final, "foot|no space", doubt=0.4)
    assert join(model.decode(frames, 0, None, Lexicon(["no space"]))) == written


@pytest.mark.parametrize(
    ("final", "written"),
    [
        ("semicol|and|we", "semicolon we"),
        ("semicolon|and|we", "semicolon and we"),
        ("semicol|one|day", "semicolon one day"),
    ],
)
def test_a_phrases_last_syllable_is_not_left_behind_as_a_word(model, tokenizer, final, written):
    frames = two_readings(tokenizer, final, f"semicolon|{final.partition('|')[2]}")
    assert join(model.decode(frames, 0, None, Lexicon(["semicolon"]))) == written


def with_runner_up(frames, frame, token, cost):
    frames.tokens[frame, 1], frames.scores[frame, 1] = token, -cost
    return frames


@pytest.mark.parametrize(
    ("phrase", "word", "cost", "written"),
    [
        ("_ _ _ _ _ colon", "and", 2, "so colon we"),
        ("_ _ _ _ _ colon", "and", 6, "so colon and we"),
        ("_ _ _ _ _ colon", "on", 2, "so colon on we"),
        ("_ _ _ _ _ colon?", "and", 2, "so colon? and we"),
        ("colon", "and", 2, "so colon and we"),
        ("_ _ _ _ _ hyphen", "and", 2, "so hyphen and we"),
    ],
)
def test_a_last_syllable_that_the_model_nearly_wrote_is_no_second_word(
    model, tokenizer, phrase, word, cost, written
):
    said = f"so|{phrase}|{word}|we"
    ending = model.decoder.texts.index("on")
    frames = with_runner_up(two_readings(tokenizer, said, said), 2 * SLOT, ending, cost)
    assert join(model.decode(frames, 0, None, Lexicon(["colon", "hyphen"]))) == written


@pytest.mark.parametrize(
    ("final", "draft", "cost", "written"),
    [
        ("our|Web|no space|site", "our|web|no space|site", 2, "our web no space site"),
        ("our|Web|no space|site", "our|web|no space|site", 6, "our Web no space site"),
        ("our|Web|no space|site", "our|Web|no space|site", 2, "our Web no space site"),
        ("Our|Web|no space|site", "Our|web|no space|site", 2, "Our web no space site"),
        ("the Old|Web|no space|", "the Old|web|no space|", 2, "the Old Web no space"),
        ("our|Web|no space|Site", "our|web|no space|Site", 2, "our Web no space Site"),
        ("so.|Web|no space|site", "so.|web|no space|site", 2, "so. Web no space site"),
        ("our|Web|is|here", "our|web|is|here", 2, "our Web is here"),
    ],
)
def test_a_phrase_lends_no_capital_to_the_word_before(
    model, tokenizer, final, draft, cost, written
):
    [lower] = tokenizer.encode("web").ids
    frames = with_runner_up(two_readings(tokenizer, final, draft), SLOT, lower, cost)
    assert join(model.decode(frames, 0, None, Lexicon(["no space"]))) == written


@pytest.mark.parametrize(
    ("drafted", "written"), [("_", "so close bracket we"), ("close", "so close we")]
)
def test_a_phrase_is_completed_though_its_first_word_came_early(model, tokenizer, drafted, written):
    frames = two_readings(
        tokenizer, "so|_ _ _ _ close||we", f"so|_ _ _ _ {drafted}|close bracket|we"
    )
    assert join(model.decode(frames, 0, None, Lexicon(["close bracket"]))) == written


@pytest.mark.parametrize(
    ("final", "draft", "written"),
    [
        ("so|a new line|we", "so|new line|we", "so a new line we"),
        ("so|dash it|was", "so|dash|was", "so dash it was"),
        ("so|open _ _ _ _ the|man", "so|open parenthesis|man", "so open parenthesis the man"),
    ],
)
def test_a_phrase_spares_the_small_word_beside_it(model, tokenizer, final, draft, written):
    frames = two_readings(tokenizer, final, draft, doubt=0.4)
    phrases = Lexicon(["new line", "dash", "open parenthesis"])
    assert join(model.decode(frames, 0, None, phrases)) == written


@pytest.mark.parametrize(
    ("drafted", "written"), [("information", "information comma we"), ("_", "information we")]
)
def test_a_phrase_with_little_room_needs_the_word_before_it_in_the_draft(
    model, tokenizer, drafted, written
):
    frames = two_readings(tokenizer, "information _ _ _ _ we|", f"{drafted} _ comma _ we|")
    assert join(model.decode(frames, 0, None, Lexicon(["comma"]))) == written


def test_a_phrase_does_not_replace_a_word_that_began_long_before_it(model, tokenizer):
    frames = two_readings(tokenizer, "stop|ation", "|open quotation", doubt=0.4)
    frames.tokens[SLOT : 2 * SLOT, 0] = tokenizer.encode("quotation").ids[-1]
    assert join(model.decode(frames, 0, None, Lexicon(["open quotation"]))).startswith("stop")


def test_a_japanese_phrase_gets_no_space(model, tokenizer):
    frames = two_readings(tokenizer, "はい|", "はい|改行")
    assert join(model.decode(frames, 0, None, Lexicon(["改行"]))) == "はい改行"


def test_an_entry_may_come_from_the_draft_but_never_from_silence(model, tokenizer):
    def written(final):
        frames = two_readings(tokenizer, final, "the|winter|came", doubt=0.3)
        return join(model.decode(frames, 0, Vocabulary(["winter"])))

    assert [written("the|window|came"), written("the||came")] == ["the winter came", "the came"]


@pytest.mark.parametrize(
    ("text", "confidence", "count"),
    [
        ("we use git", 1, 1),
        ("we met Ada", 1, 1),
        ("we met Ada kin", 1, 2),
        ("we use git hop", 0.3, 2),
        ("we use git daily", 1, 0),
        ("it is over", 1, 0),
    ],
)
def test_words_wait_only_while_they_could_grow_into_an_entry(text, confidence, count):
    words = [Word(f" {word}", "", 0, 0, confidence) for word in text.split()]
    assert Vocabulary(["GitHub", "Ada King", "overall"]).count_unfinished(words) == count


@pytest.mark.parametrize(
    ("earlier", "at", "doubt", "written"),
    [
        ("comma we", SLOT, 0.4, "so comma we"),
        ("comma we", SLOT, 0.01, "so karma we"),
        ("comma we", 3 * SLOT, 0.4, "so karma we"),
        ("so comma", SLOT, 0.4, "so karma we"),
        ("karma we", SLOT, 0.4, "so karma we"),
    ],
    ids=["had it", "a sure word", "elsewhere", "at the window's end", "did not have it"],
)
def test_the_last_reading_speaks_for_a_phrase(model, tokenizer, earlier, at, doubt, written):
    frames = two_readings(tokenizer, "so|karma|we", "so|comma|we", doubt=doubt, cost=6)
    words = [Word(f" {word}", "", at * 0.08, at * 0.08 + 0.2) for word in earlier.split()]
    assert join(model.decode(frames, 0, None, Lexicon(["comma"]), words)) == written
