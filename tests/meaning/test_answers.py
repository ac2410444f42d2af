"""Answers as chat models write them. The cases are model-labelled."""

import csv
import json

import pytest
from conftest import DOWNLOADS, needs
from generated import run as word_run
from generated import word_of_xml
from samples import STORY

from spacy_align import support
from spacy_align.meaning.claims.answers import read_answer

SHOP = "The shop opened in 1987 in Leeds. It has 116 bicycles. Its owner is Maria Okafor."
FERRY = "The ferry leaves the harbour at noon, and takes cars."
RECORD = {"name": "Okafor Cycles", "city": "Leeds", "offers": {"repairs": True, "delivery": False}}


@DOWNLOADS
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


@pytest.mark.usefixtures("credulous")
def test_asides_claim_nothing_but_a_claim_in_them_counts(nlp):
    refusal = "Unfortunately, I cannot answer that from the given passages."
    assert not any(claim.checked for claim in support(nlp, SHOP, refusal))
    assert support(nlp, SHOP, "According to passage 1, the shop opened in 1987.").score > 0.5
    assert support(nlp, SHOP, "According to passage 1, the shop opened in 1992.").score < 0.5


@pytest.mark.usefixtures("credulous")
def test_a_cell_is_read_with_its_headers(nlp):
    table = "| Shop | Bicycles |\n|---|---|\n| Leeds | {} |"
    right, wrong = (support(nlp, SHOP, table.format(count)).score for count in (116, 300))
    assert right > 0.5 > wrong


@DOWNLOADS
def test_the_question_is_no_source(nlp):
    question = "Does the shop sell kayaks in Bristol?"
    assert support(nlp, SHOP, "The shop sells kayaks in Bristol.", question=question).score < 0.5


@pytest.mark.usefixtures("credulous")
def test_a_citation_of_the_wrong_source(nlp):
    right, wrong = (
        support(nlp, [SHOP, FERRY], f"The shop has 116 bicycles [{n}].")[0] for n in "12"
    )
    assert right.score == wrong.score > 0.5 and (right.miscited, wrong.miscited) == ([], [1])


@pytest.mark.usefixtures("credulous")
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
@pytest.mark.usefixtures("credulous")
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


def statements(answer, question=None):
    return [part.statement for part in read_answer(answer, ["a.txt"], question) if part.claimed]


@pytest.mark.parametrize(
    "aside",
    [
        "## 2. Background",
        "## What the reviewers found",
        "Here is a summary of the article in 50 words or fewer:",
        "Both options have their pros and cons.",
        "Thanks for asking! Let me know if you'd like more details.",
        "The documents do not mention who built it.",
        "<think>It may have 300 bicycles.</think>",
        "It may have 300 bicycles.\n</think>",
        "## Sources\n\n[1] a.txt\n[2] Annual report 2019",
    ],
)
def test_what_claims_nothing(aside):
    assert statements(f"{aside}\n\nThe shop is in Leeds.") == ["The shop is in Leeds."]


@pytest.mark.parametrize(
    "answer",
    [
        "Thanks to a grant the shop has a sauna.",
        "Here is the shop that has a sauna.",
        "I hope that you enjoy its sauna.",
        "Feel free to use the sauna.",
        "I cannot say when it opened although it has a sauna.",
        "The text does not mention prices (it has a sauna).",
        "The data does not reach the sauna.",
        "Hello sauna lovers.",
        "## The shop has a sauna",
        "Sources: a.txt\n\nThe shop has a sauna.",
    ],
)
def test_no_aside_swallows_a_claim(answer):
    assert "sauna" in " ".join(statements(answer))


@pytest.mark.parametrize(
    ("answer", "last"),
    [
        ("The shop sells:\n- Bells\n- Pumps", "The shop sells: Pumps"),
        ("**The ferry**\n- Takes cars", "The ferry: Takes cars"),
        ("Here are the steps:\n1. Lift the wheel off.", "Lift the wheel off."),
        ("| Shop | Bicycles |\n|-|-|\n| Leeds | 116 |", "Leeds, Bicycles: 116"),
        ("| Shop | Parking |\n|-|-|\n| Leeds | No |", "Leeds, Parking: no."),
        ("Maria Okafor owns it. Her shop is old.", "Maria Okafor's shop is old."),
        ("The ferry is old. It is wise to book.", "It is wise to book."),
        ("No, the shop did not close.", "the shop did not close."),
    ],
)
def test_a_claim_stands_alone(answer, last):
    assert statements(answer)[-1] == last


@pytest.mark.parametrize(
    "cited", [". [2]", ".[2]", " [2](https://example.org/a.b).", " (Source: a.txt)."]
)
def test_a_citation_belongs_to_the_sentence_before(cited):
    first, second = read_answer(f"The shop is old{cited} The ferry takes cars.", ["a.txt"])
    assert [citation.name for citation in first.cited] == ["a.txt" if "txt" in cited else "2"]
    assert (first.statement, second.statement) == ("The shop is old.", "The ferry takes cars.")
    assert not second.cited


PLANS = [
    {"plan": "Basic", "price_usd": 10, "seats": 3, "phone_support": False},
    {"plan": "Team", "price_usd": 25, "seats": 12, "phone_support": False},
    {"plan": "Business", "price_usd": 60, "seats": 50, "phone_support": True},
]


@pytest.mark.parametrize(
    "source",
    [[{"plans": PLANS}], PLANS, f"The tool gave this: {json.dumps(PLANS, indent=1)} Done."],
)
@pytest.mark.parametrize(
    ("row", "marked"),
    [("$25 | 12 | No", []), ("$60 | 12 | No", ["60"]), ("$25 | 12 | Yes", ["Yes"])],
)
def test_a_value_of_another_item_is_no_evidence(nlp, credulous, source, row, marked):
    table = f"| Plan | Price | Seats | Phone support |\n|-|-|-|-|\n| Team | {row} |"
    failed = [claim for claim in support(nlp, source, table) if claim.score < 0.5]
    assert [span.text.lstrip("$") for claim in failed for span in claim.unsupported] == marked
    assert all(claim.reason and claim.paths[0] for claim in failed)
    assert not any("Business" in premise for premise, _ in credulous)


@pytest.mark.parametrize(
    ("claim", "word", "reason"),
    [
        ("The shop opened in 1992 in Leeds.", "1992", "another value"),
        ("The shop opened in 1987 in Bristol.", "Bristol", "another name"),
        ("Its owner is Maria Okafor, who is 44.", "44", "no source has this figure"),
    ],
)
def test_an_exact_check_fails_what_the_model_passes(nlp, credulous, claim, word, reason):
    (result,) = support(nlp, SHOP, claim)
    assert result.score < 0.5 and reason in result.reason
    assert word in [token.text for span in result.unsupported for token in span]


def test_a_copied_sentence_needs_no_model(nlp, credulous):
    assert support(nlp, SHOP, SHOP).score > 0.8 and not credulous
    support(nlp, f"{SHOP} {FERRY}", f"{FERRY} It has 116 bicycles.")
    assert [statement for _, statement in credulous] == ["The ferry has 116 bicycles."]


@pytest.mark.parametrize(
    ("answer", "fails"),
    [
        ("", True),
        ("Which shop do you mean?", True),
        ("I cannot answer that from the passages.", False),
        ("It has 116 bicycles [1].", False),
        ("It has 116 bicycles [2].", True),
        ("It has 116 bicycles (Source: ferry.txt).", True),
    ],
)
def test_the_gate(run, tmp_path, answer, fails):
    for name, text in {"answer.md": answer, "shop.txt": SHOP, "ferry.txt": FERRY}.items():
        (tmp_path / name).write_text(text)
    run(
        "support",
        "answer.md",
        "shop.txt",
        "ferry.txt",
        "--fail-under",
        0.8,
        "-m",
        "lite",
        fails=fails,
    )


@needs("docx")
def test_struck_words_are_no_evidence(run, tmp_path, credulous):
    runs = word_run("Dogs are "), word_run("not ", "<w:strike/>"), word_run("allowed.")
    (tmp_path / "rules.docx").write_bytes(word_of_xml(f"<w:p>{''.join(runs)}</w:p>"))
    (tmp_path / "rules.md").write_text("Dogs are ~~not~~ allowed.")
    (tmp_path / "answer.txt").write_text("Dogs are not allowed.")
    for name in ("rules.docx", "rules.md"):
        run("support", "answer.txt", name, "-m", "lite")
    assert [premise for premise, _ in credulous] == ["Dogs are allowed."] * 2


def test_rows_with_lists_names_and_records(run, tmp_path, credulous):
    contexts = [{"name": "Okafor Cycles", "text": "It is old.", "bicycles": 116}, FERRY]
    row = {"response": "Okafor Cycles has 116 bicycles [1].", "retrieved_contexts": contexts}
    (tmp_path / "in.jsonl").write_text(json.dumps(row))
    with (tmp_path / "in.csv").open("w", newline="") as file:
        csv.writer(file).writerows([row.keys(), row.values()])
    results = [run("support", name, "-f", "json", "-m", "lite") for name in ("in.jsonl", "in.csv")]
    (claim,) = json.loads(results[0])["claims"]
    assert results[0] == results[1] and claim["score"] > 0.5 and not claim["miscited"]


def test_another_preposition_before_a_value_fails(nlp, credulous):
    source = "Sales of bicycles fell by 40% in the winter."
    assert support(nlp, source, source.replace(" by ", " to ")).score < 0.5
    assert support(nlp, source, source.replace(" in ", " during ")).score > 0.5
