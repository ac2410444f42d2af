"""Collapsed Stanford dependencies, derived from spaCy's English labels."""

from collections.abc import Sequence

from .. import PUNCTUATION, Sentence
from ..sentence import Arc

_RENAMED = {
    "compound": "nn",
    "nmod": "nn",
    "nummod": "num",
    "relcl": "rcmod",
    "dative": "iobj",
    "attr": "dobj",
    "oprd": "acomp",
    "case": "possessive",
}
_PREPOSITIONS = ("prep", "agent", "dative")
# The labels that `collapse` looks for among children, and those that it has a branch for.
# All others take its short path.
_LOOKED_UP = frozenset({"aux", "nsubj", "nsubjpass", "dobj", "cc"})
_REWRITTEN = frozenset({"pobj", "pcomp", "conj", "acl", "advcl", "npadvmod", "xcomp"})


def collapse(sentence: Sentence) -> list[Arc]:
    """Return both arcs of every collapsed dependency between two words, without punctuation.

    A preposition or conjunction that is collapsed into a label still sees the two ends of that
    dependency as its parent and its child, though they do not see it.
    """
    pos, lemmas = sentence.pos, sentence.lemmas
    is_word = [kind != PUNCTUATION for kind in sentence.kinds]
    heads, deps = _demote_copulas(sentence.heads, sentence.deps, lemmas)
    child: dict[tuple[int, str], int] = {}
    for i, (head, dep) in enumerate(zip(heads, deps, strict=True)):
        if dep in _LOOKED_UP and head != i:
            child.setdefault((head, dep), i)

    def is_infinitive(verb: int) -> bool:
        return (verb, "aux") in child and lemmas[child[verb, "aux"]] == "to"

    def subject_of(verb: int) -> int | None:
        return child.get((verb, "nsubj"), child.get((verb, "nsubjpass")))

    edges: list[tuple[int, int, str]] = []  # parent, child, label
    markers: dict[int, tuple[int, int]] = {}
    first_conjunct: dict[int, int] = {}
    for i, (head, dep) in enumerate(zip(heads, deps, strict=True)):
        if head == i:
            continue
        label = _RENAMED.get(dep, dep)
        if dep not in _REWRITTEN:
            edges.append((head, i, label))
            continue
        if dep in ("pobj", "pcomp") and deps[head] in _PREPOSITIONS and heads[head] != head:
            words = [head]
            if deps[heads[head]] == "prep" and heads[heads[head]] != heads[head]:  # "out of"
                words.insert(0, heads[head])
            by_agent = deps[head] == "agent"
            label = "agent" if by_agent else "_".join(["prep", *(lemmas[word] for word in words)])
            head = heads[words[0]]
            markers.update(dict.fromkeys(words, (head, i)))
        elif dep == "conj":
            conjunction = child.get((head, "cc"))
            label = "conj_" + ("and" if conjunction is None else lemmas[conjunction])
            # spaCy chains conjuncts, where Stanford hangs all on the first.
            head = first_conjunct[i] = first_conjunct.get(head, head)
            if conjunction is not None:
                markers[conjunction] = (head, i)
        elif dep == "acl":
            label = "infmod" if is_infinitive(i) else "partmod"
        elif dep == "advcl" and is_infinitive(i):
            label = "purpcl"
        elif dep == "npadvmod" and sentence.labels[i] in ("DATE", "TIME"):
            label = "tmod"
        edges.append((head, i, label))
        if dep in ("xcomp", "conj") and pos[i] == "VERB" and subject_of(i) is None:
            subject = subject_of(head)
            if dep == "xcomp":
                subject = child.get((head, "dobj"), subject)
            if subject is not None:
                edges.append((i, subject, "xsubj" if dep == "xcomp" else deps[subject]))

    arcs = []
    for head, i, label in edges:
        if i not in markers and is_word[i] and is_word[head]:
            arcs.append((i, head, True, label, pos[i]))
            arcs.append((head, i, False, label, pos[head]))
    for marker, ends in markers.items():
        for end, is_parent in zip(ends, (True, False), strict=True):
            if is_word[marker] and is_word[end]:
                arcs.append((marker, end, is_parent, "marks", pos[marker]))
    return arcs


def _demote_copulas(
    heads: Sequence[int], deps: Sequence[str], lemmas: Sequence[str]
) -> tuple[Sequence[int], Sequence[str]]:
    """Make the predicate the head of its clause, as Stanford does, where spaCy has "be"."""
    if "be" not in lemmas:
        return heads, deps
    predicates = {
        head: i
        for i, (head, dep) in enumerate(zip(heads, deps, strict=True))
        if dep in ("acomp", "attr") and lemmas[head] == "be" and head != i
    }
    if not predicates:
        return heads, deps
    new_heads, new_deps = [predicates.get(head, head) for head in heads], list(deps)
    for copula, predicate in predicates.items():
        new_heads[predicate] = predicates.get(heads[copula], heads[copula])
        new_deps[predicate] = deps[copula]
        new_heads[copula], new_deps[copula] = predicate, "cop"
    return new_heads, new_deps
