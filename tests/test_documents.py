import pytest
from conftest import NAME, new_pipeline
from samples import STORY, linked_words

from spacy_align import AlignError, align, apply_edits, pair
from spacy_align.aligners.documents import Block
from spacy_align.aligners.documents.borders import across_borders
from spacy_align.links import SURE, Cells
from spacy_align.sentence import read_doc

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
    assert align(modern, revised(), OLD).pairs == sorted((j, i) for i, j in result.pairs)
    assert len(doc._.alignment_data["result"]["probs"]) < 5 * len(doc)
    i, j = next((i, j) for i, j in result.pairs if result.source[i].text == "crates")
    assert modern.get_pipe(NAME).explain(result, i, j).evidence["Meaning"] > 0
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
    source, target = (read_doc(nlp(text)) for text in ('Go home . " Fine', 'Go home . " Good'))
    blocks = [Block([((0, 3), (0, 4))]), Block([((3, 5), (4, 5))])]
    cells = Cells.certain([(0, 0), (1, 1), (2, 2)], (), "stage 2")
    assert across_borders(cells, source, target, blocks).links(SURE) == [(i, i) for i in range(4)]
