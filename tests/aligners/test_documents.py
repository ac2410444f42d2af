from itertools import pairwise

import pytest
from conftest import NAME, new_pipeline
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import STORY, linked_words
from spacy.tokens import Doc

from spacy_align import AlignError, align, apply_edits, pair
from spacy_align.aligners import SURE, Cells
from spacy_align.aligners.documents.blocks import Block
from spacy_align.aligners.documents.borders import across_borders
from spacy_align.text.english import read_parsed
from spacy_align.text.sentence_starts import sentence_starts

OLD = " ".join(source for source, _ in STORY)
INSERTED = "Quantum computers need extremely cold helium."


def revised():
    new = [target for _, target in STORY]
    new[6] = "Several traders complained. They disliked the parking fees."  # split
    new[14:16] = [
        "Volunteers gathered plastic from the beach, and two swans nested near the railway bridge."
    ]
    new.append(new.pop(2))  # moved
    new[9] = INSERTED  # in place of the coast guard
    return " ".join(new)


def test_sentences_are_found(each):
    result = align(each, OLD, revised())
    assert {
        ("Olga", "Olga"),
        ("fees", "fees"),
        ("complained", "complained"),
        ("swans", "swans"),
        ("plastic", "plastic"),
    } <= linked_words(result)
    sentences = [(a.text, b.text) for a, b in result.sentences]
    assert STORY[2] in sentences and len(sentences) == 20
    assert not any("coast guard" in a or b == INSERTED for a, b in sentences)
    assert {"helium"} <= {
        token.text for token in result.unaligned_target
    } and 0.6 < result.similarity < 1
    assert apply_edits(result.edits) == revised()


def test_a_word_that_went_to_the_next_sentence_makes_no_pair(modern):
    old = [
        "A thirsty crow found a jug of water in the garden.",
        "She dropped pebbles into it until she could drink.",
    ]
    new = [
        "A thirsty bird found some water in the garden.",
        "The crow dropped pebbles into the jug until she could drink.",
    ]
    result = align(modern, " ".join([*old, OLD]), " ".join([*new, OLD]))
    found = [(a.text, b.text) for a, b in result.sentences if a.text in old]
    assert found == list(zip(old, new, strict=True))


def test_a_moved_sentence_is_one_move(nlp):
    moves = [
        edit
        for edit in align(nlp, OLD, revised()).edits
        if edit.op == "move" and "rye bread" in edit.source.text
    ]
    assert len(moves) == 1 and "blue cart" in moves[0].target.text


def test_mirrored_stored_and_explained(modern):
    doc = modern(pair(modern, OLD, revised()))
    result = doc._.alignment
    back = align(modern, revised(), OLD)
    assert back.pairs == sorted((j, i) for i, j in result.pairs)
    assert (result.matrix == back.matrix.T).all() and back.similarity == result.similarity
    assert {(b.start, a.start) for a, b in back.sentences} == {
        (a.start, b.start) for a, b in result.sentences
    }
    assert len(doc._.alignment_data["result"]["probs"]) < 5 * len(doc)
    i, j = next((i, j) for i, j in result.pairs if result.source[i].text == "crates")
    assert modern.get_pipe(NAME).explain(result, i, j).evidence["Spelling"] != 0
    assert modern.get_pipe(NAME).explain(result, 0, j).evidence == {}


def test_one_sentence_against_a_long_text(nlp):
    result = align(nlp, STORY[12][1], OLD)
    assert [b.text for _, b in result.sentences] == [STORY[12][0]]


def test_unrelated_long_texts(nlp):
    result = align(nlp, OLD, f"{INSERTED} " * 30)
    assert result.pairs == [] and result.similarity == 0 and not result.is_paraphrase


def test_one_word_many_times(nlp):
    assert len({i for i, _ in align(nlp, ["dog"] * 1000, ["dog"] * 1001).pairs}) > 500


def test_a_text_without_sentence_breaks(nlp):
    old, new = (
        [w.strip(".,").lower() for texts in STORY for w in texts[side].split()] for side in (0, 1)
    )
    result = align(nlp, old, new)
    assert sum(old[i] == new[j] for i, j in result.pairs) > 0.75 * len(old)


def test_the_limit_is_checked_before_parsing(monkeypatch):
    nlp = new_pipeline(max_tokens=50)
    monkeypatch.setattr("spacy_align.pipeline.parsing.run_pipes", None)
    for call in (align, pair):
        with pytest.raises(AlignError, match=r"limit is 50.*max_tokens"):
            call(nlp, "Short.", OLD)
    with pytest.raises(AlignError, match="characters"):
        align(nlp, "word " * 400_000, "Short.")


def test_a_long_stretch_without_a_space_is_cut(nlp):
    text = f"The key is {'x' * 1050} for this dog."
    result = align(nlp, text, "The key is for this dog.")
    assert result.source.text == text and max(map(len, result.source)) == 100
    assert ("dog", "dog") in linked_words(result)


def test_a_run_of_links_crosses_a_sentence_break(nlp):
    source, target = (read_parsed(nlp(text)) for text in ('Go home . " Fine', 'Go home . " Good'))
    blocks = [Block.of([((0, 3), (0, 4))]), Block.of([((3, 5), (4, 5))])]
    cells = Cells.certain([(0, 0), (1, 1), (2, 2)], (), "stage 2")
    assert across_borders(cells, source, target, blocks).links(SURE) == [(i, i) for i in range(4)]


@pytest.mark.parametrize(
    "sentences",
    [
        [
            '"Go home.',
            'Stay there."',
            "He left.",
            '"Why?" she asked.',
            "(Nobody knew.)",
            "It rained.",
        ],
        ["the shop closed .", "we left .", "why ?", "nobody knew ."],
        ["'' come in , please . ''", "'' no ! ''", "he said '' yes '' .", "'' fine '' , i said ."],
        ["Do this.", "1. Open the box.", "2. Read the note."],
    ],
)
def test_marks_decide_where_sentences_start(nlp, sentences):
    text = " ".join(sentences)
    doc = nlp(Doc(nlp.vocab, text.split()) if " ." in text else text)
    starts = [*sentence_starts(read_parsed(doc)), len(doc)]
    assert [doc[a:b].text for a, b in pairwise(starts)] == sentences


@pytest.mark.parametrize("step", [1, -1])
def test_a_merged_sentence_is_aligned_like_its_two_halves(nlp, step):
    first, second = [STORY[at] for at in (4, 12)][::step]
    old = [source.replace(".", " .").split() for source, _ in (STORY[4], STORY[12])]
    new = [first[1].replace(".", " ,").split(), second[1].replace(".", " .").split()]
    others = [source for source, _ in STORY[:4] + STORY[5:12] + STORY[13:]]
    rest = " ".join([*others, INSERTED, INSERTED]).split()
    result = align(nlp, old[0] + old[1] + rest, new[0] + new[1] + rest)
    half = align(nlp, old[::step][0], new[0])
    start = 0 if step == 1 else len(old[0])
    found = dict(zip(result.pairs, result.probs, strict=True))
    assert [found[start + i, j] for i, j in half.pairs] == pytest.approx(half.probs, abs=0.05)
    assert (start + len(old[::step][0]) - 1, len(new[0]) - 1) in found  # the stop and the comma


def test_a_word_that_crosses_a_cut_keeps_its_link(nlp):
    old = "Yesterday the farmer sold twelve goats. His daughter painted the wooden barn."
    new = "The farmer sold twelve goats. His daughter painted the wooden barn yesterday."
    assert ("Yesterday", "yesterday") in linked_words(
        align(nlp, f"{OLD} {old}", f"{OLD} {new.replace('. His', ', and his')}")
    )


def test_names_that_are_spelt_otherwise_find_their_sentence(nlp):
    old, new = (
        "Zhaksybekov met Oyelaranti in Krasnoturyinsk.",
        "Jaksibekov saw Oyelarante in Krasnoturinsk.",
    )
    result = align(nlp, f"{old} {OLD}", f"{OLD} {new}")
    assert (old, new) in [(a.text, b.text) for a, b in result.sentences]


def test_quotation_marks_go_with_the_sentences_that_they_enclose(nlp):
    source, target = (read_parsed(nlp(f'Go home . " {word} then " .')) for word in ("Fine", "Good"))
    blocks = [Block.of([((0, 3), (0, 4))]), Block.of([((3, 8), (4, 8))])]
    cells = Cells.certain([(0, 0), (2, 3), (5, 5), (6, 6)], (), "stage 2")
    assert across_borders(cells, source, target, blocks).links(SURE) == [
        (0, 0),
        (3, 3),
        (5, 5),
        (6, 6),
    ]


def test_a_partner_set_as_a_string_is_cut_alike(nlp):
    doc = nlp.make_doc("A dog.")
    doc._.partner = f"The key is {'x' * 1050}"
    before = [token.text for token in doc._.partner]
    assert before == [token.text for token in nlp(doc)._.partner] and len(before) == 14


PIECES = [text for both in STORY[:8] for text in both] + [
    '"',
    ' " ',
    ".",
    " ",
    "\n\n",
    "?!",
    "(",
    "1. ",
    ", and ",
]
LONG = st.lists(st.sampled_from(PIECES), min_size=45, max_size=60).map("".join)


@settings(max_examples=15)
@given(LONG, LONG)
def test_any_two_long_texts(nlp, source, target):
    there = align(nlp, source, target)
    back = align(nlp, there.target.copy(), there.source.copy())
    assert there.pairs == sorted((j, i) for i, j in back.pairs)
    assert all(0 < prob <= 1 for prob in there.probs) and 0 <= there.similarity <= 1
    assert apply_edits(there.edits) == target
