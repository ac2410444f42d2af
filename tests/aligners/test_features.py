"""Features against values worked out by hand, and fast paths against slow ones."""

import gzip
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_align import AlignError, registry
from spacy_align.aligners import Cells, Gold
from spacy_align.aligners.features import Grid
from spacy_align.aligners.features.neighbours import best_matching, best_other
from spacy_align.aligners.learners import FeatureTable, logistic
from spacy_align.aligners.learners.cell_network import Network
from spacy_align.aligners.mining import count_links, folds_of
from spacy_align.aligners.stage import compute_group
from spacy_align.learning import sigmoid
from spacy_align.text.english import Lexicon, Paraphrases, Words, read_parsed
from spacy_align.text.english.link_counts import LinkCounts


def sentence(text):
    """Each word is text/POS/head/dep, and then perhaps its entity tag."""
    words, pos, heads, deps, ents = zip(
        *([*word.split("/"), "O"][:5] for word in text.split()), strict=True
    )
    lemmas = [{"bitten": "bite", "bit": "bite"}.get(word, word.lower()) for word in words]
    return read_parsed(
        Doc(
            Vocab(),
            list(words),
            pos=list(pos),
            heads=list(map(int, heads)),
            deps=list(deps),
            ents=list(ents),
            lemmas=lemmas,
        )
    )


def flat(text):
    return sentence(
        " ".join(f"{word}/NOUN/0/{'dep' if at else 'ROOT'}" for at, word in enumerate(text.split()))
    )


def group(name, source, target, probs=None):
    grid = Grid([(source, target)], Lexicon())
    if probs is None:
        found = registry.features.get(f"spacy_align.{name}.v1")(grid)
    else:
        found = registry.second_stage_features.get(f"spacy_align.{name}.v1")(
            grid, np.array([probs], np.float32)
        )
    return {key: np.broadcast_to(values, grid.shape)[0] for key, values in found.items()}


ACTIVE = sentence("Dogs/NOUN/1/nsubj bit/VERB/1/ROOT postmen/NOUN/1/dobj")
PASSIVE = sentence(
    "Postmen/NOUN/2/nsubjpass were/AUX/2/auxpass bitten/VERB/2/ROOT by/ADP/2/agent dogs/NOUN/3/pobj"
)


def test_equivalent_relations():
    found = group("WordDependencies", ACTIVE, PASSIVE)
    assert found["identical_children"][1, 2] == pytest.approx(4 / 5)  # all but "were"
    assert found["identical_parents"][0, 4] == found["identical_parents"][2, 0] == 1
    assert found["identical_parents"][0, 0] == 0  # a subject is not a passive's subject
    assert found["identical_neighbourhood"][1, 2] == 1


def test_surface():
    found = group("WordSurface", flat("red fox ran home"), flat("home red fox ran"))
    assert found["both_word"][1, 2] and found["left_word"][2, 3] and not found["right_word"][2, 3]
    assert found["word_sequence"][1, 2] == pytest.approx(np.log1p(3))
    assert found["identical_window"][1, 2] == pytest.approx(4 / 6)
    assert found["identical_window_across"][1, 2] == pytest.approx(2 / 6)


def test_strings():
    found = group("Strings", flat("well-known weekend"), flat("known week end"))
    assert found["hyphen_part"].tolist() == [[True, False, False], [False] * 3]
    assert (found["prefix"][1, 1], found["suffix"][1, 2]) == pytest.approx((4 / 7, 3 / 7))


def test_word_similarity():
    found = group(
        "WordSimilarity",
        flat("goverment cat buy 35 violin"),
        flat("government car purchase 3.5 parsley"),
    )
    assert found["exact_match"].diagonal().tolist() == [True, False, False, False, False]
    assert (
        found["similarity"][2, 2] > 0.7
        and found["similarity"][3, 3] == found["similarity"][4, 4] == 0
    )


def test_names_and_the_entity_based_view():
    long = sentence("United/PROPN/1/compound/B-GPE Kingdom/PROPN/2/nsubj/I-GPE votes/VERB/2/ROOT")
    short = sentence("UK/PROPN/1/nsubj/B-GPE votes/VERB/1/ROOT British/ADJ/1/dobj/B-NORP")
    assert group("WordSimilarity", long, short)["exact_match"][:2, 0].all()
    names = group("Names", long, short)
    assert (
        names["country"][:2, 0].all()
        and names["nationality"][:2, 2].all()
        and not names["country"][2].any()
    )
    assert group("EntitySurface", long, short)["right_word"][0, 0]
    assert not group("WordSurface", long, short)["right_word"][0, 0]


def test_cooperation_competition_and_matching():
    source = sentence(
        "Albert/PROPN/1/compound/B-PERSON Einstein/PROPN/2/nsubj/I-PERSON spoke/VERB/2/ROOT"
    )
    target = sentence("Einstein/PROPN/1/nsubj/B-PERSON spoke/VERB/1/ROOT")
    probs = [[0.2, 0.1], [0.9, 0.0], [0.3, 0.8]]
    found = group("Competition", source, target, probs)
    assert (found["cooperating"][0, 0], found["competing"][0, 0]) == pytest.approx((0.9, 0.3))
    assert (found["cooperating"][2, 0], found["competing"][2, 0]) == pytest.approx((0.3, 0.9))
    assert np.argwhere(group("Matching", source, target, probs)["matched"]).tolist() == [
        [1, 0],
        [2, 1],
    ]
    assert group("CooperatingSimilarity", source, target, probs)["similarity"][0, 0] == 1


def test_a_gap_between_two_links():
    probs = [[1, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0.75]]
    found = group("TextSupport", flat("he passed away young"), flat("he died young"), probs)
    assert (found["gap_00"][2, 1], found["gap_11"][1, 1], found["source_to_link_before"][2, 1]) == (
        1,
        0.75,
        0.5,
    )
    assert group("Meaning", flat("pass away"), flat("die"))["phrase_synonym"].all()


@given(
    arrays(np.float32, (1, 4, 4), elements=st.sampled_from([0, 0.5, 0.625, 0.75])),
    arrays(bool, (2, 1, 4, 4)),
)
def test_best_matching_against_every_permutation(weights, near):
    found = best_matching(weights, *near.astype(np.float32))[0]
    for i, j in np.ndindex(4, 4):
        allowed = weights[0] * np.outer(near[0, 0, i], near[1, 0, j])
        assert found[i, j] == max(
            allowed[range(4), order].sum() for order in permutations(range(4))
        )


@given(arrays(np.float32, (2, 3, 4), elements=st.sampled_from([0, 0.25, 0.5, 1])))
def test_best_other_against_a_loop(values):
    slow = np.stack([np.delete(values, j, axis=2).max(axis=2) for j in range(4)], axis=2)
    assert np.array_equal(best_other(values, 2), slow)


def test_exported_weights_predict_like_the_estimator():
    random = np.random.default_rng(0)
    values = random.normal(size=(300, 4)).astype(np.float32)
    linked = values[:, 0] - values[:, 1] + random.normal(size=300) > 0
    labels = logistic.Labels(
        2 * linked, -np.ones(300), np.zeros(300), np.arange(300), np.zeros(300)
    )
    table, learner = (
        FeatureTable(values.T, np.zeros((0, 300), np.uint8), np.full(300, 7)),
        logistic.Logistic(cs=[1.0]),
    )
    ours = sigmoid(learner.build(learner.fit(table, labels, None)[0]).predict(table))[:, 0]
    assert ours == pytest.approx(
        logistic.estimator(1.0).fit(values, linked).predict_proba(values)[:, 1], abs=1e-5
    )


@pytest.mark.parametrize(
    "data",
    [
        b"violin\tparsley\n",
        b"[NN] ||| Parsley ||| violin ||| p(e|f)=0.1 ||| 0-0\n[X] ||| a b ||| c ||| f=1 ||| 0-0\n",
        gzip.compress(
            b"[NN] ||| violin ||| parsley ||| f=1 ||| 0-0 ||| Equivalence\n[JJ] ||| hot ||| cold"
            b" ||| f=1 ||| 0-0 ||| Exclusion\n",
            mtime=0,
        ),
    ],
)
def test_ppdb_in_each_form(tmp_path, data):
    (tmp_path / "ppdb").write_bytes(data)
    words = Lexicon(Paraphrases.read(tmp_path / "ppdb")).compare(
        Words.of([["parsley", "hot"]]), Words.of([["violin", "cold"]])
    )
    assert words.paraphrase[0].tolist() == [[True, False], [False, False]]


def test_a_file_that_is_not_ppdb(tmp_path):
    (tmp_path / "ppdb").write_text("a\tb\nthree\twhole\twords\n")
    with pytest.raises(AlignError, match="line 2"):
        Paraphrases.read(tmp_path / "ppdb")


def test_the_fixed_point_network_predicts_like_the_trained_one():
    random = np.random.default_rng(0)
    values = random.normal(3, 2, size=(5, 1300)).astype(np.float32)
    table = FeatureTable(values, random.integers(0, 9, (3, 1300), np.uint8), np.zeros(1300, int))
    labels = logistic.Labels(
        2 * (values[0] > 4), -np.ones(1300), np.zeros(1300), np.arange(1300), values[0] < 0
    )
    learner = Network(widths=(16, 8), epochs=1)
    weights = learner.fit(table, labels, None)[0]
    quick = learner.build(weights).predict(table)
    errors = abs(quick - learner.trainable(weights).predict(table))
    assert errors.mean() < 0.02 and errors.max() < 0.06
    assert np.array_equal(learner.build(weights).predict(table.select(slice(7, 12))), quick[7:12])


def test_the_stand_in_for_ppdb():
    ours, theirs = (
        ["buy", "plane", "%", "hot", "monday"],
        ["purchase", "jet", "percent", "cold", "tuesday"],
    )
    listed = Lexicon().compare(Words.of([ours]), Words.of([theirs])).listed
    assert np.array_equal(listed[0], np.diag([True, True, True, False, False]))


def column(name, source, target, key, probs=None):
    grid = Grid([(source, target)], Lexicon())
    return compute_group(f"spacy_align.{name}", grid, probs)[key][0]


@pytest.mark.parametrize(
    ("label", "other", "cooperates"),
    [
        ("PERSON", "Lee/PROPN/0/ROOT/B-PERSON", True),
        ("ORG", "Lee/PROPN/0/ROOT/B-ORG", False),
        ("ORG", "AL/PROPN/0/ROOT/B-ORG", True),
        ("PERSON", "Ann/PROPN/1/compound/B-PERSON Lee/PROPN/1/ROOT/I-PERSON", False),
    ],
)
def test_a_names_words_cooperate_towards_an_acronym_or_a_persons_shorter_name(
    label, other, cooperates
):
    name, other = (
        sentence(f"Ann/PROPN/1/compound/B-{label} Lee/PROPN/1/ROOT/I-{label}"),
        sentence(other),
    )
    probs = np.zeros((1, 2, len(other)), np.float32)
    probs[0, 1, -1] = 0.9
    assert (column("Competition.v2", name, other, "cooperating", probs)[0, -1] > 0) == cooperates
    assert column("Competition.v1", name, other, "cooperating", probs)[0, -1] > 0


def test_a_stop_before_a_closing_quotation_mark_is_final():
    quoted, plain = flat('" Go . "'), flat("Go .")
    assert np.argwhere(column("WordSurface.v2", quoted, plain, "final_marks")).tolist() == [[2, 1]]
    assert np.argwhere(column("WordSurface.v1", quoted, plain, "final_marks")).tolist() == [[3, 1]]


def test_no_training_pair_is_described_by_its_own_links():
    texts = [
        ("big dog", "large dog"),
        ("Big dog", "large Dog"),
        ("big cat", "large cat"),
        ("a sofa", "a couch"),
    ]
    links = Cells.certain([(0, 0), (1, 1)], (), "gold")
    gold = [Gold(flat(source), flat(target), links, "balanced") for source, target in texts]
    folds = folds_of(gold)
    *held_out, whole = count_links(gold, folds, Lexicon(), LinkCounts())

    def times_linked(counts, pair):
        grid = Grid([pair[:2]], Lexicon())
        grid.link_counts = counts
        return np.expm1(compute_group("spacy_align.WordPairs.v1", grid, None)["times_linked"]).sum()

    assert folds[0] == folds[1] != folds[2]
    assert [round(times_linked(whole, pair)) for pair in gold] == [2, 2, 2, 1]
    assert [
        round(times_linked(held_out[fold], pair)) for pair, fold in zip(gold, folds, strict=True)
    ] == [1, 1, 1, 0]
    *_, adapted = count_links(gold[2:3], [0], Lexicon(), whole)
    assert [round(times_linked(adapted, pair)) for pair in gold] == [3, 3, 3, 1]
