import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_align import align, apply_edits
from spacy_align.meaning.revisions.edits import find_edits
from spacy_align.meaning.revisions.linked_phrases import find_phrases
from spacy_align.meaning.revisions.substitutions import kind_of


def test_phrases(modern):
    result = align(
        modern, "Her father passed away at the United Nations.", "Her father died at the UN."
    )
    assert {("passed away", "died"), ("United Nations", "UN")} <= {
        (a.text, b.text) for a, b in result.phrases
    }


def test_a_phrase_does_not_swallow_another():
    assert find_phrases([(0, 0), (2, 0), (1, 1)]) == [
        ((0, 1), (0, 1)),
        ((1, 2), (1, 2)),
        ((2, 3), (0, 1)),
    ]
    assert find_phrases([(0, 0), (2, 0)]) == [((0, 3), (0, 1))]


def test_each_operation(nlp):
    edits = align(nlp, "They quickly bought a house.", "They purchased a wooden house.").edits
    assert list(map(repr, edits)) == [
        "keep 'They'",
        "delete 'quickly'",
        "substitute 'bought' -> 'purchased' (synonym)",
        "keep 'a'",
        "insert 'wooden'",
        "keep 'house.'",
    ]


def test_a_moved_clause_is_one_move(modern):
    edits = align(
        modern,
        "When the big storm ended, the whole village went down to the beach.",
        "The whole village went down to the beach when the large storm ended.",
    ).edits
    (move,) = (edit for edit in edits if edit.op == "move")
    assert (move.source.text, move.target.text) == (
        "When the big storm ended",
        "when the large storm ended",
    )
    assert [edit.kind for edit in move.changes if edit.kind] == ["case", "synonym"]
    assert [edit.source.text for edit in edits if edit.op in ("insert", "delete")] == [","]


@pytest.mark.parametrize(
    ("source", "target", "kind"),
    [
        ("the [Table] broke", "the [table] broke", "case"),
        ("they [recieved] it", "they [received] it", "spelling"),
        ("a red [colour] here", "a red [color] here", "spelling"),
        ("an [e-mail] came", "an [email] came", "spelling"),
        ("they [go] home", "they [went] home", "inflection"),
        ("the [dog] ran", "the [dogs] ran", "inflection"),
        ("he [passed away] young", "he [died] young", "synonym"),
        ("a [big] house", "a [large] house", "synonym"),
        ("the [United Nations] met", "the [UN] met", "name"),
        ("we met [John] there", "we met [Peter] there", "name"),
        ("we saw [four] men", "we saw [4] men", "number"),
        ("it rose [3.5] points", "it rose [35] points", "number"),
        ("a [hot] day", "a [cold] day", "other"),
        ("we meet [daily] here", "we meet [weekly] here", "other"),
        ("we meet [twice] here", "we meet [often] here", "other"),
        ("the [licensor] pays", "the [licensee] pays", "other"),
        ("the [mortgagor] pays", "the [mortgagee] pays", "other"),
        ("it is [sortable] now", "it is [unsortable] now", "other"),
        ("the [cat] ran", "the [car] ran", "other"),
        ("sit [in] it", "sit [on] it", "other"),
    ],
)
def test_kinds_of_substitution(nlp, source, target, kind):
    spans = (
        nlp(t.replace("[", "").replace("]", "")).char_span(t.index("["), t.index("]") - 1)
        for t in (source, target)
    )
    assert kind_of(*spans) == kind


TOKENS = st.lists(
    st.tuples(st.sampled_from(["a", "A", "b", "c", "dog", ",", "\n"]), st.booleans()), max_size=12
)


@given(TOKENS, TOKENS, st.sets(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=14))
def test_edits_of_any_links_cover_each_text_once(ours, theirs, links):
    source, target = (
        Doc(Vocab(), [w for w, _ in side], [s for _, s in side]) for side in (ours, theirs)
    )
    edits = find_edits(
        source, target, sorted((i, j) for i, j in links if i < len(source) and j < len(target))
    )
    assert apply_edits(edits) == target.text
    assert sorted(token.i for edit in edits for token in edit.source) == list(range(len(source)))
    assert [token.i for edit in edits for token in edit.target] == list(range(len(target)))


def test_the_phrases_command(run, tmp_path):
    (tmp_path / "in.tsv").write_text(
        "They bought a big house.\tThey bought a large house.\nBig dogs bark.\tLarge dogs bark!\n"
    )
    assert run("phrases", "in.tsv") == "source\ttarget\tcount\nbig\tlarge\t2\n"


def test_a_phrase_that_only_grows_is_an_insertion(nlp):
    source, target = nlp("Watson sold houses"), nlp("John Watson sold brick houses")
    edits = find_edits(source, target, [(0, 0), (0, 1), (1, 2), (2, 3), (2, 4)])
    assert [(edit.op, edit.target.text) for edit in edits] == [
        ("substitute", "John Watson"),
        ("keep", "sold"),
        ("insert", "brick"),
        ("keep", "houses"),
    ]


def test_a_dropped_article_and_an_inflection_are_two_edits(nlp):
    edits = align(nlp, "She gave the advices.", "She gave advice.").edits
    assert [repr(edit) for edit in edits if edit.op != "keep"] == [
        "delete 'the'",
        "substitute 'advices' -> 'advice' (inflection)",
    ]
