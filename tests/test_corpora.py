"""The bundled models on the public test sets. The floors lie just under the measured scores."""

import json

import pytest
from build_sentences import gold_pairs, parsed
from conftest import ACCURATE, DOWNLOADS, LARGE, MULTILINGUAL, pipeline
from corpora import Corpora

from spacy_align import align_pairs
from spacy_align.aligners.link_scores import count_links, micro

MSR, EDINBURGH = "msr-rte/RTE2_test_M.align.json", "edinburgh/gold.test.sure.json"


def test_the_scorer_gives_the_published_giza_scores(run, data):
    giza = data / "msr-rte/RTE2_test_M.align.giza.intersect.json"
    assert run(
        "evaluate", data / "msr-rte/RTE2_test_M.align.txt", "--predictions", giza
    ).startswith("P 82.5  R 74.4  F1 78.3  exact 14.0")


@pytest.mark.parametrize(
    ("model", "corpus", "flags", "floor"),
    [
        ("paper", EDINBURGH, [], 88.1),
        ("rules", EDINBURGH, [], 86.1),
        ("fast", MSR, ["--style", "sparing"], 92.2),
        ("fast", EDINBURGH, ["--raw"], 90.3),
        ("fast", "multimwa/mtref-test.tsv", [], 88.0),
        ("lite", MSR, [], 91.5),
        ("lite", "multimwa/mtref-test.tsv", [], 87.1),
        pytest.param("accurate", EDINBURGH, [], 91.2, marks=ACCURATE.marks),
        pytest.param("large", EDINBURGH, [], 91.5, marks=LARGE.marks),
        pytest.param("multilingual", EDINBURGH, ["--lang", "en"], 90.8, marks=MULTILINGUAL.marks),
    ],
)
def test_links(run, data, model, corpus, flags, floor):
    assert (
        100
        * json.loads(run("evaluate", data / corpus, "--model", model, "--json", "-", *flags))[
            "macro"
        ]["f1"]
        >= floor
    )


def test_similarity(run, data):
    assert (
        json.loads(run("evaluate", data / "sts/2015", "--json", "-"))["scores"]["pearson"] >= 0.818
    )


@pytest.mark.parametrize(
    ("corpus", "score", "floor"),
    [("arxivedits/test.json", "f1", 0.785), ("ists/test.headlines.wa", "accuracy", 0.77)],
)
def test_revisions_and_relations(run, data, corpus, score, floor):
    assert json.loads(run("evaluate", data / corpus, "--json", "-"))["scores"][score] >= floor


def test_an_annotators_original_file(run, data):
    run("convert", data / "msr-rte/RTE2_test_A.align.txt", "out.spacy")
    assert "800 pairs" in run.stderr


def rows(path, count):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()[:count]]


def test_verdicts(nlp, data):
    """On PAWS's test set, which the judge was not fitted on."""
    swapped = [pair for pair in Corpora(data).paws("test")[:500] if not pair.rating]
    results = align_pairs(nlp, [(pair.source, pair.target) for pair in swapped])
    verdicts = [result.verdict for result in results]
    assert verdicts.count("same") <= 0.02 * len(swapped)
    assert verdicts.count("changed") >= 0.85 * len(swapped)


def test_same_meaning(nlp, data):
    paws = Corpora(data).paws("test")[:500]
    results = align_pairs(nlp, [(pair.source, pair.target) for pair in paws])
    right = sum(
        (r.same_meaning >= 0.5) == bool(p.rating) for r, p in zip(results, paws, strict=True)
    )
    assert right >= 0.84 * len(paws)


@DOWNLOADS
def test_support(run, data, tmp_path):
    """On QAGS, which `support` was not fitted on."""
    sample = rows(data / "qags/cnndm.jsonl", 20)
    (tmp_path / "gold.jsonl").write_text("".join(json.dumps(row) + "\n" for row in sample))
    assert json.loads(run("evaluate", "gold.jsonl", "--json", "-"))["scores"]["auc"] >= 0.8


def test_sentence_pairs(data):
    stories, found = Corpora(data).stories()[:40], []
    for story, result in zip(stories, align_pairs(pipeline(), parsed(stories)), strict=True):
        found.append({link for both in result.sentences for link in gold_pairs(story, *both)})
    assert micro(count_links(found, [story.links for story in stories]))[2] >= 0.7
