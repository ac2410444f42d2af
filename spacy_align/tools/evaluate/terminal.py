"""A report for the terminal."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...errors import printable

_SHORT = {
    "precision": "P",
    "recall": "R",
    "f1": "F1",
    "pearson": "Pearson",
    "auc": "AUC",
    "claims_auc": "AUC over claims",
    "characters_f1": "F1 over characters",
    "missed": "unsupported but passed",
    "false_alarms": "false alarms",
    "spearman": "Spearman of token differences",
    "spearman_of_links": "and of the links alone",
}
_SIGNIFICANT = 0.05  # the usual level for a p-value


def _line(scores: Mapping[str, Any]) -> str:
    shown = {n: v if isinstance(v, int) else f"{100 * v:.1f}" for n, v in scores.items()}
    return "  ".join(f"{_SHORT.get(name, name)} {value}" for name, value in shown.items())


def _lines(report: Mapping[str, Any]) -> Iterator[str]:
    yield _line(report.get("macro") or report["scores"])
    unscored = f", {report['unscored']:,} unscored" if "unscored" in report else ""
    yield f"{report['pairs']:,} pairs{unscored}"
    yield report["signature"]
    yield ""
    ranges = ((_SHORT.get(n, n), 100 * a, 100 * b) for n, (a, b) in report["intervals"].items())
    yield "95% intervals: " + ", ".join(f"{name} {a:.1f} to {b:.1f}" for name, a, b in ranges)
    if "micro" in report:
        yield f"Micro average: {_line(report['micro'])}"
        yield f"Links between different words: {_line(report['different_words'])}"
        yield f"Alignment error rate: {100 * report['aer']:.1f}"
    for key in ("by_identity", "by_pair_type", "by_set"):
        if report.get(key):
            yield from ("", key.replace("_", " ").capitalize())
            width = max(map(len, report[key]))
            yield from (f"  {name:<{width}}  {_line(row)}" for name, row in report[key].items())
    if other := report.get("against"):
        yield from ("", f"Against {other['signature']}")
        yield f"  {_line(other.get('macro') or other['scores'])}"
        yield f"  Wilcoxon signed-rank test (Pratt): p = {other['wilcoxon_p']:.2g}"
    for pair in report["worst"]:
        yield from ("", pair["place"])
        for name, value in pair.items():
            if name != "place":
                text = ", ".join(value) if isinstance(value, list) else value
                yield f"  {name}: {text:.2f}" if isinstance(text, float) else f"  {name}: {text}"


def as_text(report: Mapping[str, Any]) -> str:
    """Write a report for the terminal."""
    return "\n".join(map(printable, _lines(report)))


def before_and_after(report: Mapping[str, Any]) -> str:
    """Describe a report on links, beside the model that this one was adapted from."""
    after, before = report["macro"], report["against"]["macro"]
    gain, p = 100 * (after["f1"] - before["f1"]), report["against"]["wilcoxon_p"]
    change = f"{'rose' if gain > 0 else 'fell'} by {abs(gain):.1f}" if gain else "is the same"
    doubt = ", which may be chance" if gain and p >= _SIGNIFICANT else ""
    return (
        f"before  {_line(before)}\nafter   {_line(after)}\n"
        f"F1 {change} on {report['pairs']:,} held-back pairs{doubt} (Wilcoxon p = {p:.2g})."
    )
