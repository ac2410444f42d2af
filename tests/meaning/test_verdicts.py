"""The three grades. The cases are model-labelled."""

import re

import numpy as np
import pytest
from conftest import new_pipeline, pipeline
from hypothesis import assume, given
from hypothesis import strategies as st
from samples import STORY
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_align import AlignError, align, align_pairs
from spacy_align.meaning.judge import passage_entailment
from spacy_align.meaning.judge.judged_pair import JudgedPair

# In each, the brackets hold the old words and the new.
GRAMMAR = [
    ("The firm is [an|the] agent of the owner.", "article"),
    ("The buyer may cancel the [lot|lots].", "plural"),
    ("The buyer insures the [Goods|goods] on arrival.", "capital"),
    ("The mill [is|was] insured.", "tense"),
    ("The tenant [can|could] leave in May.", "modal"),
    ("We return the tools[|,] which are broken.", "comma"),
    ("The lease ends in May and the rent rises[|,] unless we agree.", "comma"),
    ("[Only members|Members only] borrow tools on Sundays.", "elsewhere"),
    ("The driver is [not obliged|obliged not] to stop.", "elsewhere"),
    ("The firm keeps the [owner's|owners'] keys.", "plural"),
    ("The fee is due in 30 [Days|days].", "capital"),
]
PROVED = [
    "The [colour|color] was [levelled|leveled] out.",
    "We met in the [United Kingdom|UK].",
    "It is a [well known|well-known] [by-product|byproduct].",
    "[THE GOODS ARE SOLD WITHOUT ANY WARRANTY|The goods are sold without any warranty].",
    "The tenant [shall|is required to] pay.",
    "The guard is [not aware|unaware] of it.",
    "[The tenant will repair the roof|The roof will be repaired by the tenant].",
    "[They did not sign the lease|The lease was not signed by them].",
    "[If the rent comes late, we may end the lease|We may end the lease if the rent comes late].",
    "We need [the approval of the board|the board's approval].",
    "We stock [cups, plates and bowls|bowls, cups, and plates].",
    "The tools [is|are] in [a|an] attic.",
    "We saw [the the|the] mill.",
    "The [clubs|club's] members left.",
    "She saw a [doctor|physician].",
]
UNPROVED = [
    "The hall is [big|huge].",
    "The tests [show|prove] that it works.",
    "The owner may [re-lease|release] the shop.",
    "It is [a typical|atypical].",
    "The price is [not higher|lower].",
    "The current is 5 [pA|Pa].",
    "The tank holds 5 [kVA|kW].",
    "We hire [old men and women|old women and men].",
    "[Ann and Ben|Ben and Ann] pay 5 and 9 euros respectively.",
    "[The tenant repairs the roof|The roof was repaired by the tenant].",
    "The loan is made [by the bank to|to the bank by] the firm.",
    "We wrote to [Philips|Phillips] today.",
    "The pump is [unserviceable|serviceable].",
    "[Rinse and dry|Dry and rinse] the filter.",
]


def versions(text):
    return [re.sub(r"\[([^]|]*)\|([^]]*)\]", side, text) for side in (r"\1", r"\2")]


def both_ways(nlp, text):
    return align_pairs(nlp, [versions(text), versions(text)[::-1]])


@pytest.mark.parametrize(("text", "word"), GRAMMAR)
def test_good_english_that_differs_in_grammar_is_in_doubt(modern, text, word):
    for result in both_ways(modern, text):
        assert {difference.kind for difference in result.differences} == {"grammar"}
        assert any(word in difference.reason for difference in result.differences)


@pytest.mark.parametrize("text", PROVED)
def test_each_proof(modern, text):
    assert [result.differences for result in both_ways(modern, text)] == [[], []]


@pytest.mark.parametrize("text", UNPROVED)
def test_what_only_looks_like_a_proof(modern, text):
    assert "same" not in [result.verdict for result in both_ways(modern, text)]


def test_sentences_that_change_places(modern):
    for result in both_ways(
        modern, "[The show began. Nobody clapped.|Nobody clapped. The show began.]"
    ):
        assert [difference.kind for difference in result.differences] == ["order"]


def test_a_copy_editor_clears_grammar_and_nothing_else():
    nlp = new_pipeline(copy_editing=True)
    edited, other = (
        align(nlp, *versions(f"We trained [|the] model on {words} texts."))
        for words in ("long", "[long|legal]")
    )
    stored = Doc(Vocab()).from_bytes(edited.source.to_bytes())._.alignment
    assert edited.verdict == stored.verdict == "same" != other.verdict
    strict = align(pipeline(), edited.source.text, edited.target.text)
    assert strict.verdict == "unsure" and strict.same_meaning == edited.same_meaning > 0.7


def test_a_synonym_is_never_changed(modern):
    for text in ("She has [hypertension|high blood pressure].", "The room is [tiny|small]."):
        for result in both_ways(modern, text):
            assert result.verdict != "changed"


def test_no_difference_is_listed_twice(nlp):
    result = align(
        nlp,
        "Patients who cannot swallow get the intravenous form of the drug twice a day.",
        "The injectable drug is given twice a day to patients who cannot swallow.",
    )
    assert sum("intravenous" in difference.source.text for difference in result.differences) == 1


@given(st.sampled_from(STORY), st.data())
def test_any_word_that_comes_is_seen(pair, data):
    words = pair[0].split()
    extra = data.draw(st.sampled_from(["only", "not", "all", "may", "or", "net", "(", "5", "some"]))
    at = data.draw(st.integers(1, len(words) - 1))
    assume(extra not in words)
    longer = " ".join([*words[:at], extra, *words[at:]])
    assert align(pipeline("lite"), pair[0], longer).verdict != "same"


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
    assert all(
        difference.reason and difference.verdict != "same" for difference in result.differences
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [("two dozen", "24"), ("half a dozen", "6"), ("two trillion", "2,000,000,000,000")],
)
def test_other_spellings_of_a_number(modern, old, new):
    assert align(modern, f"We sold {old} eggs.", f"We sold {new} eggs.").verdict == "same"


def test_an_ambiguous_date_is_unsure(nlp):
    result = align(nlp, "It is due on 03/04/2025.", "It is due on 3 April 2025.")
    assert result.verdict == "unsure" and "two ways" in result.differences[0].reason


@pytest.mark.parametrize(
    ("sentence", "old", "new", "is_slip"),
    [
        ("The mayor {} the crew after the storm.", "commanded", "commended", True),
        ("The deed was signed by Ann {} in May.", "Philips", "Phillips", True),
        ("The goods are shipped to {} in May.", "Ireland", "Iceland", False),
        ("The {} bears the cost of the transfer.", "payer", "payee", False),
        ("The goods are shipped to {} in May.", "Iran", "Iraq", False),
    ],
)
def test_words_one_letter_apart_may_be_a_slip(modern, sentence, old, new, is_slip):
    (difference,) = align(modern, sentence.format(old), sentence.format(new)).differences
    assert ("mistyped" in difference.reason) == is_slip
    assert difference.verdict == "unsure" or not is_slip


def test_the_encoder_reads_only_what_it_can_judge(nlp):
    def is_read(new):
        result, asked = align(nlp, "With years of work, she won the prize.", new), []

        def entail(*texts):
            asked.append(texts)
            return np.log([0.1, 0.8, 0.1])

        assert JudgedPair((result.source, result.target), result.cells, entail=entail).differences
        return bool(asked)

    assert not is_read("After years of work she won a prize.")
    assert is_read("With years of work, he won the prize.")
    assert is_read("With years of work, she won the race.")


@pytest.mark.parametrize(
    ("new", "with_sure_encoder"),
    [
        ("The mill sold 40 tons of flour to the army in Leeds.", "unsure"),
        ("The mill sold 90 tons of flour.", "changed"),
    ],
)
def test_links_and_encoder_that_disagree_are_unsure(nlp, monkeypatch, new, with_sure_encoder):
    result = align(nlp, "The mill sold 40 tons of flour.", new)
    # The network that joins the two readers sides with the links.
    monkeypatch.setattr(passage_entailment, "_rescaled", lambda log_odds, _: log_odds)

    def verdict(probs):
        docs = result.source, result.target
        return JudgedPair(docs, result.cells, entail=lambda *_: np.log(probs)).judgement.verdict

    assert verdict([0.5, 0.4, 0.1]) == "changed"
    assert verdict([0.98, 0.01, 0.01]) == with_sure_encoder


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


@pytest.mark.parametrize(
    ("target", "is_same"),
    [
        ("A house in Geneva was bought by the UN.", True),
        ("The UN was bought by a house in Geneva.", False),
        ("A house in Geneva was bought by the EU.", False),
    ],
)
def test_an_acronym_keeps_its_role_in_another_voice(nlp, target, is_same):
    result = align(nlp, "The United Nations bought a house in Geneva.", target)
    assert (result.verdict == "same") == is_same
