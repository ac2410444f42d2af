"""Prove that words in another order have the same roles.

Four patterns do: a list, a passive, a possessive and a fronted phrase. They need no parse.
"""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from ...aligners.cells import Link
from ...text.english.roles import is_passive
from .candidates import Phrases
from .matching import Statement
from .word_proofs import inflection

Block = list[Link]  # anchors that follow each other in both texts
Gaps = list[Phrases]  # the words between anchors, paired as they correspond

LIST_WORDS = {"and", "or", ",", "&", "/", "nor"}


class Lead(NamedTuple):
    """The terms between an anchor and the one before it."""

    before: list[int]  # of an earlier sentence
    joint: list[int]
    articles: list[int]  # and other determiners

    @property
    def terms(self) -> list[int]:
        return [*self.before, *self.joint, *self.articles]

    @property
    def outer(self) -> list[int]:
        return self.before + self.joint


def lead_of(side: Statement, terms: list[int], anchor: int) -> Lead:
    """Divide the terms before an anchor into those of an earlier sentence, a joint, and its own."""
    start = sum(side.terms[i].sentence != side.terms[anchor].sentence for i in terms)
    end = len(terms)
    while end > start and side.tag(terms[end - 1]) in ("DT", "PDT", "PRP$"):
        end -= 1
    return Lead(terms[:start], terms[start:end], terms[end:])


Leads = Sequence[dict[int, Lead]]  # for each side, by anchor


class Crossing:
    """Anchors that stand in another order, with none between them that stays."""

    def __init__(self, sides: Sequence[Statement], leads: Leads, anchors: Block) -> None:
        self.sides, self.leads, self.anchors = sides, leads, anchors
        self.changed_voice: list[Link] = []

    def blocks(self, cut_at_lists: bool = False) -> list[Block]:
        rank = {link: i for i, link in enumerate(sorted(self.anchors, key=lambda link: link[1]))}
        blocks = [self.anchors[:1]]
        for last, link in pairwise(self.anchors):
            joints = (self._forms(n, self.leads[n][link[n]].joint) for n in (0, 1))
            is_item = cut_at_lists and not LIST_WORDS.isdisjoint(chain(*joints))
            if is_item or rank[link] != rank[last] + 1:
                blocks.append([])
            blocks[-1].append(link)
        return blocks

    def _forms(self, side: int, terms: Sequence[int]) -> list[str]:
        return list(map(self.sides[side].form, terms))

    def _lead(self, side: int, block: Block) -> Lead:
        return self.leads[side][block[0][side]]

    def _ends(self, side: int) -> tuple[int, int]:
        """Return the terms on either side of the crossing and its first determiners."""
        terms = [link[side] for link in self.anchors]
        return min([min(terms), *self.leads[side][min(terms)].articles]) - 1, max(terms) + 1

    def proved(self) -> tuple[Gaps, list[Block]] | None:
        """Return the gaps that are left to compare, the first gap first, and the blocks."""
        for number, side in enumerate(self.sides):
            if len({side.terms[link[number]].sentence for link in self.anchors}) > 1:
                return None
        if gaps := self._list(items := self.blocks(cut_at_lists=True)):
            return gaps, items
        blocks = self.blocks()
        patterns = {2: (self._possessive, self._fronted), 3: (self._passive,)}.get(len(blocks), ())
        is_reversed = all(a[0][1] > b[0][1] for a, b in pairwise(blocks))
        if is_reversed:
            for pattern in patterns:
                if gaps := pattern(0, 1, *blocks):
                    return gaps, blocks
                if gaps := pattern(1, 0, *blocks[::-1]):
                    return [(a, b) for b, a in gaps], blocks
        return None

    def _list(self, items: list[Block]) -> Gaps | None:
        in_order = sorted(items), sorted(items, key=lambda item: item[0][1])
        rows = [[self._lead(n, item) for item in in_order[n]] for n in (0, 1)]
        for number, (side, leads) in enumerate(zip(self.sides, rows, strict=True)):
            before, after = self._ends(number)
            joints = [{*self._forms(number, lead.joint)} for lead in leads[1:]]
            # An adjective before the first item, or a noun after the last, may be its alone.
            is_whole = side.pos(before) != "ADJ" and side.tag(after) not in ("NN", "NNS", "POS")
            sentence = side.sentences[side.terms[after - 1].sentence]
            is_ordered = any(side.pos(link[number]) == "VERB" for link in self.anchors)
            is_ordered |= "respectively" in self._forms(number, sentence)
            if is_ordered or not is_whole or not all(j and j <= LIST_WORDS for j in joints):
                return None
        gaps: Gaps = [(a.outer, b.outer) for a, b in zip(*rows, strict=True)]
        if not any(lead.articles for leads in rows for lead in leads[1:]):
            return [*gaps, (rows[0][0].articles, rows[1][0].articles)]
        return gaps + [
            (self._lead(0, item).articles, self._lead(1, item).articles) for item in items
        ]

    def _passive(self, base: int, other: int, *blocks: Block) -> Gaps | None:
        """Prove a passive, where the side `base` is active."""
        agent, verb, theme = blocks
        active, passive = self.sides[base], self.sides[other]
        i, j = verb[-1][base], verb[-1][other]
        helpers, others = self._lead(base, verb).terms, self._lead(other, verb).terms
        be = [i for i in others if passive.terms[i].word.lemma == "be"][-1:]
        do = [i for i in helpers if active.terms[i].word.lemma == "do"]
        joints = self._lead(base, theme).joint, self._forms(other, self._lead(other, agent).joint)
        if not be or joints != ([], ["by"]) or is_passive(active.text, active.terms[i].start):
            return None
        for number in (base, other):  # each phrase is whole
            side, (before, after) = self.sides[number], self._ends(number)
            if side.pos(before) in ("ADP", "ADJ") or side.form(after) == "of":
                return None
        tenses = inflection(active.terms[(do or [i])[0]]), inflection(passive.terms[be[0]])
        if tenses[0].removesuffix("s") != tenses[1] or inflection(passive.terms[j]) == "ing":
            return None
        self.changed_voice = verb[-1:]
        first, second = self._lead(base, agent), self._lead(other, theme)
        return [
            (first.outer, second.outer),
            (first.articles, self._lead(other, agent).articles),
            (self._lead(base, theme).articles, second.articles),
            ([i for i in helpers if i not in do], [i for i in others if i not in be]),
        ]

    def _possessive(self, base: int, other: int, owner: Block, thing: Block) -> Gaps | None:
        """Prove a possessive.

        The side `base` has "the party's consent", and the other "the consent of the party".
        """
        first, second = self._lead(base, owner), self._lead(other, thing)
        mark = self._forms(base, self._lead(base, thing).terms)
        words = self._forms(other, [*second.articles, *self._lead(other, owner).joint])
        if mark not in (["'s"], ["'"]) or words != ["the", "of"]:
            return None
        return [(first.outer, second.outer), (first.articles, self._lead(other, owner).articles)]

    def _fronted(self, base: int, other: int, phrase: Block, rest: Block) -> Gaps | None:
        """Prove a fronted phrase.

        The side `base` opens a sentence with the phrase that the other ends it with.
        """
        side = self.sides[base]
        first, second = self._lead(base, phrase), self._lead(other, rest)
        opening = [*first.joint, *first.articles, phrase[0][base]][0]
        is_adjunct = side.pos(opening) in ("ADP", "SCONJ") or side.terms[opening].key == "to"
        is_adjunct |= all(side.terms[link[base]].type == "value" for link in phrase)
        start = [*second.joint, *second.articles, rest[0][other]][0]
        is_whole = side.opens_sentence(opening) and self.sides[other].opens_sentence(start)
        sentence = self.sides[other].sentences[self.sides[other].terms[start].sentence]
        if not (is_adjunct and is_whole and sentence[-1] == phrase[-1][other]):
            return None

        def without_comma(number: int, block: Block) -> list[int]:
            terms = self._lead(number, block).terms
            return terms[self._forms(number, terms[:1]) == [","] :]

        return [
            (first.before, second.before),
            (first.joint + first.articles, without_comma(other, phrase)),
            (without_comma(base, rest), second.joint + second.articles),
        ]
