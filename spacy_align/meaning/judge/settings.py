"""A judge's bundled networks, and the settings that a model or a stored result gives it."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import warn_once
from ...learning.feature_network import FeatureNetwork
from ...text.english.tables import DATA

JUDGE_VERSION = 3
# A model that names a version that is gone gets the current one.
_FOLDERS = {3: DATA / "judge-3"}
STRICTNESS = 0.7  # the probability of being harmless from which a change is `same`

# For each kind of difference, and for "support": a scale and a shift of the log-odds
Calibration = Mapping[str, Sequence[float]]


def available_judge(named: int | None) -> int:
    """Return the version that serves a model or a result which names this one, or none."""
    return named if named is not None and named in _FOLDERS else JUDGE_VERSION


def judge_folder(version: int = JUDGE_VERSION) -> Path:
    """Return the folder with the weights of a version of the judge."""
    return _FOLDERS[version]


@cache
def _network(path: Path) -> FeatureNetwork:
    return FeatureNetwork.load(path)


class Judge(NamedTuple):
    """Which weights judge a result, and how strictly."""

    version: int = JUDGE_VERSION
    calibration: Calibration | None = None  # to a user's labels
    calibrated_to: int = JUDGE_VERSION  # the version that `calibration` was fitted to
    entailment: bool = False  # whether the encoder of `large` reads the texts too
    strictness: float = STRICTNESS
    copy_editing: bool = False  # whether a change of grammar is `same` without a proof

    def network(self, name: str, inputs: str) -> FeatureNetwork:
        """Load a network. `inputs` is "parsed", "unparsed" or "entailed"."""
        return _network(judge_folder(self.version) / f"{name}-{inputs}.npz")

    def checked_calibration(self) -> Calibration:
        """Return the calibration, and warn if it was fitted to another judge."""
        if set(self.calibration or ()) - {"support"} and self.calibrated_to != self.version:
            warn_once(
                f"This calibration was fitted to judge {self.calibrated_to}, and is now applied to "
                f"judge {self.version}, so its probabilities may be off. Fit it again on your "
                "labels: spacy-align refit LABELS --same-meaning --model OLD.model -o NEW.model"
            )
        return self.calibration or {}

    def to_record(self) -> dict[str, Any]:
        """Return the keys for a stored result. Defaults are left out."""
        record: dict[str, Any] = {"judge": self.version}
        if self.calibration:
            record |= {"calibration": self.calibration, "calibrated_to": self.calibrated_to}
        for name in ("entailment", "copy_editing", "strictness"):
            if getattr(self, name) != self._field_defaults[name]:
                record[name] = getattr(self, name)
        return record

    @classmethod
    def from_record(cls, result: Mapping[str, Any]) -> "Judge":
        return cls(
            available_judge(result.get("judge")),
            result.get("calibration"),
            result.get("calibrated_to", 1),
            bool(result.get("entailment")),
            result.get("strictness", STRICTNESS),
            bool(result.get("copy_editing")),
        )
