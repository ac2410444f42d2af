"""Terms of one concept are linked and judged alike, from a glossary or by their entities' ids."""

import json
import pickle

import pytest
import spacy
from conftest import MULTILINGUAL, NAME, needs, new_pipeline
from hypothesis import given
from hypothesis import strategies as st
from samples import STORY
from spacy.tokens import DocBin, Span

from spacy_align import AlignError, align, align_pairs, compare, pair, support
from spacy_align.pipeline.loading import load_pipeline

ROWS = [
    ["Tylenol", "paracetamol", "acetaminophen"],
    ["heart attack", "myocardial infarction", "MI"],
    ["WHO", "the health agency"],
    ["AIDS", "slim disease"],
    ["type 2 diabetes", "T2D"],
    ["US$", "greenback"],
    ["zorblify", "quench"],
]
TSV = "".join("\t".join(row) + "\n" for row in ROWS)
PAIN = "She took Tylenol for the pain.", "For the pain, paracetamol was given."
DRUG = "She took Tylenol for the pain.", "She took paracetamol for the pain."


def by_glossary(result):
    links = zip(result.pairs, result.origins, strict=True)
    return {
        (result.source[i].text, result.target[j].text)
        for (i, j), origin in links
        if origin == "glossary"
    }


@pytest.fixture(scope="module")
def terms():
    return new_pipeline(glossary=ROWS)


def test_every_model_links_the_terms_of_a_row(each):
    nlp = new_pipeline(each.get_pipe(NAME).predictor.name, glossary=ROWS)
    assert by_glossary(align(nlp, *PAIN)) == {("Tylenol", "paracetamol")}
    assert align(nlp, *DRUG).verdict == "same" != align(each, *DRUG).verdict


@pytest.mark.parametrize("model", [MULTILINGUAL])
@pytest.mark.parametrize(
    ("language", "row", "texts"),
    [
        ("de", ["Herzinfarkt", "akuter MI"], ("Der Herzinfarkt kam.", "Ein akuter MI kam.")),
        ("zh", ["扑热息痛", "泰诺"], ("她吃了扑热息痛。", "她吃了泰诺。")),
    ],
)
def test_other_languages(model, language, row, texts):
    linked = by_glossary(align(load_pipeline(None, model, language, glossary=[row]), *texts))
    assert [set("".join(side)) for side in zip(*linked, strict=True)] == [
        set(term.replace(" ", "")) for term in row
    ]


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("He had two heart attacks.", "He had two Myocardial Infarctions."),
        ("HE FEARED HEART-ATTACKS.", "HE FEARED MIs."),
        ("We saw Tylenol-induced damage.", "We saw acetaminophen-induced damage."),
        ("People with type 2 diabetes joined.", "People with t2d joined."),
        ("They zorblified the steel.", "They quenched the steel."),
        ("Then WHO spoke.", "Then the health agency spoke."),
    ],
)
def test_any_case_and_inflection_is_the_same(terms, source, target):
    result = align(terms, source, target)
    assert by_glossary(result)
    assert result.verdict == "same"
    assert all(token.is_punct for token in result.unaligned_source + result.unaligned_target)
    assert align(terms, target, source).pairs == sorted((j, i) for i, j in result.pairs)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("A man who spoke left.", "A man of the health agency left."),
        ("They sent aid.", "They sent slim disease."),
        ("His heart. Attack came next.", "His MI came next."),
        ("She took Tylenol.", "She took an MI."),
    ],
)
def test_what_only_looks_like_a_term_is_none(terms, source, target):
    assert not by_glossary(align(terms, source, target))


def test_a_term_hides_no_other_change(terms):
    for source, target in [
        ("Tylenol causes heart attacks.", "MI causes paracetamol."),
        ("She took 2 g of Tylenol.", "She took 3 g of paracetamol."),
        ("She took Tylenol.", "She took no paracetamol."),
    ]:
        assert align(terms, source, target).verdict == "changed"


@given(st.lists(st.sampled_from(STORY), min_size=1, max_size=3))
def test_texts_without_terms_keep_their_links(terms, nlp, pairs):
    plain, with_terms = ([r.pairs for r in align_pairs(one, pairs)] for one in (nlp, terms))
    assert plain == with_terms


@pytest.mark.usefixtures("credulous")
def test_documents_and_answers(terms, nlp):
    old, new = (" ".join([*side[:6], text, *side[6:]]) for *side, text in zip(*STORY, DRUG))  # noqa: B905
    assert by_glossary(align(terms, old, new)) == {("Tylenol", "paracetamol")}
    assert [change["verdict"] for change in compare(terms, *DRUG).to_dict()["changes"]] == ["same"]
    source, answer = f"{old} Ann had a heart attack.", "Ann had an MI."
    assert support(terms, source, answer)[0].verdict == "supported"


def test_the_entailment_model_reads_one_term_for_a_concept(terms, nlp, credulous):
    source, answer = "They quenched the steel twice.", "They zorblified the steel."
    for pipeline_in_use in (terms, nlp):
        support(pipeline_in_use, source, answer)
    assert credulous == [(source, "They quenched the steel."), (source, answer)]


def test_a_stored_result_is_judged_without_the_glossary(terms):
    stored = DocBin(docs=[terms(pair(terms, *DRUG))], store_user_data=True).to_bytes()
    (doc,) = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    assert doc._.alignment.verdict == doc._.partner._.alignment.verdict == "same"


def test_entities_with_one_id():
    nlp = new_pipeline()
    patterns = [{"label": "DRUG", "pattern": name, "id": "N02"} for name in ROWS[0]]
    nlp.add_pipe("entity_ruler", before="ner").add_patterns(patterns)
    assert by_glossary(align(nlp, *PAIN)) == {("Tylenol", "paracetamol")}
    assert nlp(pair(nlp, *DRUG))._.alignment.verdict == "same"


@pytest.mark.parametrize(("kb_id", "is_linked"), [("Q57055", True), ("NIL", False)])
def test_entities_with_one_kb_id(nlp, kb_id, is_linked):
    docs = list(nlp.pipe(DRUG))
    for doc in docs:
        doc.ents = [Span(doc, 2, 3, "DRUG", kb_id=kb_id)]
    assert (align(nlp, *docs).verdict == "same") == is_linked


def test_it_is_saved_with_the_pipeline(run, tmp_path):
    (tmp_path / "terms.tsv").write_text(TSV)
    nlp = new_pipeline("lite", glossary="terms.tsv")
    nlp.to_disk("saved")
    new_pipeline("lite", glossary=ROWS).to_disk("listed")
    (tmp_path / "terms.tsv").unlink()
    for loaded in (spacy.load("saved"), spacy.load("listed"), pickle.loads(pickle.dumps(nlp))):
        assert by_glossary(align(loaded, *PAIN))
    assert by_glossary(align(new_pipeline("saved", base="blank:en"), *PAIN))
    assert nlp.get_pipe(NAME).signature(nlp) != new_pipeline("lite").get_pipe(NAME).signature(nlp)
    (tmp_path / "terms.tsv").write_text("pain\tache\n")
    assert not by_glossary(align(load_pipeline("saved", glossary="terms.tsv"), *PAIN))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("terms.tsv", TSV.encode()),
        ("terms.txt", ("\n" + TSV).replace("\n", "\r\n").encode("utf-16")),
        (
            "terms.csv",
            '\ufeffterm,synonym 1,synonym 2\n"a, b",c,\nTylenol, paracetamol ,\n'.encode(),
        ),
        ("terms.csv", b"a, b;c\nTylenol;paracetamol;acetaminophen\n"),
    ],
)
def test_commands_read_a_table(run, tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    (tmp_path / "pairs.tsv").write_text("\t".join(DRUG))
    row = run("align", "pairs.tsv", "-m", "lite", "--differences", "--glossary", name)
    assert json.loads(row)["verdict"] == "same"


@needs("openpyxl")
def test_a_workbook(tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(tmp_path / "terms.xlsx")
    assert by_glossary(align(new_pipeline("lite", glossary=str(tmp_path / "terms.xlsx")), *PAIN))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n\nlonely\n", "row 3: has only the term 'lonely'"),
        ('a,b\n"c,d\ne,f\n', "row 2: a quotation mark"),
        ("a,b\nc," + "word " * 40, "row 2: .* is no term"),
        ("term,synonym,remarks\na,b,checked\n", "row 1: .* 'remarks' may hold no terms"),
        ("", "holds no terms"),
    ],
)
def test_a_bad_file_names_its_row(tmp_path, text, message):
    (tmp_path / "terms.csv").write_text(text)
    with pytest.raises(AlignError, match=message):
        new_pipeline("lite", glossary=str(tmp_path / "terms.csv"))


@pytest.mark.parametrize(
    ("glossary", "message"),
    [
        (["a", "b"], "row 1: is 'a'"),
        ([["a", "b"], ["c", 1]], "row 2"),
        ("no.tsv", "Check the path"),
    ],
)
def test_a_bad_setting(glossary, message):
    with pytest.raises(AlignError, match=message):
        new_pipeline("lite", glossary=glossary)
