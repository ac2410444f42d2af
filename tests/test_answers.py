"""Answers as chat models write them. The cases are model-labelled."""

import json

import pytest
from samples import STORY

from spacy_align import support

SHOP = "The shop opened in 1987 in Leeds. It has 116 bicycles. Its owner is Maria Okafor."
FERRY = "The ferry leaves the harbour at noon, and takes cars."
RECORD = {"name": "Okafor Cycles", "city": "Leeds", "offers": {"repairs": True, "delivery": False}}


def test_words_claims_and_the_answer_have_scores(modern):
    claims = support(
        modern, SHOP, "The shop opened in 1987. It has 116 bicycles and a famous sauna."
    )
    sound, faulty = claims
    worst = faulty.span[int(faulty.token_scores.argmin())]
    assert len(faulty.token_scores) == len(faulty.span) and worst.text in ("famous", "sauna")
    assert claims.score <= faulty.score < sound.score


def test_a_long_sound_answer_passes(nlp):
    text = " ".join(source for source, _ in STORY)
    assert support(nlp, text, text).score > 0.5


def test_asides_claim_nothing_but_a_claim_in_them_counts(nlp):
    refusal = "Unfortunately, I cannot answer that from the given passages."
    assert not any(claim.checked for claim in support(nlp, SHOP, refusal))
    assert support(nlp, SHOP, "According to passage 1, the shop opened in 1987.").score > 0.5
    assert support(nlp, SHOP, "According to passage 1, the shop opened in 1992.").score < 0.5


def test_a_cell_is_read_with_its_headers(nlp):
    table = "| Shop | Bicycles |\n|---|---|\n| Leeds | {} |"
    right, wrong = (support(nlp, SHOP, table.format(count)).score for count in (116, 300))
    assert right > 0.5 > wrong


def test_the_question_is_no_source(nlp):
    question = "Does the shop sell kayaks in Bristol?"
    assert support(nlp, SHOP, "The shop sells kayaks in Bristol.", question=question).score < 0.5


def test_a_citation_of_the_wrong_source(nlp):
    right, wrong = (
        support(nlp, [SHOP, FERRY], f"The shop has 116 bicycles [{n}].")[0] for n in "12"
    )
    assert right.score == wrong.score > 0.5 and (right.miscited, wrong.miscited) == ([], [1])


def test_a_record_and_its_flags(modern):
    right, wrong = (
        support(modern, [RECORD], f"Okafor Cycles offers {what}.")[0]
        for what in ("repairs", "delivery")
    )
    assert right.score > 0.5 > wrong.score and "offers.delivery" in wrong.paths


@pytest.mark.parametrize(
    "keys",
    [
        ("user_input", "retrieved_contexts", "response"),
        ("input", "retrieval_context", "actual_output"),
    ],
)
def test_a_gate_on_the_files_of_other_tools(run, tmp_path, keys):
    for year, fails in ((1987, False), (1992, True)):
        values = "When did it open?", [SHOP], f"The shop opened in {year}."
        (tmp_path / "in.JSONL").write_text(json.dumps(dict(zip(keys, values, strict=True))))
        run("support", "in.JSONL", "--fail-under", 0.5, "-m", "lite", fails=fails)


def test_rival_keys_are_named(run, tmp_path):
    (tmp_path / "in.jsonl").write_text(
        json.dumps({"context": SHOP, "answer": "A", "response": "B"})
    )
    said = run("support", "in.jsonl", "-m", "lite", fails=True)
    assert "'answer' or 'response'" in said and "--answer-column" in said
