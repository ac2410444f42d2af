"""Account for every term of two texts: it is the same, or proved harmless, or in doubt.

The anchors are the content words that both texts have, or have as synonyms. Each pair of anchors is
compared, then their order, and then all that stands between them. Whatever no proof covers is a
doubt, so a kind of change that nobody has thought of is never `same`.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from rapidfuzz.distance import LCSseq

from ...aligners.cells import Link
from ...text.english.terms import CONTENT_TYPES
from .candidates import Finding, Phrases, Ruling
from .matching import Matching, Statement
from .order_proofs import Block, Crossing, Gaps, Lead, Leads, lead_of
from .phrase_proofs import compare_gap
from .word_proofs import OTHER_SCOPE, Place, are_synonyms, compare_words

SAME_ROLES = Ruling("the same roles in another order or voice")
OTHER_ORDER = Ruling("these words stand in another order", "order")
MOVED_SENTENCE = Ruling("it stands in another place, and the order may matter", "order")
OTHER_ROLES = Ruling("two prepositions have changed places", "roles")


def find_proofs(matching: Matching) -> list[Finding]:
    """Rule on each place where the texts differ."""
    passages: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for number, side in enumerate(matching.sides):
        for index, passage in enumerate(side.passages):
            passages[passage][number].append(index)
    findings: list[Finding] = []
    for terms in passages.values():
        first, second = (list(map(matching.sides[n].written, terms[n])) for n in (0, 1))
        if first != second:
            findings += _joined(_with_exchanges(matching, _compare_passage(matching, terms)))
    starts = {(a[0], b[0]): (a, b) for a, b in passages.values() if a and b}
    findings += (Finding(starts[start], MOVED_SENTENCE, True) for start in _moved(sorted(starts)))
    return findings


def _moved(links: Sequence[Link]) -> list[Link]:
    """Return the fewest of some sorted links without which the rest is in order."""
    order = [j for _, j in links]
    return [links[op.src_pos] for op in LCSseq.editops(order, sorted(order)) if op.tag == "delete"]


def _is_cut(side: Statement, index: int, whole: str) -> bool:
    """Tell whether a term and the next are another term's letters, as "club 's" is "clubs"."""
    if side.form(index) == whole:
        return False
    both = re.sub(r"\W", "", side.form(index) + side.form(index + 1))
    return both == re.sub(r"\W", "", whole) and any(map(str.isalpha, side.form(index + 1)))


def _anchors(matching: Matching, terms: Sequence[Sequence[int]]) -> Iterator[Link]:
    source, target = matching.sides
    for i in terms[0]:
        term, others = source.terms[i], source.links.get(i, set())
        if i in source.equal:
            j = source.equal[i]
            is_anchor = term.type in CONTENT_TYPES or source.tag(i) == "PRP"
            is_anchor &= not _is_cut(source, i, target.form(j))
            is_anchor &= not _is_cut(target, j, source.form(i))
            if is_anchor and source.passages[i] == target.passages[j]:
                yield i, j
        elif len(others) == 1 and (j := min(others)) not in target.equal:
            is_alone = len(target.links[j]) == 1 and source.passages[i] == target.passages[j]
            if is_alone and are_synonyms(Place(source, i), Place(target, j)):
                yield i, j


def _regions(anchors: Block) -> Iterator[Block]:
    """Cut sorted anchors wherever none crosses the cut."""
    targets, start, highest = sorted(j for _, j in anchors), 0, -1
    for end, (_, j) in enumerate(anchors, 1):
        if (highest := max(highest, j)) == targets[end - 1]:
            yield anchors[start:end]
            start = end


def _compare_passage(matching: Matching, terms: Sequence[Sequence[int]]) -> Iterator[Finding]:
    sides, anchors = matching.sides, list(_anchors(matching, terms))
    leads: list[dict[int, Lead]] = [{}, {}]
    tails: list[list[int]] = [[], []]
    for number, side in enumerate(sides):
        is_anchor = {link[number] for link in anchors}
        for index in terms[number]:
            if index in is_anchor:
                leads[number][index], tails[number] = lead_of(side, tails[number], index), []
            else:
                tails[number].append(index)
    gaps: Gaps = [([], [])]  # the last one is still open
    for region in _regions(anchors):
        crossing = Crossing(sides, leads, region)
        if len(region) == 1:
            inner: Gaps = [(leads[0][region[0][0]].terms, leads[1][region[0][1]].terms), ([], [])]
        elif proof := crossing.proved():
            inner = [*proof[0], *_gaps_within(leads, proof[1]), ([], [])]
            yield Finding(_extent(leads, region, whole_lead=True), SAME_ROLES, True)
        else:
            moved = _moved_blocks(crossing)
            inner = _gaps_around(leads, region, moved)
            for block, ruling in moved:
                yield Finding(_extent(leads, block), ruling, True)
        gaps[-1:] = [([*gaps[-1][0], *inner[0][0]], [*gaps[-1][1], *inner[0][1]]), *inner[1:]]
        for i, j in region:
            if sides[0].written(i) != sides[1].written(j):
                is_voice = (i, j) in crossing.changed_voice
                ruling = compare_words(Place(sides[0], i), Place(sides[1], j))
                yield Finding(([i], [j]), SAME_ROLES if is_voice else ruling)
    gaps[-1] = [*gaps[-1][0], *tails[0]], [*gaps[-1][1], *tails[1]]
    for gap in gaps:
        yield from compare_gap(matching, gap)


def _extent(leads: Leads, block: Block, whole_lead: bool = False) -> Phrases:
    """Return the terms of some anchors, with those between them and the first one's determiners."""
    sides = []
    for number, lead in enumerate(leads):
        first, *others = sorted(link[number] for link in block)
        opening = lead[first].joint * whole_lead + lead[first].articles
        rest = (i for other in others for i in (*lead[other].terms, other))
        sides.append([*opening, first, *rest])
    return sides[0], sides[1]


def _gaps_within(leads: Leads, blocks: Sequence[Block]) -> Gaps:
    return [(leads[0][i].terms, leads[1][j].terms) for block in blocks for i, j in block[1:]]


def _moved_blocks(crossing: Crossing) -> list[tuple[Block, Ruling]]:
    """Choose the blocks to blame for another order: adverbs such as "only", if those suffice."""
    source, blocks = crossing.sides[0], crossing.blocks()
    adverbs = [block for block in blocks if len(block) == 1 and source.pos(block[0][0]) == "ADV"]
    if all(a[0][1] < b[0][1] for a, b in pairwise(b for b in blocks if b not in adverbs)):
        return [(block, OTHER_SCOPE) for block in adverbs]
    moved = set(_moved(crossing.anchors))
    return [(block, OTHER_ORDER) for block in blocks if not moved.isdisjoint(block)]


def _gaps_around(leads: Leads, region: Block, moved: Sequence[tuple[Block, Ruling]]) -> Gaps:
    """Pair the gaps of the anchors that stay, as if the moved blocks were not there."""
    firsts, gone = {block[0] for block, _ in moved}, {link for block, _ in moved for link in block}
    rows: list[list[list[int]]] = [[[]], [[]]]
    for number, row in enumerate(rows):
        for link in sorted(region, key=lambda link: link[number]):
            lead = leads[number][link[number]]
            if link not in gone:
                row[-1:] = [row[-1] + lead.terms, []]
            elif link in firsts:
                row[-1] += lead.outer
    *around, last = zip(*rows, strict=True)
    determiners = [
        (leads[0][block[0][0]].articles, leads[1][block[0][1]].articles) for block, _ in moved
    ]
    return [*around, *determiners, *_gaps_within(leads, [block for block, _ in moved]), last]


def _with_exchanges(matching: Matching, findings: Iterable[Finding]) -> Iterator[Finding]:
    """Join two doubts that undo each other: a "not" that moved, or prepositions that swapped."""
    waiting: dict[tuple, Finding] = {}
    for finding in findings:
        sides = zip(matching.sides, finding.phrases, strict=True)
        terms = [[side.terms[i] for i in phrase] for side, phrase in sides]
        every = [*terms[0], *terms[1]]
        is_moved = len(every) == 1 and (every[0].type == "negation" or every[0].pos == "ADV")
        is_swap = list(map(len, terms)) == [1, 1] and {t.pos for t in every} <= {"ADP", "PART"}
        key = tuple(tuple(term.key for term in side_terms) for side_terms in terms)
        if not (finding.ruling.doubt and (is_moved or is_swap)) or key in waiting:
            yield finding
        elif (other := waiting.pop(key[::-1], None)) is None:
            waiting[key] = finding
        else:
            source, target = (sorted([*finding.phrases[n], *other.phrases[n]]) for n in (0, 1))
            yield Finding((source, target), OTHER_SCOPE if is_moved else OTHER_ROLES)
    yield from waiting.values()


def _joined(findings: Iterable[Finding]) -> list[Finding]:
    """Make one finding of neighbours with one ruling, such as the capitals of a term's words."""
    joined: list[Finding] = []
    for finding in findings:
        last = joined[-1] if joined and joined[-1][1:] == finding[1:] else None
        sides = list(zip(last.phrases, finding.phrases, strict=True)) if last else []
        if sides and all(a and b and a[-1] + 1 == b[0] for a, b in sides):
            source, target = ([*a, *b] for a, b in sides)
            joined[-1] = finding._replace(phrases=(source, target))
        else:
            joined.append(finding)
    return joined
