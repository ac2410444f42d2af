import gc
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import spacy
from conftest import NAME, needs, new_pipeline, pipeline
from samples import DOG, PAIRS, STORY, linked_words, summary
from spacy.language import Language
from spacy.tokens import Doc

from spacy_align import AlignError, align, align_pairs, pair
from spacy_align.pipeline.batching import in_shares


def test_extensions(each):
    doc = each(pair(each, *DOG))
    assert {("dog", "dog"), ("postman", "mailman")} <= linked_words(doc._.alignment)
    # spaCy leaves "bit" as its own lemma, and `paper` has nothing else to go by.
    assert ("bit", "bitten") in linked_words(
        doc._.alignment
    ) or "paper" in doc._.alignment.signature
    assert doc._.partner.text == DOG[1]
    assert doc._.partner.has_annotation("DEP") == ("parser" in each.pipe_names)
    assert [token.text for token in doc[1]._.aligned] == ["dog"]
    assert doc._.alignment_probs.shape == (6, 8)
    assert doc._.alignment_probs[1, 6] == pytest.approx(
        dict(zip(doc._.alignment.pairs, doc._.alignment.probs, strict=True))[1, 6]
    )
    assert summary(doc._.alignment) == summary(align(each, *DOG))


def test_a_doc_without_a_partner_passes_through(nlp):
    doc = nlp("Alone.")
    assert (doc._.alignment, doc._.partner, doc._.alignment_probs, doc[0]._.aligned) == (
        None,
        None,
        None,
        [],
    )


@pytest.mark.parametrize(
    "form", [str, lambda text: [t.text for t in pipeline()(text)], lambda text: pipeline()(text)]
)
def test_the_partner_can_be_set(nlp, form):
    doc = nlp.make_doc(DOG[0])
    doc._.partner = form(DOG[1])
    assert nlp(doc)._.alignment.pairs == align(nlp, *DOG).pairs
    doc._.partner = "Something else."
    assert doc._.alignment is None


def test_printing_lists_links_and_unaligned_tokens(nlp):
    text = str(align(nlp, "A dog barked.", "A dog barked very loudly."))
    assert "1-1  dog     dog" in text
    assert text.endswith("unaligned in source: (none)\nunaligned in target: very loudly")


def test_align_sets_both_docs_and_align_pairs_neither(nlp):
    a, b = nlp(DOG[0]), nlp(DOG[1])
    next(align_pairs(nlp, [(a, b)]))
    nlp(pair(nlp, a, b))
    assert a._.alignment is None and b._.alignment is None
    result = align(nlp, a, b)
    assert result.source is a and b._.alignment.pairs == sorted((j, i) for i, j in result.pairs)
    before = summary(result)
    align(nlp, a, nlp("Cats purr."))
    assert summary(result) == before


def test_a_span_counts_from_its_start(nlp):
    result = align(nlp, nlp("It was noon. " + DOG[0])[4:], DOG[1])
    assert (1, 6) in result.pairs and (result.source_offset, result.target_offset) == (4, 0)


def test_tokens_keep_their_indices(each):
    source = ["New York", " ", "\u200b", "😀", "is", "-LRB-", "big", "-RRB-"]
    result = align(each, source, ["😀", "New York", "is", "(", "big", ")"])
    assert [token.text for token in result.source] == source
    assert {(0, 1), (4, 2), (5, 3), (6, 4)} <= set(result.pairs)
    assert not {1, 2} & {i for i, _ in result.pairs}


@pytest.mark.parametrize("texts", [("", ""), ("", "Hello"), ([], ["Hello"]), (" \n", "Hello")])
def test_an_empty_side(each, texts):
    result = align(each, *texts)
    assert result.pairs == [] and result.similarity == (1 if not any(texts) else 0)


def test_batched_single_and_repeated_runs_agree(each):
    pairs = PAIRS + STORY
    batched = list(align_pairs(each, pairs))
    for result, texts, doc in zip(
        batched, pairs, each.pipe(pair(each, *texts) for texts in pairs), strict=True
    ):
        for other in (align(each, *texts), doc._.alignment):
            assert other.pairs == result.pairs
            assert other.probs == pytest.approx(result.probs, abs=1e-3)
            assert other.similarity == pytest.approx(result.similarity, abs=1e-3)


def test_processes(each):
    pairs = [*PAIRS, (each("Well. " + DOG[0])[2:], each(DOG[1]))]
    results = list(align_pairs(each, pairs, n_process=2, batch_size=2))
    assert list(map(summary, results)) == list(map(summary, align_pairs(each, pairs, batch_size=2)))
    assert results[-1].source_offset == 2 and results[0].target._.alignment is not None


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes_of_each_kind_in_a_new_interpreter(method, tmp_path):
    (tmp_path / "job.py").write_text(f"""
import multiprocessing, spacy
if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe({NAME!r})  # before spacy_align is imported
    import sys
    assert not {{"sklearn", "onnxruntime", "tokenizers", "ray"}} & set(sys.modules)
    from spacy_align import align_pairs, pair
    pairs = {PAIRS!r}
    docs = nlp.pipe((pair(nlp, *p) for p in pairs), n_process=2, batch_size=2)
    print([doc._.alignment.pairs for doc in docs])
    print([result.pairs for result in align_pairs(nlp, pairs, n_process=2, batch_size=2)])
""")
    lines = subprocess.check_output([sys.executable, tmp_path / "job.py"], text=True).splitlines()
    assert lines == [str([result.pairs for result in align_pairs(pipeline(), PAIRS)])] * 2


def test_threads_share_one_component(each):
    pairs = (PAIRS + STORY) * 2
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda texts: summary(align(each, *texts)), pairs))
    assert found == [summary(align(each, *texts)) for texts in pairs]


def test_align_pairs_is_lazy(nlp):
    def endless():
        while True:
            yield DOG

    assert (1, 6) in next(align_pairs(nlp, endless(), batch_size=2)).pairs


@Language.component("count_parses")
def count_parses(doc):
    count_parses.texts.append(doc.text)
    return doc


def test_nothing_is_parsed_twice():
    nlp, count_parses.texts = new_pipeline(), []
    nlp.add_pipe("count_parses", first=True)
    list(align_pairs(nlp, [(DOG[0], target) for _, target in STORY], batch_size=4))
    assert count_parses.texts.count(DOG[0]) == 1
    docs = nlp("One dog."), nlp("One cat.")
    align(nlp, *docs)
    assert count_parses.texts.count("One dog.") == 1


def test_a_sourced_component_parses_with_its_new_pipeline(nlp):
    other = spacy.load("en_core_web_sm")
    other.add_pipe(NAME, source=new_pipeline())
    assert other(pair(other, *DOG))._.alignment.pairs == align(nlp, *DOG).pairs


@pytest.mark.parametrize(
    "base", [pytest.param(name, marks=needs(name)) for name in ("en_core_web_md", "en_core_web_lg")]
)
def test_larger_pipelines(base):
    assert ("postman", "mailman") in linked_words(align(new_pipeline(base=base), *DOG))


@pytest.mark.parametrize(
    ("pipe", "word"), [("parser", "dependency parse"), ("ner", "named entities")]
)
def test_a_missing_pipe_is_named(nlp, pipe, word):
    with nlp.select_pipes(disable=[pipe]), pytest.raises(AlignError, match=word):
        align(nlp, *DOG)
    with pytest.raises(AlignError, match=word):
        nlp(pair(nlp, *DOG), disable=[pipe])


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"model": "quick"}, "no bundled model"),
        ({"threshold": 1.5}, "probability"),
        ({"model": "rules", "threshold": 0.5}, "no probabilities"),
        ({"model": "paper", "style": "sparing"}, "no style"),
        ({"style": "dense"}, "balanced or sparing"),
        ({"similarity": "cosine"}, "not among the scorers"),
        ({"encoder": "somewhere"}, "has no encoder"),
    ],
)
def test_bad_settings(config, message):
    with pytest.raises(AlignError, match=message):
        spacy.blank("en").add_pipe(NAME, config=config)


def test_bad_input(nlp):
    with pytest.raises(AlignError, match="English"):
        spacy.blank("de").add_pipe(NAME)
    with pytest.raises(AlignError, match="no enabled aligner"):
        align(spacy.blank("en"), *DOG)
    with pytest.raises(TypeError, match="target is None"):
        align(nlp, "a", None)
    with pytest.raises(AlignError, match="Token 1 of the source"):
        align(nlp, ["a", ""], "b")
    with pytest.raises(AlignError, match="Item 0"):
        next(align_pairs(nlp, DOG))
    with pytest.raises(AlignError, match="surrogate"):
        align(nlp, "\ud83d", "b")


def test_a_doc_of_another_vocabulary(nlp):
    result = align(nlp, Doc(spacy.blank("en").vocab, ["A", "dog", "barked"]), "A dog barked loudly")
    assert np.array_equal(result.pairs, [(0, 0), (1, 1), (2, 2)])


def test_the_garbage_collector_is_left_as_it_was(nlp):
    with pytest.raises(TypeError):
        align(nlp, "a", None)
    assert gc.isenabled()
    gc.disable()
    try:
        align(nlp, *DOG)
        assert not gc.isenabled()
    finally:
        gc.enable()


@pytest.mark.parametrize(("count", "sizes"), [(1, [1]), (7, [4, 3]), (26, [10, 10, 3, 3])])
def test_workers_share_the_end_of_a_stream(count, sizes):
    batches = list(in_shares(range(count), 10, lambda item: 1, 2))
    assert list(map(len, batches)) == sizes and [i for batch in batches for i in batch] == list(
        range(count)
    )


def test_a_span_finds_its_partner(nlp):
    result = align(nlp, "The old mill is shut.", "Sadly, the old mill is closed.")
    assert result.source[:3]._.aligned.text == "the old mill"
    assert nlp("The mill")[:1]._.aligned is None


def test_pairs_as_tuples_warn_once():
    nlp = new_pipeline("lite")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        list(nlp.pipe([("It is shut.", "id-7")], as_tuples=True))
        assert not caught
        list(nlp.pipe([("It is shut.", "It is closed.")] * 3, as_tuples=True, batch_size=1))
    assert ["align_pairs" in str(one.message) for one in caught] == [True]


def test_splits_and_merges(nlp):
    one, two = "The mill, which stands in Kent, was sold.", "The mill stands in Kent. It was sold."
    result = align(nlp, one, two)
    ((whole, parts),) = result.splits
    assert (whole.text, [part.text for part in parts]) == (one, two.replace(". ", ".|").split("|"))
    assert result.to_dict()["splits"] == [{"whole": [0, 11], "parts": [[0, 6], [6, 10]]}]
    assert not result.merges and "<strong>split" in result._repr_html_()
    assert len(align(nlp, two, one).merges) == 1
