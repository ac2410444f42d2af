"""Languages other than English. The links that are expected here are model-labelled."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import spacy
from conftest import FIXTURES, MULTILINGUAL, NAME, ROOT
from samples import STORY, linked_words, made_up_gold
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_align import AlignError, align, align_pairs, apply_edits, render, support
from spacy_align.files.gold.gold_files import read_gold
from spacy_align.files.pairs.docbin import gold_doc
from spacy_align.pipeline.loading import load_pipeline
from spacy_align.pipeline.model import load_model, model_to_bytes
from spacy_align.text.english.detection import is_foreign

(with_encoder,) = MULTILINGUAL.marks
GERMAN = "Der Arzt kaufte gestern ein großes Haus.", "Gestern erwarb der Doktor ein großes Haus."
# The source, the target, the words that are linked, and those that are not
CASES = [
    ("de", *GERMAN, "Arzt=Doktor kaufte=erwarb gestern=Gestern Haus=Haus", "Arzt=Haus"),
    (
        "de",
        "Die Katze jagte eine Maus.",
        "Eine Maus wurde von der Katze gejagt.",
        "jagte=gejagt Katze=Katze eine=Eine",
        "Katze=Maus",
    ),
    (
        "es",
        "El médico compró un coche nuevo.",
        "El doctor adquirió un automóvil nuevo.",
        "médico=doctor compró=adquirió coche=automóvil",
        "médico=automóvil",
    ),
    (
        "es",
        "Los niños empezaron a correr ayer.",
        "Ayer los chicos comenzaron a correr.",
        "niños=chicos empezaron=comenzaron ayer=Ayer",
        "niños=Ayer",
    ),
    (
        "fr",
        "Le médecin a réparé sa voiture lundi.",
        "Lundi, le docteur a réparé son automobile.",
        "médecin=docteur voiture=automobile lundi=Lundi",
        "voiture=docteur",
    ),
    (
        "fr",
        "L'école a fermé à cause de la neige.",
        "La neige a entraîné la fermeture de l'école.",
        "école=école neige=neige fermé=fermeture",
        "école=neige",
    ),
    (
        "ru",
        "Врач купил большую машину.",
        "Большой автомобиль был куплен доктором.",
        "Врач=доктором купил=куплен большую=Большой машину=автомобиль",
        "Врач=автомобиль",
    ),
    (
        "ru",
        "Дети быстро прочитали книгу.",
        "Книгу ребята прочли быстро.",
        "Дети=ребята прочитали=прочли книгу=Книгу",
        "Дети=Книгу",
    ),
    (
        "ar",
        "اشترى الطبيب منزلا كبيرا أمس.",
        "أمس اشترى الدكتور بيتا كبيرا.",
        "الطبيب=الدكتور منزلا=بيتا أمس=أمس",
        "الطبيب=بيتا",
    ),
    (
        "ar",
        "كَتَبَ الطالب رسالة طويلة.",
        "الطالب كتب خطابا طويلا.",
        "كَتَبَ=كتب الطالب=الطالب طويلة=طويلا",
        "الطالب=خطابا",
    ),
    (
        "zh",
        "医生昨天买了一辆汽车。",
        "昨天，医生购买了一辆轿车。",
        "医=医 昨=昨 买=买 汽=轿 车=车",
        "医=昨",
    ),
    (
        "zh",
        ["老师", "很", "高兴", "。"],
        ["教师", "非常", "开心", "。"],
        "老师=教师 很=非常 高兴=开心",
        "老师=开心",
    ),
    (
        "ja",
        ["医者", "は", "車", "を", "買っ", "た", "。"],
        ["医師", "は", "自動車", "を", "購入", "し", "た", "。"],
        "医者=医師 車=自動車 買っ=購入",
        "医者=自動車",
    ),
]
MISSED = {"منزلا=بيتا", "很=非常"}  # right, and not found by the bundled model


@cache
def _loaded():
    return load_pipeline(lang="de").get_pipe(NAME).predictor


def in_language(lang):
    # Japanese is given as tokens here, since its tokenizer is a large download.
    nlp = spacy.blank("xx" if lang == "ja" else lang)
    nlp.add_pipe(NAME, config={"model": "multilingual"}).predictor = _loaded()
    return nlp


@with_encoder
@pytest.mark.parametrize(("lang", "source", "target", "linked", "not_linked"), CASES)
def test_links(lang, source, target, linked, not_linked):
    nlp = in_language(lang)
    there, back = align_pairs(nlp, [(source, target), (target, source)])
    found = set(map("=".join, linked_words(there)))
    assert found >= set(linked.split()) - MISSED and not found & set(not_linked.split())
    assert np.array_equal(there.matrix, back.matrix.T)
    assert apply_edits(there.edits) == there.target.text and there.revisions and there.phrases
    assert there.similarity > 0.7
    for style in ("links", "matrix", "diff"):
        assert "similarity" in render(there, style) and "the meaning" not in render(there, style)


@with_encoder
def test_similarity_orders_pairs():
    nlp = in_language("de")
    close, far = (
        align(nlp, GERMAN[0], text) for text in (GERMAN[1], "Im Winter friert der See zu.")
    )
    assert close.similarity > 0.75 > 0.3 > far.similarity and not far.is_paraphrase


@with_encoder
def test_a_long_text_without_spaces():
    things, places = "茶米盐铁布纸酒糖鱼油", "京沪津渝广深杭苏宁汉"
    old = [f"第{n}批{things[n]}在上午从{places[n]}运到了城外的仓库里。" for n in range(10)]
    new = [*old[5:], *old[:2], old[2].replace("上午", "下午"), *old[3:5]]
    result = align(in_language("zh"), "".join(old), "".join(new))
    assert len(result.source) > 160
    assert [(a.text, b.text) for a, b in result.sentences if a.text != b.text] == [(old[2], new[7])]
    assert len(result.sentences) == 10 and len(result.unaligned_source) <= 1


@with_encoder
def test_lang_chooses_the_model(run):
    Path("in.tsv").write_text("\t".join(GERMAN), encoding="utf-8")
    assert [1, 3] in json.loads(run("align", "in.tsv", "--lang", "de"))["links"]
    assert not run.stderr.count("Warning")
    Path("zh.tsv").write_text("医生昨天买了一辆汽车。\t昨天医生购买了一辆轿车。", encoding="utf-8")
    run("align", "zh.tsv", "--model", "multilingual")
    assert "--lang zh" in run.stderr


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """The model's features without its encoder, trained here, as a file."""
    folder, nlp = tmp_path_factory.mktemp("small"), spacy.blank("de")
    config = spacy.util.load_config(ROOT / "configs" / "multilingual.cfg")
    aligner = nlp.add_pipe(NAME, config={"model": config["components"][NAME]["model"]["features"]})
    rows = [line.split("\t")[0].split() for line in made_up_gold(20).splitlines()]
    rows += [text.split() for text, _ in STORY]
    lines = (
        f"{' '.join(row)}\t{' '.join([*row[:2], 'neu', *row[2:]])}\t"
        + " ".join(f"{at}-{at + (at > 1)}" for at in range(len(row)))
        for row in rows
    )
    (folder / "gold.tsv").write_text("\n".join(lines))
    docs = [gold_doc(pair, nlp.vocab) for pair in read_gold(folder / "gold.tsv")]
    aligner.initialize(lambda: [Example(doc, doc) for doc in docs], nlp=nlp, any_language=True)
    (folder / "small.model").write_bytes(model_to_bytes(aligner.predictor))
    return str(folder / "small.model")


def test_what_rests_on_english_says_so(small, run):
    nlp = load_pipeline(model=small, lang="de")
    stored = Doc(Vocab()).from_bytes(align(nlp, *GERMAN).source.to_bytes())._.alignment
    assert stored.language == "de" and stored.revisions
    for ask in (
        lambda: stored.same_meaning,
        lambda: stored.differences,
        lambda: stored.token_differences,
        lambda: stored.relation(stored.source[:1], stored.target[:1]),
        lambda: support(nlp, *GERMAN),
        lambda: align(load_pipeline(model=small, similarity="spacy_align.Coverage.v1"), *GERMAN),
    ):
        with pytest.raises(AlignError, match="English word lists"):
            ask()
    Path("in.tsv").write_text("\t".join(GERMAN), encoding="utf-8")
    for command in (
        "align in.tsv --differences",
        "diff in.tsv in.tsv --only meaning",
        "support in.tsv in.tsv",
    ):
        assert "English word lists" in run(
            *command.split(), "-m", small, "--lang", "de", fails=True
        )


def test_diff_passes_no_verdict(small, run):
    Path("a.txt").write_text("Der Mieter zahlt\nschon 500 Euro. Es ist warm.", encoding="utf-8")
    Path("b.txt").write_text("Der Mieter zahlt schön 900 Euro. Es ist warm.", encoding="utf-8")
    text = run("diff", "a.txt", "b.txt", "-f", "text", "-m", small, "--lang", "de")
    assert "[-schon" in text and "900+}" in text and "Meaning is judged in English only" in text
    assert "wording" not in run("diff", "a.txt", "b.txt", "-f", "json", "-m", small, "--lang", "de")


def test_an_accent_makes_another_word(small):
    assert align(load_pipeline(model=small, lang="es"), "si", "sí").origins != ["same text"]


def test_a_model_for_any_language_of_format_2_loads():
    assert not load_model(str(FIXTURES / "v2" / "any-language.model")).is_english
    result = Doc(Vocab()).from_bytes((FIXTURES / "v2" / "german.bin").read_bytes())._.alignment
    assert result.language == "de" and ("Haus", "Haus") in linked_words(result)


def test_an_english_model_names_the_multilingual_one(run):
    with pytest.raises(AlignError, match="`multilingual`"):
        spacy.blank("de").add_pipe(NAME)
    assert "`multilingual`" in run("show", *GERMAN, "--lang", "de", "-m", "lite", fails=True)
    assert "cannot tokenise" in run("show", *GERMAN, "--lang", "klingon", fails=True)


@pytest.mark.parametrize(
    "command", ["align in.tsv", "phrases in.tsv", "diff in.tsv in.tsv", "support in.tsv in.tsv"]
)
def test_commands_warn_of_another_language(run, command):
    for rows, count in (([GERMAN] * 3, 1), (STORY, 0)):
        Path("in.tsv").write_text("\n".join(map("\t".join, rows)), encoding="utf-8")
        run(*command.split(), "-m", "lite")
        assert run.stderr.count("in.tsv: does not look like English") == count


def test_names_and_jargon_are_still_english():
    assert not is_foreign(
        "Wojciech Szczęsny and Đorđe Balašević took acetylcholine with the foie gras."
    )
    assert all(
        is_foreign(" ".join(case[1] * 4 for case in CASES[at : at + 2])) for at in range(0, 10, 2)
    )
