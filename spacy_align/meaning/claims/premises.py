"""Let an entailment model read each claim, with its evidence as the premise."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import NamedTuple

import numpy as np
from joblib import cpu_count

from ...learning.deberta import EntailmentModel
from ...learning.pretrained import read_pretrained
from ..judge.passage_entailment import Entail

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
_DIGEST = bytes.fromhex("0a59e7c424d4564894aefcd38359cd8d8977537dccbc3e952e94411ecb089e5e")
_SURE = 0.0  # the log-odds from which the second premise is not read


class Question(NamedTuple):
    """A claim for the entailment model, with the premises to try in turn."""

    statement: str
    premises: Sequence[str]  # the evidence alone, and then with more of the source


class Reading(NamedTuple):
    """Log-odds, for the premise under which the statement follows best."""

    follows: float
    is_contradicted: float


@cache
def load_reader(name: str | None) -> Entail:
    """Load the model in a folder or on Hugging Face. None is the default one."""
    digest = None if name else _DIGEST
    return EntailmentModel(read_pretrained(name or DEFAULT_MODEL, digest, "support"))


def read_one(entail: Entail, question: Question) -> Reading:
    """Read a claim under each premise, until one entails it."""
    readings = []
    for premise in dict.fromkeys(question.premises):
        entails, neutral, contradicts = entail(premise, question.statement).tolist()
        follows = entails - np.logaddexp(neutral, contradicts)
        readings.append(Reading(follows, contradicts - np.logaddexp(entails, neutral)))
        if follows >= _SURE:
            break
    return max(readings)


def read_all(entail: Entail, questions: Sequence[Question]) -> list[Reading]:
    """Read on all cores. No thread outlives the call, so the process can still fork."""
    with ThreadPoolExecutor(cpu_count()) as pool:
        return list(pool.map(lambda question: read_one(entail, question), questions))
