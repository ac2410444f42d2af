"""A comparison in a few lines."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ...meaning.changes import NOT_COMPARED, Change
from ...meaning.judge.verdicts import CHANGED, SAME, UNSURE, VERDICTS
from .comparison import Comparison
from .non_text_changes import INVISIBLE

_MOST_NAMES = 12


def visible(changes: Iterable[Change]) -> list[Change]:
    """Leave out the changes of form that no reader could see."""
    return [change for change in changes if change.kind != "form" or change.reason not in INVISIBLE]


def _counted(title: str, names: Sequence[str], order: Iterable[str] = ()) -> list[str]:
    counts = Counter(dict.fromkeys(order, 0))
    counts.update(names)
    listed = ", ".join(f"{name} {count}" for name, count in counts.items() if count)
    return [f"{title}: {len(names)} ({listed})."] if names else []


def summary(comparison: Comparison) -> list[str]:
    """Return a line on the changes, one on form, and one for each kind of change to the clauses."""
    versions = comparison._versions
    changes, order = versions.every_change(), list(versions.counts())
    total = len(visible(changes))
    first = [f"{total} change{'' if total == 1 else 's'}." if total else "No changes."]
    kinds: dict[str, list[str]] = {verdict: [] for verdict in VERDICTS}
    for change in changes:
        if change.kind not in ("form", NOT_COMPARED):
            kinds[change.verdict].append(change.kind)
    if not versions.is_judged:
        first.append("Meaning is judged in English only.")
    elif total:
        first += _counted("In meaning", kinds[CHANGED], order)
        first += _counted("Unsure", kinds[UNSURE], order)
        if comparison.verdict == SAME:
            first.append("None was found to alter the meaning.")
        first += _counted("Others", kinds[SAME], order)
    unread = sum(change.kind == NOT_COMPARED for change in changes)
    if unread:
        first.append(f"Not compared: {unread}.")
    if comparison.ignored:
        first.append(f"Ignored: {comparison.ignored}.")
    forms = [change.reason for change in changes if change.kind == "form"]
    lines = [" ".join(first), *_counted("Form", forms)]
    for name, clauses in comparison.clauses.items():
        more = f"; and {len(clauses) - _MOST_NAMES} more" if len(clauses) > _MOST_NAMES else ""
        if clauses:
            lines.append(f"Clauses {name}: {'; '.join(clauses[:_MOST_NAMES])}{more}.")
    return lines


def label_of(change: Change) -> str:
    """Name a change's kinds, and say so if it is unsure."""
    is_unsure = change.kinds and change.verdict not in (CHANGED, SAME)
    return (", ".join(change.kinds) or change.kind) + (" (unsure)" if is_unsure else "")
