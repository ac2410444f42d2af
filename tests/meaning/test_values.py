"""Amounts, units, limits and the small words around them. The cases are model-labelled."""

import pytest
from conftest import DOWNLOADS, pipeline
from hypothesis import given
from hypothesis import strategies as st

from spacy_align import align, align_pairs, support

UNEQUAL = """$40 | €40; US$40 | C$40; CHF 40 | EUR 40; $2m | $2bn; $30 billion | $25bn; 5% | $5
5 | -5; 5 °C | −5 °C; £1,200 | -£1,200; 5 | minus 5; +5% | -5%; 1.5 | 15; 1/2 | 12; 1½ | 11
10² | 102; 1e-3 | 1e3; 5 kW | 5 MW; 5 mW | 5 MW; 10 Mb | 10 MB; 5 GHz | 5 MHz; 20 °C | 20 °F
2 percent | 2 percentage points; version 2.10 | version 2.1; Python 3.10 | Python 3.1; Q1 | Q2
v2.10 | v2.1; type I | type II; p<0.05 | p>0.05; ≥ 5 | > 5; up to $100 | $100
5 mw | 5 MW; 5 Gy | 5 Sv
18 or over | 18 or under; more than 5 | at least 5; the first half | the second half"""
EQUAL = """thirty (30) days | 30 days; half | 50%; two thirds | 2/3; 1½ cups | 1.5 cups
one and a half hours | 90 minutes; half an hour | 30 minutes; half a million | 500,000
-5 °C | minus 5 degrees Celsius; 5 kW | 5,000 W; 5 KW | 5 kW; $2.50 | $2.5
€3.5m | 3.5 million euros; 1e-4 | 0.0001; 10⁻⁴ | 10^-4; type II | type 2; Over 9 | More than 9
no more than 5 | at most 5; 5 or more | at least 5; ≥ 5 | not less than 5"""


def cases(table):
    return [case.split(" | ") for line in table.splitlines() for case in line.split("; ")]


def both_ways(nlp, values):
    pair = [f"The form gives {value} for the second trial." for value in values]
    return align_pairs(nlp, [pair, pair[::-1]])


def test_other_values_differ(modern):
    passed = [
        one for one in cases(UNEQUAL) if not all(r.differences for r in both_ways(modern, one))
    ]
    assert passed == []


def test_one_value_in_two_spellings(modern):
    alarms = [one for one in cases(EQUAL) if any(r.differences for r in both_ways(modern, one))]
    assert alarms == []


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Price - 5 euros.", "Price: 5 euros."),
        ("The motor has 5 kW.", "The motor has 5 kilowatts."),
        ("The soup is a bit cold.", "The soup is slightly cold."),
        ("The rate is 2.10 per cent.", "The rate is 2.1%."),
        ("Rates went from 5% to 7%.", "Rates went from 5 to 7%."),
    ],
)
def test_what_only_looks_like_another_value(nlp, source, target):
    assert align(nlp, source, target).differences == []


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("The pass is valid {} June.", "until", "from"),
        ("Reply {} ten days.", "within", "after"),
        ("The loan is paid {} three years.", "over", "in"),
        ("Exports rose {} 5%.", "by", "to"),
        ("{} owner has to sign.", "Each", "Some"),
        ("We had {} complaints.", "few", "a few"),
        ("The roof is {} repaired.", "fully", "partly"),
        ("The roof is {}repaired.", "almost ", ""),
        ("We {}answer in person.", "usually ", ""),
        ("The rule does not {}apply.", "always ", ""),
        ("We take the item back if it is {}.", "unused", "used"),
        ("Assume that x {} y holds.", "=", "≠"),
    ],
)
def test_small_words_that_matter(modern, text, old, new):
    assert align(modern, text.format(old), text.format(new)).differences


@pytest.mark.parametrize(
    ("text", "wordy", "plain"),
    [
        ("We stay at home {} it snows.", "in the event that", "if"),
        ("We stayed at home {} it snowed.", "due to the fact that", "because"),
        ("We asked {} guests.", "a large number of", "many"),
        ("Send the form {} 3 June.", "no later than", "by"),
        ("The pump {} run dry.", "has the ability to", "can"),
    ],
)
def test_wordy_phrases(nlp, text, wordy, plain):
    assert align(nlp, text.format(wordy), text.format(plain)).differences == []


def test_a_limit_keeps_to_its_value(nlp):
    text = "Keep it at {} 5 m away and at {} 9 m high."
    result = align(nlp, text.format("least", "most"), text.format("most", "least"))
    assert result.same_meaning < 0.5


@pytest.mark.parametrize(
    ("said", "claimed", "kinds"),
    [
        ("$40", "€40", ["value"]),
        ("at least 40 euros", "at most 40 euros", ["opposite"]),
        ("less until June", "less from June", ["other"]),
        ("more than 40 euros", "at least 40 euros", []),
        ("98 euros", "about 100 euros", []),
    ],
)
@DOWNLOADS
def test_values_in_a_claim(nlp, said, claimed, kinds):
    (claim,) = support(nlp, *(f"A ticket for the ferry costs {one}." for one in (said, claimed)))
    assert [difference.kind for difference in claim.differences] == kinds


@pytest.mark.parametrize(
    ("claim", "is_true"),
    [
        ("Adults take 200 mg every 6 hours.", True),
        ("Adults take 800 mg every 6 hours.", False),
        ("Profit fell to $310 million.", True),
        ("Profit fell to $4 billion.", False),
        ("Profit fell by $310 million.", False),
    ],
)
@DOWNLOADS
def test_a_value_is_not_backed_by_its_equal_in_another_place(nlp, claim, is_true):
    source = (
        "Adults take 200 mg every 6 hours, and 800 mg at most. "
        "Sales were $4 billion. Profit fell to $310 million."
    )
    assert (support(nlp, source, claim)[0].score >= 0.5) == is_true


@DOWNLOADS
def test_a_claim_that_turns_the_roles_round(nlp):
    text = "{} bought {} in March."
    names = "Northwind", "Solberg Marine"
    (claim,) = support(nlp, text.format(*names), text.format(*names[::-1]))
    assert claim.score < 0.5 and {difference.kind for difference in claim.differences} == {"roles"}


PARTS = [*"-+$€%°½²^/().,≥<5093", "e", "a", "half", "and", "thirds", "m", "kW", "or more", " ", " "]


@given(*[st.lists(st.sampled_from(PARTS), max_size=12).map("".join)] * 2)
def test_any_figures_are_read(a, b):
    a, b = f"It is {a}", f"It is {b}"
    same, there, back = align_pairs(pipeline("lite"), [(a, a), (a, b), (b, a)])
    assert same.differences == [] and there.same_meaning == back.same_meaning
