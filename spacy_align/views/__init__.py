"""Takes results, and gives HTML in the manner of displaCy, or text for the terminal.

Read `render` here first. `templates.py` and `marking.py` serve the tools' pages too.
"""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc
from spacy.util import is_in_jupyter

from ..aligners.cells import Link
from ..errors import AlignError, quote
from ..pipeline.results.alignment import Alignment
from .link_curves import LEGEND
from .report import STYLES, figure, page_end, page_start
from .templates import asset


def render(
    result: Alignment | Doc | Iterable[Alignment | Doc],
    style: str = "links",
    *,
    gold: Alignment | Iterable[Link] | None = None,
    page: bool = False,
    jupyter: bool | None = None,
) -> str:
    """Draw results as HTML.

    result (Alignment, Doc, or several of them): What to draw. A Doc must be aligned.
    style (str): "links", "matrix" or "diff".
    gold (Alignment, links or None): Links to lay over one result's matrix.
    page (bool): Whether to make a whole, interactive page.
    jupyter (bool or None): Whether to show it too. None does so in a notebook.
    RETURNS (str): The HTML.
    """
    is_several = isinstance(result, Iterable) and not isinstance(result, Doc)
    given: Any = result if is_several else [result]
    results = [_result_of(item) if isinstance(item, Doc) else item for item in given]
    if style not in STYLES:
        raise AlignError(f"The style is {quote(style)}. Use {', '.join(STYLES)}.")
    if not all(isinstance(result, Alignment) for result in results):
        raise TypeError(f"`render` takes results of `align`, or aligned Docs, not {quote(result)}.")
    if gold is not None and (style != "matrix" or len(results) != 1):
        raise AlignError("Gold is laid over one result's matrix. Pass one, with style='matrix'.")
    links = gold.pairs if isinstance(gold, Alignment) else gold
    body = "".join(
        figure(result, style, gold=links, number=number if page else None)
        for number, result in enumerate(results, 1)
    )
    if page:
        html = page_start(style=style) + body + page_end()
    else:
        legend = f'<div class="spacy-align">{LEGEND}</div>' if style == "links" else ""
        html = f"<style>{asset('views/style.css')}</style>{body}{legend}"
    if jupyter or (jupyter is None and is_in_jupyter()):
        from IPython.display import HTML, display

        display(HTML(html))
        return _Shown(html)
    return html


def _result_of(doc: Doc) -> Alignment:
    if (result := doc._.alignment) is None:
        raise AlignError(
            f"The Doc {quote(doc.text)} holds no alignment. Make it with "
            "nlp(spacy_align.pair(nlp, source, target))."
        )
    return result


class _Shown(str):
    """A notebook does not print the markup below the view."""

    def _ipython_display_(self) -> None:
        pass


Alignment._repr_html_ = lambda result: render(result, jupyter=False)
