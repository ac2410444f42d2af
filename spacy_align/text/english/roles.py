"""Who does what: each word's governors, seen through passives, conjuncts and prepositions."""

from collections import defaultdict

from .. import Sentence

_ROLES = {
    **dict.fromkeys(["nsubj", "agent", "xsubj", "csubj"], "subject"),
    **dict.fromkeys(["dobj", "nsubjpass", "csubjpass"], "object"),
    **dict.fromkeys(["iobj", "prep_to", "prep_into"], "to"),
    **dict.fromkeys(["poss", "prep_of", "nn", "amod", "num"], "of"),
    **dict.fromkeys(["tmod", "npadvmod", "prep_in", "prep_at", "prep_on", "prep_during"], "in"),
    **dict.fromkeys(["rcmod", "partmod", "infmod"], "clause"),
}
Role = tuple[int, str]  # the governor, and what the word is to it


def find_roles(text: Sentence) -> dict[int, set[Role]]:
    """Empty without a parse. A conjunct has the roles of the first."""
    roles: dict[int, set[Role]] = defaultdict(set)
    first = {}
    for word, head, is_parent, label, _ in text.by_word.arcs:
        if is_parent and label.startswith("conj"):
            first[word] = head
        elif is_parent and label != "marks":
            roles[word].add((head, _ROLES.get(label, label)))
            if label == "partmod":  # "the dog chasing", "the cat chased"
                roles[head].add((word, "subject" if text.tags[word] == "VBG" else "object"))
    for word, head in first.items():
        roles[word] |= roles[head]
    return dict(roles)


def is_passive(text: Sentence, verb: int) -> bool:
    """Tell whether a verb is passive by the words before it, so that no parse is needed."""
    before = text.lemmas[max(verb - 3, 0) : verb]
    is_marked = "be" in before or "get" in before or text.forms[verb + 1 : verb + 2] == ["by"]
    return is_marked and text.tags[verb] in ("VBN", "VBD")
