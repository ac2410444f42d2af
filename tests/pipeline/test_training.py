import contextlib
import json
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from conftest import NAME, ROOT, new_pipeline, pipeline
from samples import DOG, STORY, made_up_gold
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy.training import Example

from spacy_align import AlignError, align, align_pairs, set_links
from spacy_align.aligners.learners import targets_of
from spacy_align.aligners.stage import label_batches
from spacy_align.files.gold.gold_files import read_gold as read_gold_file
from spacy_align.pipeline.loading import load_pipeline
from spacy_align.pipeline.training.examples import read_gold
from spacy_align.pipeline.training.made_up import changed_pairs, reordered_pairs
from spacy_align.text.english import read_parsed
from spacy_align.tools.adapt import hold_back

TEXTS = "The lawyer sold a sofa .", "A couch was sold by the attorney ."
NO_ARTICLES = [(1, 6), (2, 3), (4, 1), (5, 7)]


@pytest.fixture
def corpus(run, tmp_path):
    (tmp_path / "gold.tsv").write_text(made_up_gold(60, articles=False))
    run("convert", "gold.tsv", "gold.spacy")
    return {"paths.train": "gold.spacy", "paths.dev": "gold.spacy"}


def python_m_spacy(*arguments):
    return subprocess.check_output([sys.executable, "-m", "spacy", *map(str, arguments)], text=True)


def test_spacy_train_evaluate_and_debug(corpus, run):
    flags = [part for key, value in corpus.items() for part in (f"--{key}", value)]
    config = ROOT / "configs" / "paper.cfg"
    assert "Config is valid" in python_m_spacy("debug", "config", config, *flags)
    assert "ALIGN_F" in python_m_spacy("train", config, "-o", "out", *flags)
    claimed = json.loads(Path("out/model-best/meta.json").read_text())["performance"]
    assert "align_f" in claimed and not {"tag_acc", "dep_las", "ents_f"} & claimed.keys()
    flags = "--per-component", "-o", "out.json"
    assert "ALIGN F" in python_m_spacy("evaluate", "out/model-best", "gold.spacy", *flags)
    assert json.loads(Path("out.json").read_text())[NAME]["align_f"] == 1
    assert run("evaluate", "gold.tsv", "--model", "out/model-best").startswith(
        "P 100.0  R 100.0  F1 100.0"
    )


@pytest.mark.parametrize("config", ["fast", "adapt"])
def test_a_new_convention_is_learnt(corpus, config, tmp_path):
    assert (0, 5) in align(pipeline(), *TEXTS).pairs
    train(ROOT / "configs" / f"{config}.cfg", "out", overrides=corpus)
    nlp = spacy.load("out/model-best")
    assert align(nlp, *TEXTS).pairs == NO_ARTICLES
    assert (
        json.loads((tmp_path / "out/model-best/meta.json").read_text())["performance"]["align_f"]
        > 0.99
    )
    if config == "adapt":  # what the pairs did not show is kept
        assert {(0, 0), (1, 0)} <= set(
            align(nlp, "United Nations staff left.", "UN staff left.").pairs
        )


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ({"training.max_epochs": -1}, "only 100 examples"),
        ({"corpora.train.gold_preproc": True}, "drops their gold"),
        ({"corpora.train.max_length": 5}, "drops their gold"),
        ({f"components.{NAME}.model.without": ["spacy_align.Grammar.v1"]}, "neither stage uses"),
        ({"paths.train": "plain.spacy"}, "store_user_data"),
    ],
)
def test_silent_failures_are_loud(corpus, override, message):
    DocBin(docs=[spacy.blank("en")(text) for text in DOG]).to_disk("plain.spacy")
    with pytest.raises(AlignError, match=message):
        train(ROOT / "configs" / "paper.cfg", "out", overrides=corpus | override)


def test_the_dummy_example_and_update_change_nothing(corpus):
    nlp = spacy.blank("en")
    before = nlp.add_pipe(NAME).to_bytes()
    nlp.initialize()
    docs = DocBin().from_disk("gold.spacy").get_docs(nlp.vocab)
    with pytest.warns(UserWarning, match="does not learn from `update`"):
        nlp.update([Example(nlp.make_doc(doc.text), doc) for doc in docs])
    assert nlp.get_pipe(NAME).to_bytes() == before


@pytest.mark.parametrize("model", ["fast", "lite"])
def test_adapt(corpus, run, model):
    before, after, verdict = run("adapt", "gold.tsv", "-o", "own.model", "-m", model).splitlines()
    assert "F1 100.0" in after and "F1 100.0" not in before and verdict.startswith("F1 rose")
    result = align(load_pipeline(model="own.model"), *TEXTS)
    assert result.pairs == NO_ARTICLES and f"model:{model}-adapted" in result.signature


def test_no_copy_of_a_held_back_pair_is_trained_on(corpus):
    pairs = read_gold_file(Path("gold.tsv"))
    train, held = hold_back(pairs * 2, 0.2)
    assert held and len(train + held) == 120
    assert not {pair.key for pair in train} & {pair.key for pair in held}


def test_what_cannot_be_adapted(corpus, run):
    assert "cannot be adapted" in run("adapt", "gold.tsv", "-o", "a", "-m", "paper", fails=True)
    assert "leaves 0 pairs" in run("adapt", "gold.tsv", "-o", "a", "--dev", "gold.tsv", fails=True)
    assert not Path("a").exists()


def test_links_set_in_python_are_gold(nlp, run):
    doc = align(nlp, *TEXTS).source
    assert set_links(doc, NO_ARTICLES, possible=[(0, 5)]).pairs == NO_ARTICLES
    assert doc._.alignment.possible == [(0, 5)] and not doc[0]._.aligned
    DocBin(docs=[doc], store_user_data=True).to_disk("own.spacy")
    assert run("evaluate", "own.spacy").startswith("P 66.7  R 100.0")
    for links, message in (([(9, 0)], "out of range"), (["0-0"], "not a link")):
        with pytest.raises(AlignError, match=message):
            set_links(doc, links)
    assert doc._.alignment.pairs == NO_ARTICLES
    with pytest.raises(AlignError, match="no partner"):
        set_links(nlp.make_doc("Alone"), [])


def test_every_config_can_be_written_out(run):
    for path in (ROOT / "configs").glob("*.cfg"):
        assert run("config", path.stem) == path.read_text()


def test_refit(run, tmp_path):
    rows = [
        f"{a}\t{b}\t{label}\n"
        for n in range(8)
        for a, b, label in (
            (f"{n} dogs barked at night", f"{n} dogs barked at night loudly", 1),
            (f"{n} dogs barked at night", f"{n} dogs barked at cars", 0),
        )
    ]
    (tmp_path / "labels.tsv").write_text("source\ttarget\tlabel\n" + "".join(rows))
    run("refit", "labels.tsv", "-o", "own.model", "--model", "rules")
    assert run("evaluate", "labels.tsv", "--model", "own.model").startswith("accuracy 100.0")
    assert run("evaluate", "labels.tsv", "--model", "rules").startswith("accuracy 50.0")
    (tmp_path / "ratings.tsv").write_text(
        "source\ttarget\tscore\n" + "".join(row.replace("\t1\n", "\t2\n") for row in rows)
    )
    run("refit", "ratings.tsv", "-o", "rated.model")
    assert align(new_pipeline("rated.model"), *rows[0].split("\t")[:2]).similarity == pytest.approx(
        0.4, abs=0.1
    )


def test_reordered_pairs_link_each_word_to_itself(nlp):
    ((source, target, links),) = reordered_pairs(
        [nlp("They washed the cups and dried the plates.")], 5
    )
    assert source != target and sorted(i for i, _ in links) == list(range(len(source)))
    assert all(source[i] == target[j] for i, j in links)


def test_changed_pairs_link_numbers_by_their_place(nlp):
    ((source, target, links),) = changed_pairs([nlp("We saw 12 goats near 30 sheep.")], 1)
    assert source != target and links == [(at, at) for at in range(len(source))]
    assert all(a == b or a.isdigit() for a, b in zip(source, target, strict=True))


def test_lite_trains_on_a_blank_pipeline(corpus):
    train(ROOT / "configs" / "lite.cfg", "out", overrides=corpus)
    nlp = spacy.load("out/model-best")
    assert nlp.pipe_names == [NAME] and align(nlp, *TEXTS).pairs == NO_ARTICLES


def test_spacys_own_config_trains(corpus):
    python_m_spacy("init", "config", "own.cfg", "-p", NAME)
    with pytest.warns(UserWarning, match="trained as the model `lite`"):
        train("own.cfg", "out", overrides=corpus | {"training.max_steps": 1})
    assert align(spacy.load("out/model-best"), *TEXTS).pairs == NO_ARTICLES


def test_debug_data_needs_no_lookups_package(corpus, monkeypatch, capfd):
    from spacy.cli.debug_data import debug_data

    monkeypatch.setattr("spacy.pipeline.lemmatizer.load_lookups", pytest.fail)
    with (
        pytest.warns(UserWarning, match="not fitted"),
        contextlib.suppress(SystemExit),
    ):  # it finds 60 pairs few
        debug_data(ROOT / "configs" / "fast.cfg", config_overrides=corpus, silent=False)
    assert "60 training docs" in capfd.readouterr().out


def test_a_models_own_docs_teach_its_probabilities(nlp):
    teacher = new_pipeline(style="sparing")
    docs = [result.source for result in align_pairs(teacher, STORY)]
    examples, parser = [Example(doc, doc) for doc in docs], nlp.get_pipe(NAME).parser(nlp)
    gold = read_gold(examples, nlp.vocab, parser, read_parsed, True, 0, 0)
    assert [(pair.convention, pair.is_predicted) for pair in gold] == [("sparing", True)] * len(
        docs
    )
    targets, known = targets_of(next(label_batches(gold, [[1]])))
    assert targets[0, ..., 1] == pytest.approx(docs[1]._.alignment_probs, abs=1e-3)
    assert known[..., 1].all() and not known[..., 0].any()


def test_links_between_different_words_are_scored_apart(run, tmp_path):
    (tmp_path / "gold.tsv").write_text("The big dog ran\tthe large hound sat\t0-0 1-1 2-2\n")
    (tmp_path / "links.txt").write_text("0-0 1-1 2-3 3-2\n")
    report = json.loads(run("evaluate", "gold.tsv", "--predictions", "links.txt", "--json", "-"))
    assert report["different_words"] == pytest.approx(
        {"precision": 1 / 3, "recall": 0.5, "f1": 0.4}
    )
