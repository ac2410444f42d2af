"""Beyond the paper: what kind of word each of the two is, and where it stands."""

from collections.abc import Callable
from functools import cache
from itertools import chain, repeat

import numpy as np

from ...registry import features
from ...text.english.lexicon import equal
from ...text.padding import spread
from .grid import Features, Grid
from .side import Side

# A trained model knows each label by its position here, so these lists only ever grow at the end.
_TAGS = """CC CD DT EX FW IN JJ JJR JJS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH
VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB $ , . : `` '' -LRB- -RRB- HYPH"""
_DEPS = """ROOT acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound conj
csubj dative det dobj expl intj mark neg nmod npadvmod nsubj nsubjpass nummod oprd parataxis pcomp
pobj poss preconj predet prep prt punct quantmod relcl xcomp"""
_LABELS = """PERSON ORG GPE LOC FAC NORP DATE TIME MONEY PERCENT QUANTITY CARDINAL ORDINAL EVENT
PRODUCT WORK_OF_ART"""
_LEMMAS = """, . " ' ( ) - -- : ; ? ! $ % the a be have do will would can could may might should
must shall not no to of in on at for with by from as into about over after before during since
between through under against up out down off than and or but if that which who what when where
while because so there it he she they we i you this these those 's all some any each other more
most also one say make take get go come give"""


@cache
def _coder(names: str) -> Callable[[str, int], int]:
    return {name: code for code, name in enumerate(names.split(), 1)}.get  # type: ignore[return-value]


def _codes(side: Side, field: str, names: str) -> np.ndarray:
    labels = chain.from_iterable(getattr(sentence, field) for sentence in side.sentences)
    return spread(np.frombuffer(bytes(map(_coder(names), labels, repeat(0))), np.uint8), side.mask)


def _describe(side: Side, with_relations: bool) -> Features:
    position = np.arange(side.mask.shape[1], dtype=np.float32)
    return {
        "tag": _codes(side, "tags", _TAGS),
        **({"dep": _codes(side, "deps", _DEPS)} if with_relations else {}),
        "label": _codes(side, "labels", _LABELS),
        "lemma": _codes(side, "lemmas", _LEMMAS),
        "frequency": side.words.frequency,
        "is_content": side.is_content,
        "is_punctuation": side.is_punctuation,
        "is_hyphenated": side.words["is_hyphenated"],
        "is_first": np.broadcast_to(position == 0, side.mask.shape),
        "is_last": position == side.lengths[:, None] - 1,
        "position": (position + 0.5) / np.maximum(side.lengths[:, None], 1).astype(np.float32),
    }


@features.register("spacy_align.Grammar.v1")
def grammar(grid: Grid) -> Features:
    """Return the two words' tags, relations, entity labels, frequencies and positions."""
    return _grammar(grid, with_relations=True)


@features.register("spacy_align.Tags.v1")
def tags(grid: Grid) -> Features:
    """Return the features of `grammar` that need no tree."""
    return _grammar(grid, with_relations=False)


def _grammar(grid: Grid, with_relations: bool) -> Features:
    source, target = (_describe(side, with_relations) for side in (grid.source, grid.target))
    labels = [name for name in ("tag", "dep", "label") if name in source]
    lengths = [
        np.log(np.clip(side.lengths, 1, 80), dtype=np.float32)[:, None, None]
        for side in (grid.source, grid.target)
    ]
    return {
        **{f"source_{name}": values[:, :, None] for name, values in source.items()},
        **{f"target_{name}": values[:, None, :] for name, values in target.items()},
        **{f"same_{name}": equal(source[name], target[name]) for name in labels},
        "distance": abs(source["position"][:, :, None] - target["position"][:, None, :]),
        "target_length": lengths[1],
        "length_ratio": lengths[0] - lengths[1],
    }
