"""`project`, in Python and on files."""

import json
from pathlib import Path

import pytest
from conftest import pipeline
from hypothesis import given
from hypothesis import strategies as st
from samples import DOG
from spacy.tokens import DocBin, Span
from spacy.training import Corpus

from spacy_align import AlignError, align, align_pairs
from spacy_align.meaning.same_name import NO_NAME, OTHER_NAME, name_problem, whole_name
from spacy_align.tools.project.carrying import CONFIDENCES
from spacy_align.tools.project.labelled.schemes import tagged_doc, words_and_tags

OLD, NEW = "Ada Lovelace bought a house in Kent .", "A house in Kent was purchased by Ada Lovelace."
TAGS = ["B-PER", "I-PER", "O", "O", "O", "O", "B-LOC", "O"]
NEW_TAGS = ["O", "O", "O", "B-LOC", "O", "O", "O", "B-PER", "I-PER", "O"]


def test_project(nlp):
    parent = nlp("It was noon. An angry dog bit the postman.")
    result = next(align_pairs(nlp, [(parent[4:], DOG[1])]))
    found = result.project(Span(result.source, 4, 6, "VICTIM", kb_id="Q1"))
    assert (found.text, found.label_, found.kb_id_) == ("The mailman", "VICTIM", "Q1")
    assert result.project(parent[8:10]).text == "The mailman"
    assert result.project(result.target[:2]).text == "the postman"
    assert result.project(result.source[1:2]) is None and result.project(result.source[0:0]) is None
    with pytest.raises(AlignError, match="neither text"):
        result.project(parent[:2])


def test_the_project_command(run, nlp, tmp_path):
    first, second = (
        nlp.make_doc("Ada Lovelace bought a big house in Kent."),
        nlp.make_doc("The United Nations met."),
    )
    first.ents = [Span(first, 0, 2, "WHO"), Span(first, 7, 8, "WHERE")]
    first.spans["sc"] = [Span(first, 3, 6, "GOODS")]
    second.ents = [Span(second, 1, 2, "A"), Span(second, 2, 3, "B")]
    DocBin(docs=[first, second]).to_disk("in.spacy")
    (tmp_path / "new.txt").write_text("A large house was purchased by Ada Lovelace.\nThe UN met.\n")
    run(
        "project",
        "in.spacy",
        "new.txt",
        "-o",
        "out.spacy",
        "--report",
        "lost.jsonl",
        "--keep-changed-names",
    )
    one, two = (example.reference for example in Corpus("out.spacy")(nlp))
    assert [(e.text, e.label_) for e in (*one.ents, *one.spans["sc"], *two.ents)] == [
        ("Ada Lovelace", "WHO"),
        ("A large house", "GOODS"),
        ("UN", "A"),
    ]
    rows = [json.loads(line) for line in (tmp_path / "lost.jsonl").read_text().splitlines()]
    lost = [row for row in rows if not row["carried"]]
    assert [row["new_text"] for row in rows if row["carried"]] == ["A large house", "UN"]
    assert 0.5 < one.user_data[CONFIDENCES]["ents"][0] <= 1
    assert [(item["doc"], item["text"], "overlap" in item["reason"]) for item in lost] == [
        (1, "Kent", False),
        (2, "Nations", True),
    ]
    (tmp_path / "new.txt").write_text("Only one.\n")
    assert "has 2 Docs, and new.txt has 1" in run(
        "project", "in.spacy", "new.txt", "-o", "out.spacy", fails=True
    )


def test_the_confidence_falls_with_rewording(nlp):
    kept, loose, gone = (
        (result := align(nlp, "She bought a big house today.", text)).project_with_confidence(
            result.source[2:5]
        )
        for text in (
            "Today she bought a big house.",
            "She bought some huge place today.",
            "She slept.",
        )
    )
    assert kept[1] > 0.85 > loose[1] > 0 and gone == (None, 0)


def marked(nlp, text, label=""):
    doc = nlp(text.replace("[", "").replace("]", ""))
    return doc.char_span(text.index("["), text.index("]") - 1, label)


@pytest.mark.parametrize("model", ["fast", "lite"])
@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("[Tom Reed] left.", "[He] left.", NO_NAME),
        ("I read [the Guardian].", "I read [a newspaper].", NO_NAME),
        ("She left [Leeds University].", "She left [the university].", NO_NAME),
        ("She took [aspirin].", "She took [it].", NO_NAME),
        ("We met [John Smith].", "We met [Mary Smith].", OTHER_NAME),
        ("We met [Mr Smith].", "We met [Mrs Smith].", OTHER_NAME),
        ("We saw [New York].", "We saw [New Jersey].", OTHER_NAME),
        ("We saw [Austria].", "We saw [Australia].", OTHER_NAME),
        ("We saw [Iran].", "We saw [Iraq].", OTHER_NAME),
        ("We saw [Sudan].", "We saw [South Sudan].", OTHER_NAME),
        ("It hit [Acme Inc] hard.", "It hit [Zenith Inc] hard.", OTHER_NAME),
        ("It hit [the Bank of England].", "It hit [the Bank of Japan].", OTHER_NAME),
        ("We met [Ada Lovelace].", "We met [Lovelace].", None),
        ("We met [J. Smith].", "We met [John Smith].", None),
        ("We met [Mr Smith].", "We met [John Smith].", None),
        ("It hit [Acme Corp] hard.", "It hit [Acme Corporation].", None),
        ("We told the [World Health Organization].", "We told the [WHO].", None),
        ("We saw [Britain].", "We saw the [UK].", None),
        ("We saw [Bombay].", "We saw [Mumbai].", None),
        ("We met [Gaddafi].", "We met [Qaddafi].", None),
        ("we met [ada lovelace].", "we met [lovelace].", None),
        ("He had a [heart attack].", "He had a [myocardial infarction].", None),
        ("It took [three days].", "It took [72 hours].", None),
    ],
)
def test_names_that_changed(model, old, new, problem):
    assert name_problem(marked(pipeline(model), old), marked(pipeline(model), new)) == problem


@pytest.mark.parametrize("model", ["fast", "lite"])
@pytest.mark.parametrize(
    ("old", "label", "new", "problem"),
    [
        ("She works for [the New York Times].", "ORG", "She works in [New York].", OTHER_NAME),
        ("He left [the University of Chicago].", "ORG", "He left [Chicago].", OTHER_NAME),
        ("They sued [Bank of America].", "ORG", "They sued in [America].", OTHER_NAME),
        ("He left [Boston].", "LOC", "He left [Boston University].", OTHER_NAME),
        ("She works for [the New York Times].", "ORG", "She works for [the Times].", None),
        ("They sued [Ford Motor].", "ORG", "They sued [Ford].", None),
        ("They praised [George Washington].", "PER", "They praised [Washington].", None),
        ("She lives in [New York City].", "LOC", "She lives in [New York].", None),
        ("We crossed [the Mississippi].", "LOC", "We crossed [the Mississippi River].", None),
    ],
)
def test_a_place_is_not_what_is_named_after_it(model, old, label, new, problem):
    nlp = pipeline(model)
    assert name_problem(marked(nlp, old, label), marked(nlp, new)) == problem


def test_a_date_is_no_name(nlp):
    old, new = marked(nlp, "She came on [Monday].", "DATE"), marked(nlp, "She came [today].")
    assert name_problem(old, new) is None


@pytest.mark.parametrize("model", ["fast", "lite"])
def test_a_name_is_carried_whole(model):
    for new in ("We thanked Mr. Alan [Turing] today.", "We thanked [the Alan Turing] today."):
        spans = (marked(pipeline(model), text) for text in ("We thanked [Turing].", new))
        assert whole_name(*spans, set()).text == "Alan Turing"


@pytest.fixture
def project(run):
    def on(name, content, *flags, new=NEW, output=None, fails=False):
        text = content if isinstance(content, str) else json.dumps(content)
        Path(name).write_text(text + "\n", encoding="utf-8", newline="")
        Path("new.txt").write_text(new + "\n", encoding="utf-8")
        output = Path(output or f"out-{name}")
        said = run("project", name, "new.txt", "-o", output, "-m", "lite", *flags, fails=fails)
        if fails or output.suffix == ".spacy":
            return said
        return json.loads(output.read_text()) if "json" in output.suffix else output.read_text()

    return on


def conll(tags, line="{} {}\n"):
    return "".join(line.format(*both) for both in zip(OLD.split(), tags, strict=True))


@pytest.mark.parametrize(
    "content",
    [
        conll(TAGS),
        "\ufeff# id = 1\r\n" + conll(TAGS, "{}\t{}\r\n"),
        "-DOCSTART- -X- -X- O\n\n" + conll(TAGS, "{} NNP B-NP {}\n") + "\n\n",
        conll(TAGS, "1\t{}\t{}\t-\n"),
    ],
)
def test_conll_as_it_is_written(project, content):
    lines = project("in.txt", content).splitlines()
    rows = [line.split()[:1] + line.split()[-1:] for line in lines]
    assert rows[-11:] == [
        *map(list, zip(NEW.replace(".", " .").split(), NEW_TAGS, strict=True)),
        [],
    ]


def test_the_scheme_and_the_format_can_change(project, nlp):
    biluo = conll(["B-PER", "L-PER", *TAGS[2:6], "U-LOC", "O"])
    assert "Kent U-LOC" in project("in.conll", biluo)
    assert "Kent I-LOC" in project("in.conll", conll([tag.replace("B-", "I-") for tag in TAGS]))
    assert "Lovelace L-PER" in project("in.conll", conll(TAGS), "--scheme", "biluo")
    assert (
        project("in.conll", biluo, "--scheme", "iob2", output="out.jsonl")["ner_tags"] == NEW_TAGS
    )
    project("in.conll", biluo, output="out.spacy")
    (example,) = Corpus("out.spacy")(nlp)
    assert [entity.text for entity in example.reference.ents] == ["Kent", "Ada Lovelace"]


@given(
    st.lists(st.sampled_from(["O", "B-A", "I-A", "B-B-C", "I-B-C"]), min_size=1),
    st.sampled_from(["iob2", "biluo", "iobes"]),
)
def test_any_tags_are_read_back(tags, scheme):
    doc = tagged_doc(pipeline("lite"), ["a"] * len(tags), tags, "")
    again = tagged_doc(pipeline("lite"), *words_and_tags(doc, scheme), "")
    assert [t.ent_type_ for t in again] == [tag[2:] for tag in tags]
    assert [t.ent_iob for t in again] == [token.ent_iob for token in doc]


def test_tokens_with_tags(project, run):
    row = {"id": 7, "tokens": OLD.split(), "pos_tags": [0] * 8, "ner_tags": TAGS}
    found = project("in.jsonl", row)
    assert (found["id"], found["ner_tags"], len(found["confidences"])) == (7, NEW_TAGS, 2)
    assert "pos_tags" not in found
    numbered = row | {"ner_tags": [1, 2, 0, 0, 0, 0, 5, 0]}
    assert project("in.jsonl", numbered)["ner_tags"] == [0, 0, 0, 5, 0, 0, 0, 1, 2, 0]
    assert "as in CoNLL-2003" in run.stderr
    plain = row | {"ner_tags": [2, 2, 0, 0, 0, 0, 1, 0]}
    assert "line 1" in project("in.jsonl", plain, fails=True)
    assert project("in.jsonl", plain, "--labels", "O,place,person")["ner_tags"] == [
        0,
        0,
        0,
        1,
        0,
        0,
        0,
        2,
        2,
        0,
    ]


@pytest.mark.parametrize(
    ("key", "names"),
    [("spans", ("start", "end")), ("entities", ("start_offset", "end_offset")), ("label", None)],
)
def test_character_spans_keep_their_form(project, key, names):
    # One span has a space at its end, one lies within another, and one ends within a token.
    spans = [[0, 13, "PER"], [4, 12, "SURNAME"], [31, 35, "LOC"]]
    given = [dict(zip((*names, "label"), span, strict=True)) for span in spans] if names else spans
    found = project(
        "in.jsonl", {"text": "Ada Lovelace bought a house in Kent_", key: given, "meta": 1}, new=NEW
    )
    rows = [list(one.values())[:3] if names else one for one in found[key]]
    assert [(found["text"][a:b], label) for a, b, label in rows] == [
        ("Ada Lovelace", "PER"),
        ("Lovelace", "SURNAME"),
        ("Kent", "LOC"),
    ]
    assert found["meta"] == 1 and (not names or found[key][0]["confidence"] > 0.5)


def test_doccanos_older_export(project):
    found = project("in.jsonl", {"data": OLD, "label": [[31, 35, "LOC"]]})
    assert (found["data"], found["label"]) == (NEW, [[11, 15, "LOC"]])


def test_squad(project):
    def question(name, text):
        answers = [{"text": text, "answer_start": OLD.index(text)}] if text else []
        return {"id": name, "question": "?", "answers": answers, "is_impossible": not text}

    questions = [question("who", "Ada Lovelace"), question("where", "Kent"), question("why", "")]
    whole = {
        "version": "2",
        "data": [{"title": "Ada", "paragraphs": [{"context": OLD, "qas": questions}]}],
    }
    new = "A house was purchased by Ada Lovelace."
    found = project("in.json", json.dumps(whole, indent=1), new=new)
    (paragraph,) = found["data"][0]["paragraphs"]
    assert (found["version"], found["data"][0]["title"], paragraph["context"]) == ("2", "Ada", new)
    assert [(q["id"], [a["answer_start"] for a in q["answers"]]) for q in paragraph["qas"]] == [
        ("who", [25]),
        ("why", []),
    ]
    row = {"id": "where", "context": OLD, "answers": {"text": ["Kent"], "answer_start": [31]}}
    assert project("in.jsonl", row)["answers"]["answer_start"] == [11]


def test_a_changed_name_is_left_out_and_reported(project):
    new = "Ada Lovelace bought a house in Sussex."
    assert project("in.conll", conll(TAGS), "--report", "report.jsonl", new=new) == ""
    (row,) = map(json.loads, Path("report.jsonl").read_text().splitlines())
    assert (row["new_text"], row["reason"], row["carried"]) == ("Sussex", OTHER_NAME, False)
    assert "Sussex B-LOC" in project("in.conll", conll(TAGS), "--keep-changed-names", new=new)
    assert "Sussex O" in project("in.conll", conll(TAGS), "--keep-incomplete", new=new)
    assert project("in.conll", conll(TAGS), "--drop-incomplete", new=new) == ""
    assert "Lower --min-conf" in project("in.conll", conll(TAGS), "--min-confidence", 1, fails=True)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.conll", "Ada B-PER\nLovelace\n", "line 2: 'Lovelace' is no token with a tag"),
        ("in.jsonl", '{"text": "Ada", "spans": []}\n{"text": \n', "line 4: not valid JSON"),
        ("in.jsonl", {"text": "Ada", "label": [[0, 9, "PER"]]}, "marks no words"),
        ("in.jsonl", {"text": "Ada", "label": ["positive"]}, "is no span"),
        ("in.jsonl", {"tokens": ["Ada"], "ner_tags": []}, "one tag for each token"),
        ("in.jsonl", {"sentence": "Ada"}, "no known labels"),
        ("in.json", {"context": OLD, "answers": [{"text": "Kent", "answer_start": 2}]}, "Mend its"),
    ],
)
def test_a_bad_file_is_named(project, name, content, message):
    assert message in project(name, content, fails=True)
    assert not Path(f"out-{name}").exists()
