"""Figures as the Markdown tables of the docs."""

from collections.abc import Iterable, Sequence


def percent(value: float) -> str:
    return f"{100 * value:.1f}"


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"### {title}\n")
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)
    print()
