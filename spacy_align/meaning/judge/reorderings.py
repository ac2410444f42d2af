"""The places where the same words have other roles."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import log1p

from ...learning.feature_network import Features, prefixed
from ...text.english.roles import is_passive
from ...text.english.terms import CONTENT_TYPES, IGNORED_TYPES
from .candidates import Candidate
from .matching import Matching, Statement
from .order_proofs import LIST_WORDS
from .phrase_features import head_of, type_counts

Block = list[tuple[int, int]]  # terms that follow each other in both texts

_NOMINAL = ("NOUN", "PROPN", "PRON")
_LIGHTLY_EDITED = 0.7  # the share of a passage's terms that have an equal
_LONGEST_GAP, _SHORT_GAP = 30, 4  # terms that are looked at; below the second, each is a feature
_SUBJECT = 4  # terms before a verb, among which its subject is


def _counterparts(matching: Matching, rewordings: Sequence[Candidate]) -> dict[int, int]:
    source, target = matching.sides
    partners = {i: j for i, j in source.equal.items() if source.terms[i].type not in IGNORED_TYPES}
    for a, b in (rewording.phrases for rewording in rewordings if all(rewording.phrases)):
        partners[head_of(source, a)] = head_of(target, b)
    return partners


def _blocks(matching: Matching, partner: dict[int, int]) -> Iterator[list[Block]]:
    """Yield each passage's blocks in the source's order, without sentences that only moved."""
    source, target = matching.sides
    rank = {j: i for i, j in enumerate(sorted(partner.values()))}
    blocks: list[Block] = []
    last = None
    for i, j in sorted(partner.items()):
        here = source.terms[i].sentence, target.terms[j].sentence
        if last != (rank[j] - 1, here):
            blocks.append([])
        blocks[-1].append((i, j))
        last = rank[j], here
    by_passage = defaultdict(list)
    for block in blocks:
        by_passage[source.passages[block[0][0]]].append(block)
    yield from by_passage.values()


def _role_changes(matching: Matching, partner: dict[int, int], block: Block) -> Counter[str]:
    source, target = matching.sides
    changes: Counter[str] = Counter()
    for i, j in block:
        if source.terms[i].type not in (*CONTENT_TYPES, "negation", "modality"):
            continue
        old = {(partner.get(head), name) for head, name in source.roles.get(i, ())}
        new = target.roles.get(j, set())
        if old & new or not (old or new):
            changes["kept"] += 1
            continue
        change = "other head"
        if {head for head, _ in old} & {head for head, _ in new}:
            change = "other role"
        elif any(head == j for other, _ in old for head, _ in target.roles.get(other, ())):  # type: ignore[arg-type]
            change = "reversed"
        elif not (old and new) or all(head is None for head, _ in old):
            change = "unknown"
        names = sorted(min((name for _, name in side), default="") for side in (old, new))
        changes.update([change, f"{change} {source.terms[i].type}", f"{change} {' '.join(names)}"])
    return changes


def _gap(side: Statement, first: int, second: int) -> Features:
    """Describe what stands between the ends of two phrases."""
    between = [t for t in side.terms[first + 1 : second][:_LONGEST_GAP] if t.type != "article"]
    words = [t.word.lemma for t in between if t.type != "mark" or t.word.form in LIST_WORDS]
    return {
        "a list": bool(words) and set(words) <= LIST_WORDS,
        "a longer list": bool(words) and {words[0], words[-1]} <= LIST_WORDS,
        "nothing": not words,
        "length": log1p(len(words)) / 2,
        "a verb": any(t.pos == "VERB" for t in between),
        "and": "and" in words or "or" in words,
        **{f"word {word}": 1 for word in (words if len(words) < _SHORT_GAP else ())},
    }


class _Passage:
    def __init__(self, matching: Matching, partner: dict[int, int], blocks: list[Block]) -> None:
        self.matching, self.partner, self.blocks = matching, partner, blocks
        self.order = sorted(range(len(blocks)), key=lambda index: blocks[index][0][1])
        self.rank = {i: place for place, i in enumerate(self.order)}
        ranks = [self.rank[i] for i in range(len(blocks))]
        highest, lowest = list(accumulate(ranks, max)), list(accumulate(ranks[::-1], min))[::-1]
        self.crossing = [i for i, rank in enumerate(ranks) if not highest[i] == rank == lowest[i]]
        self.changes = [_role_changes(matching, partner, block) for block in blocks]
        self.changed = sum(change["other head"] + change["other role"] for change in self.changes)
        self.size = sum(map(len, blocks))

    def replacement(self, index: int, step: int) -> int | None:
        """Return the block that now stands where this one stood, beside the same neighbour."""
        count = len(self.blocks)
        edge = -1 if step == 1 else count
        place = self.rank.get(index - step, edge) + step
        return self.order[place] if 0 <= place < count else None

    def twin(self, index: int) -> tuple[int | None, int]:
        """Return the block that this one changed places with, and on how many sides that shows."""
        votes = Counter(
            other
            for step in (1, -1)
            if (other := self.replacement(index, step)) is not None
            and other != index
            and index in (self.replacement(other, 1), self.replacement(other, -1))
        )
        return votes.most_common(1)[0] if votes else (None, 0)

    def swap(self, index: int) -> Sequence[int]:
        """Two blocks that changed places: this one and its twin, or those on either side of it."""
        if (twin := self.twin(index)[0]) is not None:
            return index, twin
        return (index - 1, index + 1) if index and self.twin(index - 1)[0] == index + 1 else ()

    def describe(self, index: int) -> Features:
        source, target = self.matching.sides
        block = self.blocks[index]
        terms = [source.terms[i] for i, _ in block]
        head = source.terms[head_of(source, [i for i, _ in block])]
        features: Features = {name: log1p(count) for name, count in self.changes[index].items()}
        features |= type_counts(terms)
        features |= {f"first {terms[0].pos}": 1, f"last {terms[-1].pos}": 1, f"head {head.pos}": 1}
        features |= {"one term": len(terms) == 1, "share": len(terms) / self.size}
        features |= {f"label {source.text.labels[head.start]}": 1, f"head {head.type}": 1}
        features["a verb"] = any(term.pos in ("VERB", "AUX") for term in terms)
        if terms[0].type not in CONTENT_TYPES or terms[0].pos == "ADV":
            features[f"opens with {terms[0].word.lemma}"] = 1
        for name, end, step in (("before", 0, -1), ("after", -1, 1)):
            i, j = block[end]
            near = (source, source.beside(i, step)), (target, target.beside(j, step))
            forms = [side.form(term) for side, term in near]
            kinds = sorted("edge" if term is None else side.pos(term) for side, term in near)
            marks = {source.form(i + step), target.form(j + step)}
            features[f"same word {name}"] = forms[0] == forms[1]
            features[f"{name} {' '.join(kinds)}"] = 1
            features[f"listed {name}"] = len(marks & LIST_WORDS) / 2
            features |= {f"{name} {kind}": 1 for kind in kinds}
        return features

    def features(self, index: int) -> Features:
        twin, sureness = self.twin(index)
        features = self.describe(index) | {f"swapped {sureness}": 1}
        features["blocks"] = log1p(len(self.crossing)) / 2
        features["distance"] = log1p(abs(self.rank[index] - index))
        features["changed roles"] = log1p(self.changed)
        if twin is None:
            return features
        features |= prefixed("twin", self.describe(twin))
        for side, statement in enumerate(self.matching.sides):
            a, b = sorted([link[side] for link in self.blocks[number]] for number in (index, twin))
            for name, value in _gap(statement, a[-1], b[0]).items():
                features[f"between {name}"] = features.get(f"between {name}", 0) + value / 2
            heads = [head_of(statement, phrase) for phrase in (a, b)]
            roles = [statement.roles.get(head, set()) for head in heads]
            share_a_role = bool(roles[0] & roles[1])
            features["twins in one role"] = features.get("twins in one role", 0) + share_a_role
            features["twins alike"] = len({statement.terms[head].pos for head in heads}) == 1
        return features


def _changed_voice(matching: Matching, block: Block) -> list[int]:
    """The places in a block of the verbs that are active in one text and passive in the other."""
    source, target = matching.sides
    return [
        index
        for index, (i, j) in enumerate(block)
        if source.terms[i].pos == target.terms[j].pos == "VERB"
        and is_passive(source.text, source.terms[i].start)
        != is_passive(target.text, target.terms[j].start)
    ]


def _candidate(matching: Matching, block: Block, features: Features, swap: list[int]) -> Candidate:
    types = {matching.sides[0].terms[i].type for i, _ in block} - {"function"}
    kind = types.pop() if types in ({"value"}, {"negation"}, {"modality"}) else "roles"
    phrases = [i for i, _ in block], [j for _, j in block]
    if kind == "roles" and not _are_other_roles(matching, block, features, bool(swap)):
        kind = "other"
    return Candidate(phrases, kind, features | {"reordered": 1}, swap)


def _are_other_roles(matching: Matching, block: Block, features: Features, is_swap: bool) -> bool:
    """Tell whether the kind is surely `roles`: two like phrases, or a verb's voice, have changed.

    In a rewritten sentence much else changes places, and the parse cannot say what that means.
    """
    share, _ = matching.shares[matching.sides[0].passages[block[0][0]]]
    if any(name.startswith("voice") for name in features):
        return share >= _LIGHTLY_EDITED and "voice by True" in features
    is_exchange = features.get("twins alike") and not features["between a list"]
    is_nominal = any(f"head {pos}" in features for pos in _NOMINAL)
    is_exchange = (is_exchange or "twin other role object subject" in features) and is_nominal
    is_between = is_swap and "swapped 0" in features
    is_clear = is_between or (is_exchange and "swapped 2" in features)
    return share >= _LIGHTLY_EDITED and bool(is_clear)


def find_reorderings(matching: Matching, rewordings: Sequence[Candidate]) -> Iterator[Candidate]:
    """Yield the phrases that have changed their place or their voice."""
    source, target = matching.sides
    partner = _counterparts(matching, rewordings)
    for blocks in _blocks(matching, partner):
        voices = [_changed_voice(matching, block) for block in blocks]
        if len(blocks) == 1 and not voices[0]:
            continue
        passage = _Passage(matching, partner, blocks)
        for index in passage.crossing:
            if any(source.terms[i].type != "function" for i, _ in blocks[index]):
                features = passage.features(index) | {"other voice": any(voices)}
                swap = [blocks[number][0][0] for number in passage.swap(index)]
                yield _candidate(matching, blocks[index], features, swap)
        for block, verbs in zip(blocks, voices, strict=True):
            for index in verbs:  # with words on both sides that have stayed there
                nouns = (n for n, (i, _) in enumerate(block) if source.pos(i) in _NOMINAL)
                after = next((n for n in nouns if n > index), None)
                if index and after:
                    stretch = block[index : after + 1]
                    clause = block[max(index - _SUBJECT, 0) : after + 1]
                    changes = _role_changes(matching, partner, clause)
                    by = "by" in (source.form(stretch[0][0] + 1), target.form(stretch[0][1] + 1))
                    features = prefixed("voice", {**dict.fromkeys(changes, 1), f"by {by}": 1})
                    yield _candidate(matching, stretch, features, [])
