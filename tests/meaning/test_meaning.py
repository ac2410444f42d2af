"""What changed, and whether it matters. The cases are model-labelled."""

import json
from dataclasses import replace

import numpy as np
import pytest
from conftest import FIXTURES, LARGE, NAME, new_pipeline, pipeline
from hypothesis import given
from hypothesis import strategies as st
from samples import PAIRS, STORY
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_align import AlignError, align, align_pairs, apply_edits, render
from spacy_align.aligners.contextual import FittedContextual

DIFFERENT = [
    ("value", "Give 5 ml every morning.", "Give 50 ml every morning.", "50 ml"),
    ("value", "The pool is 25 metres long.", "The pool is 25 yards long.", "yards"),
    ("value", "Rent is paid monthly.", "Rent is paid quarterly.", "quarterly"),
    ("value", "The gate opens at 9 am.", "The gate opens at 9 pm.", "pm"),
    ("value", "The hearing is on 3 June.", "The hearing is on 3 July.", "July"),
    ("value", "Men get 20 mg and women get 10 mg.", "Men get 10 mg and women get 5 mg.", "5 mg"),
    ("name", "The firm moved to Madrid.", "The firm moved to Lisbon.", "Lisbon"),
    ("negation", "The valve is open.", "The valve isn't open.", "n't"),
    ("negation", "We found no errors.", "We found errors.", "no"),
    ("modality", "Guests must wear a badge.", "Guests should wear a badge.", "should"),
    ("modality", "The drug causes headaches.", "The drug may cause headaches.", "may"),
    ("opposite", "Profits rose last year.", "Profits fell last year.", "fell"),
    ("opposite", "The method is reliable.", "The method is unreliable.", "unreliable"),
    ("opposite", "Serve it with salt.", "Serve it without salt.", "without"),
    ("roles", "The bank sued the builder.", "The builder sued the bank.", "bank"),
    ("roles", "Maria hired Tom.", "Maria was hired by Tom.", "Tom"),
    ("other", "The lessor repairs the roof.", "The lessee repairs the roof.", "lessee"),
    ("added", "Dogs are welcome.", "Dogs are welcome in the garden.", "garden"),
    ("dropped", "We ship unless the road is closed.", "We ship.", "road"),
]
SAME = [
    ("The walk takes two weeks.", "The walk takes 14 days."),
    ("It costs $3 million.", "It costs 3,000,000 dollars."),
    ("The train leaves at 3 pm.", "The train leaves at 15:00."),
    ("The hall seats two hundred and ten people.", "The hall seats 210 people."),
    ("The judge dismissed the case.", "The case was dismissed by the judge."),
    ("She sells apples and pears.", "She sells pears and apples."),
    ("After lunch we visited the museum.", "We visited the museum after lunch."),
    ("They won't come.", "They will not come."),
    ("The claim is not true.", "The claim is false."),
    ("Drivers must carry a map.", "Drivers have to carry a map."),
    ("The World Health Organization agreed.", "The WHO agreed."),
    ("We beleive the colour is right.", "We believe the color is right."),
]


@pytest.mark.parametrize(("kind", "source", "target", "words"), DIFFERENT)
def test_kinds_of_difference(nlp, kind, source, target, words):
    result = align(nlp, source, target)
    assert result.same_meaning < 0.5
    assert {difference.kind for difference in result.differences} == {kind}
    assert any(words in f"{one.source} {one.target}" for one in result.differences)


@pytest.mark.parametrize(("source", "target"), SAME)
def test_other_words_for_the_same(nlp, source, target):
    result = align(nlp, source, target)
    assert result.same_meaning >= 0.5 and result.differences == []


@pytest.mark.parametrize(
    ("source", "target", "is_same"),
    [
        ("The board put off the vote.", "The board postponed the vote.", True),
        ("She turned the job down.", "She rejected the job.", True),
        ("Ten teams take part in the cup.", "Ten teams participate in the cup.", True),
        ("She turned down the job.", "She accepted the job.", False),
        ("Turn on the pump.", "Switch off the pump.", False),
    ],
)
def test_verbs_of_two_words(nlp, source, target, is_same):
    for result in align_pairs(nlp, [(source, target), (target, source)]):
        assert (result.differences == []) == is_same


def test_every_model_tells_most_cases(each):
    pairs = [case[1:3] for case in DIFFERENT] + SAME
    verdicts = [result.same_meaning < 0.5 for result in align_pairs(each, pairs)]
    assert sum(np.array(verdicts) != (np.arange(len(pairs)) < len(DIFFERENT))) <= 2


def test_a_change_is_found_in_a_long_text(nlp):
    old = " ".join(source for source, _ in STORY) + " The bridge is safe for lorries."
    new = old.replace("is safe for", "is not safe for")
    assert align(nlp, old, old.replace(" the ", "\nthe ")).same_meaning == 1
    (found,) = align(nlp, old, new).differences
    assert (found.kind, found.target.text, len(found.source)) == ("negation", "not", 0)
    assert found.source.doc[found.source.start].text == "safe"


def test_swapping_the_sides_mirrors_the_answers(nlp):
    other = {"added": "dropped", "dropped": "added"}
    for source, target in PAIRS + STORY[:8]:
        there, back = align(nlp, source, target), align(nlp, target, source)
        assert there.same_meaning == back.same_meaning
        assert {(d.kind, d.source.text, d.target.text) for d in there.differences} == {
            (other.get(d.kind, d.kind), d.target.text, d.source.text) for d in back.differences
        }


def test_token_differences(nlp):
    result = align(nlp, "A man rides a horse.", "A man rides a horse along the beach.")
    ours, theirs = result.token_differences
    assert (len(ours), len(theirs)) == (6, 9) and max(*ours, *theirs[:5]) < 0.3 < 0.7 < theirs[7]
    assert not np.concatenate(align(nlp, "So it is.", "So it is.").token_differences).any()


@pytest.mark.parametrize(
    ("ours", "theirs", "relation"),
    [
        ("A big dog", "A large dog", "same"),
        ("A dog", "A small brown dog", "more specific"),
        ("A black cat", "A cat", "less specific"),
        ("An animal", "A horse", "more specific"),
        ("Two boys", "Three boys", "similar"),
        ("The winner", "The loser", "opposite"),
    ],
)
def test_relation(nlp, ours, theirs, relation):
    result = align(nlp, f"{ours} stood near the gate.", f"{theirs} stood near the gate.")
    assert result.relation(result.source[:-5], result.target[:-5]) == relation
    assert result.relation(result.source[-4:-1], result.target[-5:-4]) == "none"
    with pytest.raises(AlignError, match="not from this result's source"):
        result.relation(result.target[:1], result.source[:1])


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("We met\n  at the old\r\nmill.", "We met at the\nold mill.", []),
        ("They dis-\nagree with us.", "They disagree with us.", []),
        (
            "Tea is 2 euros and cake is 3 euros.",
            "Tea is 3 euros and cake is 4 euros.",
            ["2>3", "3>4"],
        ),
        ("We use it, for example, at sea.", "We use it, e.g., at sea.", ["for example>e.g."]),
        ("Made in 🇩🇪 today.", "Made in 🇩🇰 today.", ["🇩🇪>🇩🇰"]),
        ("Well done 👍🏻 team.", "Well done 👍🏿 team.", ["👍🏻>👍🏿"]),
        ("It works.", "It works in\nmost cases.", [">in\nmost cases"]),
    ],
)
def test_revisions(modern, source, target, expected):
    assert [f"{e.source}>{e.target}" for e in align(modern, source, target).revisions] == expected


def test_a_clause_moves_with_its_changes(nlp):
    result = align(
        nlp,
        "When the big storm ended, all the people of the village went down to the beach.",
        "All the people of the village went down to the beach when the large storm ended.",
    )
    (move,) = (edit for edit in result.revisions if edit.op == "move")
    assert apply_edits(move.changes) == move.target.text == "when the large storm ended"


WORDS = [
    "the",
    "dog",
    "cat",
    "not",
    "may",
    "3",
    "5",
    "kg",
    "and",
    ".",
    "\n",
    "Rome",
    "by",
    "bit",
    "🇩🇪",
]
TEXTS = st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join)


@pytest.mark.parametrize("model", ["fast", "lite"])
@given(TEXTS, TEXTS)
def test_the_answers_are_sound(model, source, target):
    result = align(pipeline(model), source, target)
    assert 0 <= result.same_meaning <= 1 and (result.same_meaning >= 0.5 or result.differences)
    starts = [difference.target.start for difference in result.differences]
    assert starts == sorted(starts)
    kept = []
    for side, values in zip(("source", "target"), result.token_differences, strict=True):
        doc = getattr(result, side)
        assert len(values) == len(doc) and ((values >= 0) & (values <= 1)).all()
        revised = [token.i for edit in result.revisions for token in getattr(edit, side)]
        assert len(revised) == len(set(revised))
        kept.append([token.text for token in doc if token.i not in revised and not token.is_space])
    assert kept[0] == kept[1]
    assert all(
        apply_edits(e.changes) == e.target.text_with_ws for e in result.revisions if e.changes
    )


def test_docs_of_release_1_need_no_model():
    docs = DocBin().from_disk(FIXTURES / "v1" / "docs.spacy").get_docs(Vocab())
    for stored in (doc._.alignment for doc in docs):
        assert stored.revisions and (stored.same_meaning >= 0.5 or stored.differences)


@pytest.mark.parametrize("model", [LARGE])
def test_entailment_is_asked_only_for_meaning_and_by_stored_docs_too(model, monkeypatch):
    asked, entail = [], FittedContextual.entail
    monkeypatch.setattr(FittedContextual, "entail", lambda *a: asked.append(a[1:]) or entail(*a))
    result = align(pipeline(model), "A poodle sleeps.", "A dog sleeps.")
    assert result.pairs and result.revisions and not asked
    stored = Doc(Vocab()).from_bytes(result.source.to_bytes())._.alignment
    assert stored.same_meaning == result.same_meaning
    assert ("A poodle sleeps.", "A dog sleeps.") in asked
    assert result.relation(result.source[:2], result.target[:2]) == "less specific"


def test_views_give_the_verdict_and_the_kind(nlp, run):
    texts = "The door is locked.", "The door is not locked."
    shown = run("show", *texts)
    assert "the meaning differs" in shown and "negation: not" in shown and "paraphrase" not in shown
    html = render(align(nlp, *texts))
    assert (
        html.count('data-kind="negation"') == 1
        and "<li><strong>negation</strong> <ins>not</ins>" in html
    )


def test_align_adds_the_differences(run, tmp_path):
    (tmp_path / "in.tsv").write_text("source\ttarget\trevisions\nIt costs 5.\tIt costs 6.\tmine\n")
    assert json.loads(run("align", "in.tsv"))["revisions"] == "mine"
    row = json.loads(run("align", "in.tsv", "--differences"))
    assert row["same_meaning"] < 0.5 and row["input_revisions"] == "mine"
    assert row["differences"][0]["target"] == row["revisions"][0]["target"] == [2, 3]
    assert "value '5' -> '6'" in run("align", "in.tsv", "--differences", "-f", "tsv")
    assert "no place" in run("align", "in.tsv", "--differences", "-f", "pharaoh", fails=True)


def test_refit_to_a_user_who_minds_no_additions(run, tmp_path):
    things = ["door", "gate", "shop", "park", "school", "bank", "road", "pool"]
    rows = [f"The {x} is open.\tThe {x} is open in winter.\t1" for x in things]
    rows += [f"The {x} is open in winter.\tThe {x} is open.\t0" for x in things]
    (tmp_path / "own.tsv").write_text("\n".join(["source\ttarget\tlabel", *rows]))
    run("refit", "own.tsv", "--same-meaning", "-o", "own.model")
    before, after = (
        json.loads(run("evaluate", "own.tsv", "--same-meaning", "--json", "-", "-m", model))
        for model in ("fast", "own.model")
    )
    assert (before["scores"]["accuracy"], after["scores"]["accuracy"]) == (0.5, 1)
    nlp = new_pipeline(tmp_path / "own.model")
    result = align(nlp, "The inn is full.", "The inn is full in summer.")
    stored = Doc(Vocab()).from_bytes(result.target.to_bytes())._.alignment
    assert stored.same_meaning == result.same_meaning > 0.5
    assert nlp.get_pipe(NAME).signature(nlp) != before["signature"]


def test_evaluate_reads_marked_edits_and_chunks(run, tmp_path):
    edit = {"sentence-1-token-indices": None, "sentence-2-token-indices": [2, 3], "intention": ""}
    wrong = {**edit, "sentence-2-token-indices": [0, 1]}
    pair = {"sentence-1": "It is red .", "sentence-2": "it is dark red ."}
    pair |= {"edits-combination-0": {"0": wrong}, "edits-combination-1": {"0": edit}}
    (tmp_path / "edits.json").write_text(json.dumps({"0": pair}))
    assert run("evaluate", "edits.json").startswith("P 100.0  R 100.0")
    lines = ['<sentence id="1">', "// A dog runs", "// A black dog runs", "<alignment>"]
    lines += ["1 2 <==> 1 2 3 // SPE2 // 4 // text", "3 <==> 4 // OPPO_FACT // 1 // text"]
    (tmp_path / "a.wa").write_text("\r\n".join([*lines, "</alignment>", "</sentence>"]))
    assert run("evaluate", "a.wa").startswith("accuracy 50.0")
    (tmp_path / "b.wa").write_text("\n".join([*lines, "9 <==> 1 // EQUI // 5"]))
    assert "b.wa, line 7" in run("evaluate", "b.wa", fails=True)


def test_an_old_calibration_is_applied_and_named_once():
    nlp = new_pipeline("lite")
    aligner, pair = nlp.get_pipe(NAME), ("The fee is 5 euros.", "The fee is 9 euros.")
    assert align(nlp, *pair).same_meaning < 0.5
    aligner.predictor = replace(aligner.predictor, calibration={"value": [0, -9]}, calibrated_to=0)
    with pytest.warns(UserWarning, match="fitted to judge 0.*spacy-align refit") as said:
        assert all(align(nlp, *pair).same_meaning > 0.5 for _ in range(2))
    assert len(said) == 1
