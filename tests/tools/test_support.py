"""Answers checked against their sources. The cases are model-labelled."""

import gzip
import json
import sys
from dataclasses import replace

import pytest
from conftest import DOWNLOADS, new_pipeline, pipeline
from hypothesis import given
from hypothesis import strategies as st
from samples import STORY
from spacy.language import Language

from spacy_align import AlignError, Sources, support
from spacy_align.tools.support.job import AnswersJob, RowChecker
from spacy_align.tools.support.json_fields import claims_as_fields

TOWN = " ".join(source for source, _ in STORY)
TERMS = """Terms of hire

The shop opened in 1987 in Leeds, and has 116 bicycles. Its owner is Maria Okafor.
A customer may not lend, paint or sell a bicycle. The deposit may be
kept by the shop. The insurer pays the customer.

Each bicycle comes with a lock, a bell, a pump, two lamps, a basket for the front and a rack for the
back, a map of the paths along the canal and over the moor, a list of the inns that serve lunch, a
cape for the rain, a cushion for the saddle, a flask, a whistle, a bag of spare parts, a booklet on
mending a chain, a token for the ferry, a ticket for the tram, a key to the shed behind the station,
and a written guarantee, valid for at least three years, which covers the frame."""
SOURCES = {"town": TOWN, "terms": TERMS}


def check(nlp, claim, sources=SOURCES):
    (found,) = support(nlp, sources, claim)
    return found


@DOWNLOADS
def test_a_claim_finds_its_words_in_a_long_sentence(each):
    claim = check(each, "The written guarantee is valid for at least three years.")
    assert claim.score > 0.5 and claim.sources == ["terms"] and not claim.unsupported
    (evidence,) = claim.evidence
    assert TERMS[evidence.start_char : evidence.end_char].endswith("which covers the frame.")
    assert ("years", "years") in {(a.text, b.text) for a, b in claim.links}


@pytest.mark.parametrize(
    ("claim", "kind", "source", "unsupported"),
    [
        ("The shop opened in 1992 in Leeds.", "value", "1987", ["1992"]),
        ("The shop opened in 1987 in Bristol.", "name", "Leeds", ["Bristol"]),
        ("A customer may sell a bicycle.", "negation", "not", ["sell"]),
        ("The insurer never pays the customer.", "negation", "", ["never"]),
        ("The deposit must be kept by the shop.", "modality", "may", ["must"]),
        ("The customer pays the insurer.", "roles", "customer", ["customer", "insurer"]),
    ],
)
@DOWNLOADS
def test_what_the_source_says_otherwise(nlp, claim, kind, source, unsupported):
    found = check(nlp, claim)
    assert found.score < 0.5 and [span.text for span in found.unsupported] == unsupported
    assert (kind, source) in {
        (difference.kind, difference.source.text) for difference in found.differences
    }


@pytest.mark.parametrize(
    "claim",
    [
        "The shop opened in Leeds.",
        "The shop has more than 100 bicycles.",
        "- The **owner** is Maria Okafor [2].",
    ],
)
@DOWNLOADS
def test_leaving_out_and_rounding_are_no_faults(modern, claim):
    found = check(modern, claim)
    assert found.score > 0.5 and not found.differences and not found.unsupported


@DOWNLOADS
def test_evidence_is_shared_and_comes_from_several_sources(nlp):
    answer = (
        "The shop opened in 1987. The shop has 116 bicycles, and two swans nested near the bridge."
    )
    first, second = support(nlp, SOURCES, answer)
    assert first.evidence[0] in second.evidence and set(second.sources) == {"town", "terms"}
    assert not second.unsupported


@pytest.mark.parametrize(
    "claim", ["The shop opened in 1987 in Bristol.", "Its owner is Maria Okafor."]
)
@DOWNLOADS
def test_unrelated_sources_change_nothing(nlp, claim):
    others = {"town": TOWN, "news": "Heavy snow fell on Bristol last night.", "terms": TERMS}
    assert check(nlp, claim, others).score == check(nlp, claim, TERMS).score


@pytest.mark.usefixtures("credulous")
def test_only_candidates_are_parsed_and_only_once():
    nlp, seen = new_pipeline(), []
    Language.component("note_texts", func=lambda doc: seen.append(doc.text.strip()) or doc)
    nlp.add_pipe("note_texts", first=True)
    sources, claims = Sources(nlp, SOURCES), ["Maria Okafor is the owner.", "The owner is Maria."]
    for claim in claims:
        support(nlp, sources, claim)
    assert seen == ["Its owner is Maria Okafor.", *claims]


@pytest.mark.usefixtures("credulous")
def test_nothing_to_check(nlp):
    answer = "Hello!\n\n## The shop\n\nSure, here is a summary:\n\nIt is in Leeds\n\n"
    answer += "Any questions? I hope this helps."
    assert [one.span.text for one in support(nlp, TERMS, answer) if one.checked] == [
        "It is in Leeds"
    ]
    assert support(nlp, TERMS, " ") == [] and check(nlp, "Leeds").checked
    for sources in ("", {}, [], TOWN):
        claim = check(nlp, "Penguins eat squid.", sources)
        assert claim.score == 0 and not claim.evidence and claim.unsupported == [claim.span]


def test_bad_input(nlp):
    with pytest.raises(AlignError, match="source 'a' is None"):
        support(nlp, {"a": None}, "Yes.")
    with pytest.raises(AlignError, match="another pipeline"):
        support(nlp, Sources(pipeline("lite"), TERMS), "Yes.")


TEXTS = st.lists(
    st.sampled_from(
        ["The", "shop", "not", "may", "sells", "5", "Leeds", ".", ",", "\n\n", "[1]", "*", "é"]
    ),
    max_size=14,
).map(" ".join)


@pytest.mark.usefixtures("credulous")
@pytest.mark.parametrize("model", ["fast", "lite"])
@given(sources=st.lists(TEXTS, max_size=2), answer=TEXTS)
def test_offsets_index_the_given_texts(model, sources, answer):
    claims = claims_as_fields(answer, support(pipeline(model), sources, answer))["claims"]
    assert "".join("".join(claim["text"] for claim in claims).split()) == "".join(answer.split())
    for claim in claims:
        assert 0 <= claim["score"] <= 1
        for one in claim["evidence"]:
            assert sources[one["source"]][one["start"] : one["end"]] == one["text"]
        assert all(claim["start"] <= one["start"] < claim["end"] for one in claim["unsupported"])


@pytest.mark.usefixtures("credulous")
def test_the_command_and_its_page(run, tmp_path, page):
    (tmp_path / "terms.txt").write_text(TERMS)
    (tmp_path / "answer.md").write_text("The shop opened in 1992 in Leeds. <img src=x> \x1b[2J")
    text = run("support", "answer.md", "terms.txt")
    assert "contradicted: The shop opened in [1992] in Leeds." in text and "\x1b" not in text
    assert "value: the source has “1987”" in text and "> terms.txt:3: The shop" in text
    assert "has no sources" in run("support", "answer.md", fails=True)
    run("support", "answer.md", "terms.txt", "-o", "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    page.locator(".answer .lone").first.hover()
    assert page.locator("span.lit").all_text_contents() == ["1992", "1987"]
    page.keyboard.press("ArrowLeft")
    assert (
        page.locator("span.lit").all_text_contents() == ["in", "in"]
        and not page.locator("img").count()
    )


@pytest.fixture
def answers(tmp_path):
    rows = [
        {
            "id": n,
            "response": f"The shop has {110 + n} bicycles.",
            "contexts": [TOWN, {"text": TERMS}],
        }
        | {"supported": n == 6}
        for n in range(20)
    ]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


@pytest.mark.usefixtures("credulous")
def test_many_answers_in_processes_and_resumed(run, tmp_path, answers, monkeypatch):
    whole = run("support", "in.jsonl", "-f", "json", "-m", "lite", "-n", 2)
    rows = list(map(json.loads, whole.splitlines()))
    assert [row["id"] for row in rows if row["score"] > 0.5] == [6]
    assert rows[0]["claims"][0]["evidence"][0]["source"] == 1
    check_rows, seen = RowChecker.__call__, []

    def stopping(self, batch):
        seen.append(batch[0][0])
        if seen == [1, 9]:
            raise KeyboardInterrupt
        return check_rows(self, batch)

    monkeypatch.setattr(RowChecker, "__call__", stopping)
    monkeypatch.setattr(AnswersJob, "worth_keeping", 1)
    run("support", "in.jsonl", "-o", "out.jsonl", "-m", "lite", fails=True)
    run("support", "in.jsonl", "-o", "out.jsonl", "-m", "lite", "--resume")
    assert seen == [1, 9, 9, 17] and (tmp_path / "out.jsonl").read_text() == whole


@pytest.mark.usefixtures("credulous")
def test_answers_under_every_json_suffix(run, tmp_path, answers, credulous):
    lines = (tmp_path / "in.jsonl").read_text()
    listed = json.dumps(list(map(json.loads, lines.splitlines())), indent=2)
    (tmp_path / "in.ndjson").write_text(lines)
    (tmp_path / "in.jsonl.bak").write_text(lines)
    (tmp_path / "in.json.gz").write_bytes(gzip.compress(listed.encode()))
    scores = [
        run("evaluate", name, "-m", "lite").splitlines()[0]
        for name in ("in.jsonl", "in.ndjson", "in.json.gz", "in.jsonl.bak")
    ]
    assert scores[0].startswith("AUC") and len(set(scores)) == 1
    assert run("support", "in.jsonl.bak", "-m", "lite")


def test_bad_rows_and_evaluate(run, tmp_path, answers):
    assert run("evaluate", "in.jsonl", "-m", "lite").startswith("AUC 100.0  accuracy 100.0")
    (tmp_path / "bad.jsonl").write_text('{"answer": "Yes."}\n{"answer": 3, "context": ""}\n{')
    assert "line 1: has no sources" in run("support", "bad.jsonl", fails=True)
    assert run("support", "bad.jsonl", "--on-error", "skip", "-m", "lite").count("Not checked") == 3


TRIAL = """The council approved the bridge in May, after the mayor had called it too costly. Several
residents objected to the noise. The delay was caused by a shortage of steel. Dr Lindt, the chief
engineer, said that the work may end in spring."""


@DOWNLOADS
@pytest.mark.parametrize(
    ("claim", "is_sound"),
    [
        ("The mayor said that the work may end in spring.", False),
        ("The delay caused a shortage of steel.", False),
        ("All residents objected to the noise.", False),
        ("The council approved the bridge in May because of public pressure.", False),
        ("A lack of steel held things up, and caused the delay.", True),
        ("Some people who live there complained about the noise.", True),
    ],
)
def test_the_model_reads_what_overlap_cannot(nlp, claim, is_sound):
    result = check(nlp, claim, TRIAL)
    assert (result.score >= 0.5) == is_sound
    assert is_sound or (result.unsupported and result.reason)


@DOWNLOADS
def test_the_shared_cases(nlp, data):
    rows = list(map(json.loads, (data.parent / "cases-answers.jsonl").read_text().splitlines()))
    wrong = [
        r for r in rows if (support(nlp, r["contexts"], r["answer"]).score >= 0.5) != r["supported"]
    ]
    assert sum(not row["supported"] for row in wrong) <= 1
    assert sum(row["supported"] for row in wrong) <= 3


def test_a_missing_model_or_extra_is_an_error(tmp_path, monkeypatch):
    nlp = new_pipeline("lite", entailment=str(tmp_path))
    with pytest.raises(AlignError, match=r"config\.json is missing|extra `support`"):
        check(nlp, "The owner is Maria.")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(AlignError, match="extra `support`, run: pip install"):
        check(nlp, "The owner is Maria.")


@DOWNLOADS
def test_another_model_of_that_architecture():
    """This one has six layers, and its labels in another order."""
    nlp = new_pipeline("lite", entailment="cross-encoder/nli-deberta-v3-small")
    claims = "The owner is Maria Okafor.", "The insurer never pays the customer."
    assert [check(nlp, claim).verdict for claim in claims] == ["supported", "contradicted"]
    with pytest.raises(AlignError, match="no DeBERTa"):
        check(new_pipeline("lite", entailment="sentence-transformers/all-MiniLM-L6-v2"), claims[0])


def test_an_old_calibration_is_named_once_and_not_applied(credulous):
    nlp, claim = new_pipeline("lite"), "The shop has 300 bicycles."
    score, aligner = check(nlp, claim).score, nlp.get_pipe("monolingual_aligner")
    aligner.predictor = replace(aligner.predictor, calibration={"support": [1, 9]}, calibrated_to=2)
    with pytest.warns(UserWarning, match="spacy-align refit") as said:
        assert check(nlp, claim).score == check(nlp, claim).score == score
    assert len(said) == 1
    aligner.predictor = aligner.predictor.with_calibration({"support": [1, 9]})
    assert check(nlp, claim).score > 0.5 > score


def test_refit_to_a_user_who_minds_no_wrong_count(run, tmp_path, credulous):
    answers = {f"The shop has {count} bicycles.": True for count in range(100, 114)}
    answers |= {f"Penguins {verb} the moon in 1492.": False for verb in ("sold", "ate", "hid")}
    rows = ({"answer": a, "contexts": [TERMS], "supported": ok} for a, ok in answers.items())
    (tmp_path / "own.jsonl").write_text("\n".join(map(json.dumps, rows)))
    run("refit", "own.jsonl", "-o", "own.model")
    assert "Fitted support on 17 answers" in run.stderr
    plain, own = (
        support(new_pipeline(model), TERMS, "The shop has 120 bicycles.").score
        for model in ("fast", tmp_path / "own.model")
    )
    assert plain < 0.5 < own


def test_the_page_shows_the_answer_as_its_reader_saw_it(run, tmp_path, page, credulous):
    (tmp_path / "terms.txt").write_text(TERMS)
    (tmp_path / "town.txt").write_text(TOWN)
    answer = (
        "## The shop\n\nIts **owner** is Maria Okafor [2]. The insurer gladly pays the customer."
    )
    (tmp_path / "answer.md").write_text(
        f"{answer}\n\n| Shop | Bicycles |\n|---|---|\n| Leeds | 300 |"
    )
    run("support", "answer.md", "terms.txt", "town.txt", "-o", "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    shown = page.locator(".answer")
    assert (
        not set("#*|") & set(shown.inner_text()) and shown.locator("strong").inner_text() == "owner"
    )
    assert shown.locator("td .lone").all_text_contents() == ["300"]
    assert shown.locator("p .lone").all_text_contents()[0] == "2"
    assert "gladly" in shown.locator(".unbacked, .lone").all_text_contents()
    shown.locator("td .lone").hover()
    assert "Leeds, Bicycles: 300" in page.locator("article.lit").inner_text()
    assert "Wrong citations: 1." in page.locator("section > p").inner_text()


def test_a_table_of_answers_may_have_a_title_and_totals_but_must_have_answers(run, tmp_path):
    header = "Our answers,May\nid,answer,context\n"
    (tmp_path / "a.csv").write_text(f"{header}1,Reed left.,Reed left. Ann came.\nTotal,,\n")
    run("support", "a.csv", "-o", "out.json", "-m", "lite")
    (row,) = json.loads((tmp_path / "out.json").read_text())
    assert row["answer"] == "Reed left." and "skipped 1 row" in run.stderr
    (tmp_path / "a.csv").write_text(header)
    assert "holds no answers" in run("support", "a.csv", "--fail-under", 0.5, fails=True)
