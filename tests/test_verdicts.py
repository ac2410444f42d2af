"""The three grades. The cases are model-labelled."""

import pytest
from conftest import new_pipeline
from samples import STORY

from spacy_align import AlignError, align


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("We store and sort your letters.", "We store, sort, and sell your letters."),
        ("The crate weighs 5 lb.", "The crate weighs £5."),
        ("The barge carries 9 tons.", "The barge carries 9 tonnes."),
        ("The mill is insured.", "The mill was insured."),
        ("See https://example.com/terms/2.0/ now.", "See https://example.com/terms/2.1/ now."),
        ("Rent is due by June.", "Rent is due from June."),
        ("The clinic trains fathers.", "The clinic trains mothers."),
        ("Rent is due in March and tax in July.", "Rent is due in July and tax in March."),
    ],
)
def test_a_change_without_evidence_is_never_the_same(modern, old, new):
    result = align(modern, old, new)
    assert result.verdict != "same" and result.differences
    assert all(one.reason and one.verdict != "same" for one in result.differences)


@pytest.mark.parametrize(
    ("old", "new"),
    [("two dozen", "24"), ("half a dozen", "6"), ("two trillion", "2,000,000,000,000")],
)
def test_other_spellings_of_a_number(modern, old, new):
    assert align(modern, f"We sold {old} eggs.", f"We sold {new} eggs.").verdict == "same"


def test_an_ambiguous_date_is_unsure(nlp):
    result = align(nlp, "It is due on 03/04/2025.", "It is due on 3 April 2025.")
    assert result.verdict == "unsure" and "two ways" in result.differences[0].reason


def test_strictness_moves_the_line():
    pair = "They bought a big house.", "They bought a large house."
    verdicts = [align(new_pipeline("lite", strictness=one), *pair).verdict for one in (0.7, 1)]
    assert verdicts == ["same", "unsure"]
    with pytest.raises(AlignError, match="from 0 to 1"):
        new_pipeline("lite", strictness=2)


def test_small_doubts_do_not_add_up(nlp):
    old = " ".join(f"{source[:-1]} near a big house." for source, _ in STORY)
    assert align(nlp, old, old.replace("big house", "large house")).verdict != "changed"


@pytest.mark.parametrize(
    ("old", "new", "link"),
    [
        (
            "Rent is due in March and tax is due in July",
            "Rent is due in July and tax is due in March",
            4,
        ),
        (
            "Ann comes on Monday and Ben comes on Friday",
            "Ann comes on Friday and Ben comes on Monday",
            3,
        ),
        ("Cats nad dogs sleep", "Cats and dogs sleep", 1),
        ("We know taht you left", "We know that you left", 2),
        ("You cna leave now", "You can leave now", 1),
    ],
)
def test_values_keep_their_place_and_slips_their_word(modern, old, new, link):
    assert [j for i, j in align(modern, old, new).pairs if i == link] == [link]
