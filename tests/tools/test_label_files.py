"""`project` accounts for all that a row holds, in the shapes that labelling tools write."""

import json
from itertools import accumulate
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin, Span

OLD, NEW = "Orla Venn sold the mill.", "Last spring, Orla Venn sold the mill."


def prodigy(text, spans, words):
    ends = accumulate(len(word) + 1 for word in words)
    tokens = [
        {"text": w, "start": e - len(w) - 1, "end": e - 1} for w, e in zip(words, ends, strict=True)
    ]
    found = [{"start": a, "end": b, "label": label, "token_start": 0} for a, b, label in spans]
    return {"text": text, "tokens": tokens, "spans": found, "_input_hash": -5, "answer": "accept"}


def doccano(text, spans, words):
    entities = [
        {"id": at, "start_offset": a, "end_offset": b, "label": label}
        for at, (a, b, label) in enumerate(spans)
    ]
    relations = [{"from_id": 0, "to_id": 1, "type": "sold"}] * (len(spans) > 1)
    return {"id": 3, "text": text, "entities": entities, "relations": relations}


def label_studio(text, spans, words):
    result = [
        {
            "id": f"r{a}",
            "type": "labels",
            "value": {"start": a, "end": b, "text": text[a:b], "labels": [label]},
        }
        for a, b, label in spans
    ]
    return {"id": 1, "data": {"text": text}, "annotations": [{"id": 9, "result": result}]}


def json_min(text, spans, words):
    found = [{"start": a, "end": b, "text": text[a:b], "labels": [label]} for a, b, label in spans]
    return {"id": 1, "Body": text, "who": found, "label": []}


def training_tuple(text, spans, words):
    return [text, {"entities": [list(span) for span in spans]}]


def triples(text, spans, words):
    return {"text": text, "label": [list(span) for span in spans]}


def squad(text, spans, words):
    answers = {"text": [text[a:b] for a, b, _ in spans], "answer_start": [a for a, *_ in spans]}
    return {"id": "q", "context": text, "question": "What?", "answers": answers}


def tags_of(spans, words):
    labels = {a: label for a, _, label in spans}
    starts = accumulate([0, *(len(word) + 1 for word in words[:-1])])
    return [f"B-{labels[at]}" if at in labels else "O" for at in starts]


def datasets(text, spans, words):
    tags = tags_of(spans, words)
    return {"tokens": words, "pos_tags": [7] * len(words), "chunks": tags[::-1], "ner_tags": tags}


def without_confidences(value):
    if isinstance(value, dict):
        return {k: without_confidences(v) for k, v in value.items() if "confidence" not in k}
    return list(map(without_confidences, value)) if isinstance(value, list) else value


@pytest.fixture
def project(run):
    def on(content, new=NEW, name="in.jsonl", output=None, fails=False, flags=()):
        Path(name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        Path("new.txt").write_text(new + "\n", "utf-8")
        output = Path(output or f"out-{name}")
        said = run("project", name, "new.txt", "-o", output, "-m", "lite", *flags, fails=fails)
        if fails or "json" not in output.suffix:
            return said if fails else output.read_text("utf-8")
        return without_confidences(json.loads(output.read_text("utf-8")))

    return on


LABELLED = st.lists(
    st.tuples(
        st.sampled_from(["Orla", "mill", "#Paris", "don't", "🎉", ".", "5"]),
        st.sampled_from([None, "PER", "MEDICAL-CONDITION"]),
    ),
    min_size=1,
    max_size=5,
)


def parts(labelled):
    words = [word for word, _ in labelled]
    ends = accumulate(len(word) + 1 for word in words)
    spans = [
        (e - len(w) - 1, e - 1, label)
        for (w, label), e in zip(labelled, ends, strict=True)
        if label
    ]
    return " ".join(words), spans, words


@pytest.mark.parametrize(
    "shape", [prodigy, doccano, label_studio, json_min, training_tuple, triples, squad, datasets]
)
@settings(max_examples=8)
@given(LABELLED)
def test_a_row_comes_back_from_its_own_text(project, shape, labelled):
    text, spans, words = parts(labelled)
    row = shape(text, spans[::-1], words)
    assert project(row, text) == row


@settings(max_examples=8)
@given(LABELLED)
def test_conll_comes_back_from_its_own_text(project, labelled):
    text, spans, words = parts(labelled)
    lines = (f"{w} NN B-NP {tag}\n" for w, tag in zip(words, tags_of(spans, words), strict=True))
    content = f"-DOCSTART- -X- -X- O\n\n{''.join(lines)}\n"
    assert project(content, text, "in.conll") == content


@pytest.mark.parametrize("shape", [doccano, label_studio, json_min, training_tuple, triples, squad])
def test_each_shape_gets_the_new_offsets(project, shape):
    found = project(shape(OLD, [(0, 9, "PER"), (19, 23, "SITE")], []))
    expected = shape(NEW, [(13, 22, "PER"), (32, 36, "SITE")], [])
    assert json.dumps(found, sort_keys=True).replace('"r0"', '"r13"').replace('"r19"', '"r32"') == (
        json.dumps(expected, sort_keys=True)
    )


def test_no_old_offset_stands_beside_a_new_text(project, run):
    row = prodigy(OLD, [(0, 9, "PER")], OLD.split()) | {"notes": [{"charStart": 4}], "year": 5}
    spans = [{"start": 13, "end": 22, "label": "PER"}]
    assert project(row) == {"text": NEW, "spans": spans, "answer": "accept", "year": 5}
    assert "`notes` of 1 texts was not carried" in run.stderr
    assert "`marks` holds offsets" in project({"context": OLD, "marks": [{"start": 0}]}, fails=True)


def test_a_relation_goes_with_its_span(project, run):
    row = doccano(OLD, [(0, 9, "PER"), (19, 23, "SITE")], [])
    found = project(row, "Orla Venn slept.", flags=["--keep-incomplete"])
    assert "any relations of a lost span were not carried" in run.stderr
    assert len(found["entities"]) == 1 and found["relations"] == []
    assert "'mill' in ents was not carried" in run.stderr


def test_a_span_keeps_its_own_fields(project):
    spans = [{"start": 0, "end": 9, "label": "PER", "kb_id": "K7"}]
    spans.append({"start": 19, "end": 23, "label": "PER", "answer": "reject"})
    first, second = project({"text": OLD, "spans": spans})["spans"]
    assert (first["kb_id"], second["answer"], second["start"]) == ("K7", "reject", 32)


def test_every_column_of_tags_is_carried(project):
    content = "Orla B-PER B-NP\nVenn I-PER I-NP\nsold O B-VP\nthe O B-NP\nmill O I-NP\n"
    assert "Orla B-PER B-NP\nVenn I-PER I-NP\nsold O B-VP" in project(content, name="in.conll")
    assert project(content, name="in.conll", output="out.jsonl")["ner_tags"][3:6] == [
        "B-PER",
        "I-PER",
        "O",
    ]


def test_offsets_in_utf16_and_tags_in_digits(project):
    row = {"text": "🎉🎉 She has hay fever today.", "label": [[13, 22, "ILLNESS"]]}
    assert project(row, "Today she has hay fever.")["label"] == [[14, 23, "ILLNESS"]]
    row = {"tokens": OLD[:-1].split(), "ner_tags": list("12000")}
    assert project(row)["ner_tags"] == list("000120000")


def test_a_single_answer(project):
    row = {"context": OLD, "answer": {"text": "Orla Venn", "answer_start": 0}}
    assert project(row)["answer"] == {"text": "Orla Venn", "answer_start": 13}


def test_json_min_has_its_text_in_the_field_that_the_spans_quote(project):
    labelled = json_min(OLD, [(19, 23, "SITE")], []) | {"text": "On a mill", "label": "news"}
    rows = [labelled, {"id": 2, "Body": "It rained.", "text": "Rain", "label": "news"}]
    first, second = project(rows, f"{NEW}\nIt was raining.", "in.json")
    assert (first["Body"], first["text"], first["who"][0]["start"]) == (NEW, "On a mill", 32)
    assert second["Body"] == "It was raining."


def test_training_tuples_keep_their_wrapper(project):
    old, new = training_tuple(OLD, [(0, 9, "PER")], []), training_tuple(NEW, [(13, 22, "PER")], [])
    whole = {"classes": ["PER"], "annotations": [None, old]}
    assert project(whole, name="in.json") == {"classes": ["PER"], "annotations": [new]}
    assert project([old], name="in.json") == [new]
    assert project([old], name="in.json", output="out.jsonl") == new
    assert project(f"TRAIN_DATA = [\n  {tuple(old)!r},\n]", name="in.py", output="o.json") == [new]


@pytest.mark.parametrize("written", [float, str])
def test_offsets_as_floats_or_strings(project, written):
    assert project(triples(OLD, [(written(0), written(9), "PER")], []))["label"] == [
        [13, 22, "PER"]
    ]
    row = {"context": OLD, "answer": {"text": "mill", "answer_start": written(19)}}
    assert project(row)["answer"]["answer_start"] == 32
    assert "marks no words" in project(triples(OLD, [(written(0.5), 9, "PER")], []), fails=True)


def test_tags_without_prefixes(project):
    content = "Orla\tPERSON\nVenn\tPERSON\nsold\tO\nthe\tO\nmill\tSITE\n"
    assert "Orla\tPERSON\nVenn\tPERSON\nsold\tO" in project(content, name="in.conll")
    assert "Orla\tB-PERSON" in project(content, name="in.conll", flags=["--scheme", "iob2"])
    assert "no token with a tag" in project("Orla B_PER\nsold O\n", name="in.conll", fails=True)


TWO = "Venn B-PER\nbought O\nland O\nin O\nKent B-LOC\n\nReed B-PER\nvisited O\nParis B-LOC\n"
FIRST, SECOND = "Land in Kent was bought by Venn", "Paris was visited by Reed"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("new.tsv", f"1\t{FIRST}\n2\t{SECOND}\n"),
        ("new.txt", f"s1\t{FIRST}\ns2\t{SECOND}\n"),
        ("new.txt", f"1. {FIRST}\n2. {SECOND}\n"),
        ("new.csv", f"Spring batch\nid,paraphrase\n1,{FIRST}\n2,{SECOND}\n"),
        ("new.csv", f"Venn bought land in Kent;{FIRST};0.9\nReed visited Paris;{SECOND};1\n"),
    ],
)
def test_only_the_paraphrases_become_tokens(run, name, content):
    Path("in.conll").write_text(TWO)
    Path(name).write_text(content)
    out = run("project", "in.conll", name, "-o", "-", "-m", "lite")
    assert out.split()[::2] == f"{FIRST} {SECOND}".split()


def test_no_lost_name_is_tagged_as_outside(project, run):
    out = project(TWO, f"{FIRST}\nHe visited Paris", "in.conll")
    assert out.split()[::2] == FIRST.split() and "Left out 1 sentences" in run.stderr
    said = project(TWO, f"{SECOND}\n{FIRST}", "in.conll", "swapped.conll", fails=True)
    assert "in the same order" in said and not Path("swapped.conll").exists()


def test_a_doc_is_kept_only_where_it_can_mark_the_gap(run, nlp):
    docs = [nlp.make_doc(text) for text in ("Reed visited Paris", "Reed visited Paris", "Reed ran")]
    docs[0].ents = [Span(docs[0], 0, 1, "PER"), Span(docs[0], 2, 3, "LOC")]
    docs[1].spans["sc"] = [Span(docs[1], 0, 1, "PER"), Span(docs[1], 2, 3, "LOC")]
    docs[2].set_ents([Span(docs[2], 0, 1, "PER")], default="missing")
    DocBin(docs=docs).to_disk("in.spacy")
    Path("new.txt").write_text("Paris was visited\nParis was visited\nReed was running\n")
    run("project", "in.spacy", "new.txt", "-o", "out.spacy", "-m", "lite")
    first, last = DocBin().from_disk("out.spacy").get_docs(nlp.vocab)
    assert [token.ent_iob_ for token in first] == ["B", "", ""] and last[0].ent_type_ == "PER"
    assert run("project", "in.spacy", "new.txt", "-o", "-", "-f", "spans", "-m", "lite") == ""


@pytest.mark.parametrize("output", ["out.spacy", "out.conll"])
def test_what_another_format_cannot_hold_is_named(run, output):
    row = label_studio(OLD, [(0, 9, "PER"), (19, 23, "SITE")], [])
    row["annotations"][0]["result"].append({"type": "relation", "from_id": "r0", "to_id": "r19"})
    Path("in.json").write_text(json.dumps([row]))
    Path("new.txt").write_text(NEW)
    run("project", "in.json", "new.txt", "-o", output, "-m", "lite")
    assert "`relations` of 1 texts" in run.stderr and "`id` of 1 texts" in run.stderr
