"""All stages but the one for named entities."""

from itertools import product

from ...text.english.equivalent_relations import WORD_CLASSES
from ...text.spelling import hyphen_parts
from ..cells import Link
from .state import PairState

_FINAL_MARKS = frozenset(".!?")
_WINDOW = 3  # tokens on either side


def final_token(state: PairState) -> None:
    """Link the two last tokens if they are the same, or are both final marks."""
    in_source, in_target = (sentence.forms for sentence in state.sentences)
    last = {*in_source[-1:], *in_target[-1:]}
    if in_source and in_target and (len(last) == 1 or last <= _FINAL_MARKS):
        state.link(len(in_source) - 1, len(in_target) - 1)


def identical_runs(state: PairState) -> None:
    """Link identical runs of two or more words, longest first.

    The paper asks for a content word in the run. The authors' program, which made the published
    scores, does not, and that is a point of F1 better on the Edinburgh++ training set.
    """
    in_source, in_target = (sentence.forms for sentence in state.sentences)
    same = {(i, j) for i, j in state.candidates if in_source[i] == in_target[j]}
    runs = []
    for i, j in same:
        if (i - 1, j - 1) not in same:
            length = 1
            while (i + length, j + length) in same:
                length += 1
            if length > 1:
                runs.append((-length, i, j))
    for length, i, j in sorted(runs):
        for step in range(-length):
            if state.is_free(i + step, j + step):
                state.link(i + step, j + step)


def _free_hyphenated(state: PairState, side: int) -> list[tuple[int, list[str]]]:
    free = ((i, f) for i, f in enumerate(state.sentences[side].forms) if i not in state.taken[side])
    return [(i, parts) for i, form in free if (parts := hyphen_parts(form))]


def hyphens(state: PairState) -> None:
    """Link a hyphenated word to two or more of its parts that stand in a row."""
    for side in (0, 1):
        others, taken = state.sentences[1 - side].forms, state.taken[1 - side]
        for i, parts in _free_hyphenated(state, side):
            best = range(0)
            for first, j in product(range(len(parts) - 1), range(len(others) - 1)):
                length = 0
                for part, index in zip(parts[first:], range(j, len(others)), strict=False):
                    if others[index] != part or index in taken:
                        break
                    length += 1
                if length > max(1, len(best)):
                    best = range(j, j + length)
            for j in best:
                state.link(i, j, side)


def content_by_dependencies(state: PairState) -> None:
    """Link similar content words whose parents or children are similar too."""
    source, target = state.sentences
    with_parent = [{word for word, _, up, _, _ in s.by_word.arcs if up} for s in state.sentences]

    def link_supporters(link: Link) -> None:
        for supporter in sorted(state.supporters.get(link, ())):
            if state.is_free(*supporter):
                state.link(*supporter)

    for word_class in ("verb", "noun", "adjective", "adverb"):
        evidence = {}
        for i, j in state.free_candidates():
            classes = WORD_CLASSES.get(source.pos[i]), WORD_CLASSES.get(target.pos[j])
            are_content = state.is_content[0][i] and state.is_content[1][j]
            if are_content and classes == (word_class, word_class):
                total = sum(state.candidates[link] for link in state.supporters.get((i, j), ()))
                total += i not in with_parent[0] and j not in with_parent[1]
                if total > 0:
                    evidence[i, j] = total
        state.take_best(evidence, link_supporters)


def content_by_text(state: PairState) -> None:
    """Link similar content words that have similar content words near them."""
    in_source, in_target = state.is_content
    content = {(i, j): s for (i, j), s in state.candidates.items() if in_source[i] and in_target[j]}
    steps = list(product([step for step in range(-_WINDOW, _WINDOW + 1) if step], repeat=2))

    def evidence(i: int, j: int) -> float:
        return sum(content.get((i + down, j + right), 0) for down, right in steps)

    state.take_best({link: evidence(*link) for link in content if state.is_free(*link)})


def hyphen_parts_again(state: PairState) -> None:
    """Link a hyphenated word that is still free to the free content words among its parts."""
    for side in (0, 1):
        for i, parts in _free_hyphenated(state, side):
            for j, form in enumerate(state.sentences[1 - side].forms):
                is_open = state.is_content[1 - side][j] and j not in state.taken[1 - side]
                if is_open and form in parts:
                    state.link(i, j, side)
                    parts.remove(form)


def stop_words_by_dependencies(state: PairState) -> None:
    """Link stop words whose parents or children are already linked."""
    neighbours: list[dict[tuple[int, bool], set[int]]] = [{}, {}]
    for by_word, sentence in zip(neighbours, state.sentences, strict=True):
        for word, neighbour, up, _, _ in sentence.by_word.arcs:
            by_word.setdefault((word, up), set()).add(neighbour)
    evidence = {
        (i, j): sum(
            link in state.links
            for up in (True, False)
            for link in product(neighbours[0].get((i, up), ()), neighbours[1].get((j, up), ()))
        )
        for i, j in state.free_candidates()
        if state.is_stop[0][i] and state.is_stop[1][j]
    }
    state.take_best({link: count for link, count in evidence.items() if count})


def stop_words_by_text(state: PairState) -> None:
    """Stop words, clitics and punctuation beside linked words."""
    evidence = {
        (i, j): ((i - 1, j - 1) in state.links) + ((i + 1, j + 1) in state.links)
        for i, j in state.free_candidates()
        if not state.is_content[0][i] and not state.is_content[1][j]
    }
    state.take_best({link: count for link, count in evidence.items() if count})
