"""Texts for the tests. All links here are model-labelled, or follow from how a pair is made."""

import random

DOG = "A dog bit the postman.", "The mailman was bitten by a dog."
# Unlike the pairs that the stored models were trained on, so that their probabilities say much
UNSURE = "Our old doctor never bought that boat or a car .", "The physician has two big ships ."
PAIRS = [
    DOG,
    ("They bought a big house in Leeds.", "In Leeds, they purchased a large house."),
    (
        "The World Health Organization warned of a state-of-the-art scam.",
        "The WHO issued a warning about a scam.",
    ),
    ("Prices rose by 3 percent on Monday.", "On Monday prices climbed 3%."),
    ("Her father passed away in 2010.", "Her dad died in 2010."),
    ("", "Nothing was here."),
    ("Rain fell.", "Violins are made of spruce and maple, and strung with gut or steel."),
]
STORY = [
    ("The harbour town woke early on market day.", "On market day the harbour town woke early."),
    (
        "Fishermen unloaded crates of herring at the northern pier.",
        "Fishermen unloaded boxes of herring at the northern pier.",
    ),
    (
        "A baker named Olga sold rye bread from a blue cart.",
        "Olga, a baker, sold rye bread from a blue cart.",
    ),
    ("Children chased gulls along the sea wall.", "Kids chased gulls along the sea wall."),
    (
        "The mayor announced a new ferry to the islands.",
        "A new ferry to the islands was announced by the mayor.",
    ),
    ("Tickets will cost twelve euros in summer.", "Tickets will cost 12 euros in summer."),
    (
        "Several merchants complained about the parking fees.",
        "Several traders complained about the parking fees.",
    ),
    (
        "An old lighthouse keeper played the accordion.",
        "An elderly lighthouse keeper played the accordion.",
    ),
    (
        "Tourists photographed the painted warehouses.",
        "Visitors photographed the painted warehouses.",
    ),
    (
        "Around noon a thick fog rolled over the bay.",
        "A thick fog rolled over the bay around noon.",
    ),
    (
        "The coast guard warned small boats to stay in port.",
        "The coast guard told small boats to remain in port.",
    ),
    ("Waiters carried the tables inside the cafes.", "Waiters moved the tables inside the cafes."),
    (
        "A brass band rehearsed in the school gymnasium.",
        "A brass band practised in the school gymnasium.",
    ),
    (
        "The library opened an exhibition of antique maps.",
        "The library opened a show of antique maps.",
    ),
    ("Volunteers collected plastic from the beach.", "Volunteers gathered plastic from the beach."),
    ("Two swans nested beside the railway bridge.", "Two swans nested near the railway bridge."),
    (
        "The evening train arrived twenty minutes late.",
        "The evening train arrived 20 minutes late.",
    ),
    (
        "Fireworks closed the festival shortly before midnight.",
        "Shortly before midnight, fireworks closed the festival.",
    ),
    (
        "Sweepers cleared the square under the lamps.",
        "Sweepers cleaned the square under the lamps.",
    ),
    ("By dawn the streets were quiet again.", "The streets were silent again by dawn."),
]

_PEOPLE = [
    ("doctor", "physician"),
    ("child", "kid"),
    ("lawyer", "attorney"),
    ("teacher", "teacher"),
    ("farmer", "farmer"),
]
_VERBS = [("bought", "purchased"), ("fixed", "repaired"), ("painted", "painted"), ("sold", "sold")]
_THINGS = [("car", "automobile"), ("sofa", "couch"), ("boat", "boat"), ("bicycle", "bike")]


def made_up_gold(count, seed=0, articles=True):
    """Lines of source, target and links: an active sentence and its passive."""
    chance, lines = random.Random(seed), []
    for _ in range(count):
        who, verb, what = map(chance.choice, (_PEOPLE, _VERBS, _THINGS))
        links = "1-6 2-3 4-1 5-7" + " 0-5 3-0" * articles
        lines.append(
            f"The {who[0]} {verb[0]} a {what[0]} .\tA {what[1]} was {verb[1]} by the {who[1]}"
            f" .\t{links}\n"
        )
    return "".join(lines)


def summary(result):
    """All that a result says."""
    return (
        [[token.text for token in doc] for doc in (result.source, result.target)],
        result.pairs,
        result.probs,
        result.possible,
        result.origins,
        result.similarity,
        result.is_paraphrase,
        [(a.start, a.end, b.start, b.end) for a, b in result.sentences],
    )


def linked_words(result):
    return {(result.source[i].text, result.target[j].text) for i, j in result.pairs}
