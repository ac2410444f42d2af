"""What the bundled models link."""

import numpy as np
import pytest
from conftest import ACCURATE, LARGE, NAME, new_pipeline, pipeline
from samples import DOG, PAIRS, STORY, linked_words

from spacy_align import AlignError, align, align_pairs


@pytest.mark.parametrize(
    ("source", "target", "linked", "not_linked"),
    [
        ("The comittee definately agreed .", "The committee definitely agreed .", "1-1 2-2", ""),
        (
            "We wash cars and fix cars .",
            "We fix cars and wash cars .",
            "1-4 2-5 4-1 5-2",
            "2-2 5-5",
        ),
        (
            "He reads poems and writes poems .",
            "He writes poems and reads poems .",
            "2-5 5-2",
            "2-2 5-5",
        ),
        ("Call me soon . The shop is shut .", "Call me soon .", "0-0 1-1 2-2", "4-0 5-1 7-2"),
        (
            "The cat chased a mouse .",
            "A mouse was chased by the cat .",
            "0-5 1-6 2-3 3-0 4-1",
            "0-0 1-1",
        ),
        ("The European Union met in Rome .", "The EU met in Rome .", "1-1 2-1 3-2", ""),
        (
            "French farmers blocked the road .",
            "France 's farmers blocked the road .",
            "0-0 1-2",
            "",
        ),
        ("Mary Ann Evans wrote novels .", "Evans wrote novels .", "2-0 3-1", ""),
        (
            "It was a face-to-face meeting .",
            "It was a face to face meeting .",
            "3-3 3-5 4-6",
            "3-2",
        ),
        ("Nine boats sank in the storm .", "9 boats sank in the storm .", "0-0", ""),
        ("Rates fell from 12 to 1.2 .", "Rates fell to 1.2 from 12 .", "3-5 5-3", "3-3 5-5"),
        (
            "He flies in June and sails in July .",
            "He sails in July after flying in June .",
            "3-7 7-3",
            "3-3 7-7",
        ),
        ("She began a difficult job .", "She started a hard job .", "1-1 3-3", ""),
        ("Glaciers carve deep valleys", "Our printer needs more ink", "", "0-0 0-1 1-2 2-3 3-4"),
        ("STORM CLOSES THREE SCHOOLS", "Storm closes three schools", "0-0 1-1 2-2 3-3", ""),
        ("Zoë ’s “ résumé ” arrived late", 'Zoe \'s " resume " arrived', "0-0 1-1 2-2 3-3 4-4", ""),
        ("Thanks", "Thanks", "0-0", ""),
    ],
)
def test_kinds_of_link(modern, source, target, linked, not_linked):
    assert_links(modern, source, target, linked, not_linked)


def assert_links(nlp, source, target, linked, not_linked):
    found = {f"{i}-{j}" for i, j in align(nlp, source.split(), target.split()).pairs}
    assert found >= set(linked.split()) and not found & set(not_linked.split())


JOINING = pytest.mark.parametrize("model", ["fast", "lite", ACCURATE, LARGE])


@JOINING
@pytest.mark.parametrize(
    ("source", "target", "linked", "not_linked"),
    [
        (
            "Men take 20 mg and women take 10 mg .",
            "Men take 10 mg and women take 5 mg .",
            "2-2 7-7",
            "7-2",
        ),
        (
            "Tom owes 40 pounds and Ann owes 70 pounds .",
            "Tom owes 70 pounds and Ann owes 40 pounds .",
            "2-2 7-7",
            "2-7 7-2",
        ),
        ("She was born in nineteen sixty two", "Born in 1962", "4-2 5-2 6-2", ""),
        ("Some two hundred and five came", "205 people came", "1-0 2-0 3-0 4-0", ""),
        ("It raised 3.5 million euros", "It got 3,500,000 euros", "2-2 3-2", ""),
        ("A c a s t l e stood here", "A castle was here", "1-1 2-1 6-1", ""),
        ("They dis- agree with us", "They disagree with us", "1-1 2-1 3-2", ""),
        ("We won't stay", "We wo n't stay long", "1-1 1-2 2-3", ""),
        ("Try the go ##ul ##ash", "Taste the goul ##ash", "2-2 4-3", ""),
    ],
)
def test_values_and_split_words(model, source, target, linked, not_linked):
    assert_links(pipeline(model), source, target, linked, not_linked)


@JOINING
def test_a_number_of_several_words_is_one_value(model):
    nlp = pipeline(model)
    same, other = (align(nlp, "I own forty two hens.", f"I own {n} hens.") for n in ("42", "forty"))
    assert same.similarity > 0.95 > other.similarity + 0.1
    assert nlp.get_pipe(NAME).explain(same, 3, 2).evidence


def test_a_hyphenated_word_in_raw_text(each):
    result = align(each, "The design is state-of-the-art.", "The design is state of the art.")
    assert {("state", "state"), ("art", "art")} <= linked_words(result)
    assert ("state", "art") not in linked_words(result)


def test_swapping_the_sides_mirrors_the_links(modern):
    pairs = PAIRS + STORY
    for there, back in zip(
        align_pairs(modern, pairs), align_pairs(modern, (pair[::-1] for pair in pairs)), strict=True
    ):
        assert np.array_equal(there.matrix, back.matrix.T) and there.similarity == back.similarity
        assert there.pairs == sorted((j, i) for i, j in back.pairs)


def test_the_threshold_trades_precision_for_recall():
    found = {t: list(align_pairs(new_pipeline(threshold=t), PAIRS + STORY)) for t in (0.1, 0.95)}
    assert all(min(r.probs, default=1) >= t for t, results in found.items() for r in results)
    assert all(set(high.pairs) <= set(low.pairs) for low, high in zip(*found.values(), strict=True))
    assert sum(len(r.pairs) for r in found[0.95]) < sum(len(r.pairs) for r in found[0.1])
    assert any(r.possible for r in found[0.95]) and not any(
        set(r.possible) & set(r.pairs) for r in found[0.95]
    )


def test_the_sparing_style_links_less(nlp):
    pairs = [
        ("He gave a speech to the whole of the assembly.", "He addressed the assembly."),
        *PAIRS,
        *STORY,
    ]
    balanced, sparing = (
        sum(len(r.pairs) for r in align_pairs(one, pairs))
        for one in (nlp, new_pipeline(style="sparing"))
    )
    assert 0.8 * balanced < sparing < balanced


@pytest.mark.parametrize(
    ("source", "target", "link", "stage"),
    [
        ("Dogs bark .", "Cats purr .", (2, 2), "final token"),
        ("Old red barns burn", "He likes old red barns", (1, 3), "identical run"),
        ("A well-known singer left", "Singers who are well known came", (1, 3), "hyphens"),
        ("The United Nations met today", "Yesterday UN officials spoke", (1, 1), "named entity"),
        ("Dogs quickly ate meat", "Meat was eaten by dogs", (2, 2), "content by dependencies"),
        ("Rain tomorrow", "Nobody expects rain", (0, 2), "content by text"),
    ],
)
def test_rules_say_which_stage_made_a_link(source, target, link, stage):
    result = align(pipeline("rules"), source.split(), target.split())
    assert dict(zip(result.pairs, result.origins, strict=True))[link] == stage


@pytest.mark.parametrize(("model", "group"), [("fast", "Meaning"), ("paper", "WordSimilarity")])
def test_explain(model, group):
    nlp = pipeline(model)
    result = align(nlp, *DOG)
    why = nlp.get_pipe(NAME).explain(result, 4, 1)
    assert (why.source, why.target, why.probability) == (
        "postman",
        "mailman",
        pytest.approx(result.matrix[4, 1]),
    )
    assert why.evidence[group] > 1 and f"  {group}" in str(why)
    assert list(why.evidence.values()) == sorted(why.evidence.values(), reverse=True)
    assert nlp.get_pipe(NAME).explain(align(nlp, *DOG[::-1]), 1, 4).evidence == why.evidence
    with pytest.raises(AlignError, match="no token 9"):
        nlp.get_pipe(NAME).explain(result, 9, 0)


def test_a_rival_speaks_against(modern):
    result = align(modern, "The old dog saw a young dog.", "The old dog slept.")
    assert min(modern.get_pipe(NAME).explain(result, 6, 2).evidence.values()) < -0.5


def test_similarity_orders_pairs(each):
    same, close, far = (
        align(each, STORY[4][0], other) for other in (STORY[4][0], STORY[4][1], STORY[9][0])
    )
    assert 1 == same.similarity >= close.similarity > 0.7 > 0.3 > far.similarity >= 0
    assert same.is_paraphrase and close.is_paraphrase and not far.is_paraphrase


@pytest.mark.parametrize(
    "other",
    [
        "Anna did not pay 40 euros for the lamp.",
        "Anna paid 90 euros for the lamp.",
        "Boris paid 40 euros for the lamp.",
    ],
)
def test_a_mismatch_costs_similarity(modern, other):
    source = "Anna paid 40 euros for the lamp."
    assert (
        align(modern, source, other).similarity
        < align(modern, source, "Anna paid forty euros for the lamp.").similarity - 0.05
    )


@pytest.mark.parametrize(
    "scorer",
    ["ProbabilitySum", "HarmonicShare", "AlignedShare", "AlignedShareAndVectors", "Coverage"],
)
def test_texts_without_content_words(scorer):
    nlp = new_pipeline(similarity=f"spacy_align.{scorer}.v1")
    assert (
        align(nlp, "It is so.", "It is so!").similarity
        > 0.6
        > align(nlp, "It is.", "?!").similarity
    )


def test_the_papers_scores_by_hand():
    texts = (
        "Dogs chase cats",
        "Dogs chase cats through muddy gardens",
    )  # 3 of 3, and 3 of 5 content words
    for scorer, value in (("HarmonicShare", 2 * 0.6 / 1.6), ("AlignedShare", 6 / 8)):
        assert align(
            new_pipeline("rules", similarity=f"spacy_align.{scorer}.v1"), *texts
        ).similarity == pytest.approx(value)
    result = align(pipeline("paper"), *texts)
    assert result.similarity == pytest.approx(sum(result.probs) / (2 * 3 * 5 / 8), abs=1e-3)


@pytest.mark.parametrize("model", ["fast", "lite"])
@pytest.mark.parametrize(
    ("text", "short", "long"),
    [
        ("It fell (95% {} 0.12 to 0.55).", "CI", "confidence interval"),
        ("We included five {}.", "RCTs", "randomised controlled trials"),
        ("They wrote to the {} twice.", "FDA", "Food and Drug Administration"),
    ],
)
def test_an_acronym_is_linked_with_all_its_words(model, text, short, long):
    result = align(pipeline(model), text.format(short), text.format(long))
    (token,) = (token for token in result.source if token.text == short)
    assert [word.text for word in token._.aligned] == long.split()
    assert result.verdict == "same"


def test_initials_alone_make_no_acronym(nlp):
    result = align(nlp, "The US said that the town is under siege.", "The town is under siege.")
    assert result.source[1]._.aligned == []
