"""`set_links`: put a person's links on a Doc."""

from collections.abc import Iterable
from numbers import Integral

from spacy.tokens import Doc

from ..aligners.cells import CONVENTIONS, Cells, Link
from ..aligners.prediction import Prediction
from ..errors import AlignError, quote
from ..meaning.revisions.annotations import language_of
from .extensions import get_alignment, get_partner
from .results.alignment import Alignment
from .results.packed_docs import pack_doc
from .results.record import new_record, store_record, stored_record, with_result


def set_links(
    doc: Doc, links: Iterable[Link], *, possible: Iterable[Link] = (), convention: str = "balanced"
) -> Alignment:
    """Make these the gold links between a Doc and its partner, in place of any result.

    The Doc can then be saved in a `DocBin(store_user_data=True)` for `adapt`, `evaluate` and
    `spacy train`.

    doc (Doc): A Doc that has a partner.
    links (Iterable): The sure links, each as the indices of a token of `doc` and of its partner.
    possible (Iterable): Further, weaker links.
    convention (str): How freely they were drawn: "balanced", "sparing" or "dense".
    RETURNS (Alignment): The gold links as a result.
    """
    if not isinstance(doc, Doc):
        raise TypeError(f"`set_links` takes a Doc, such as result.source, not {quote(doc)}.")
    if convention not in CONVENTIONS:
        raise AlignError(f"The convention is {quote(convention)}. Use {', '.join(CONVENTIONS)}.")
    partner, before = get_partner(doc), stored_record(doc)
    if partner is None or before is None:
        raise AlignError(f"The Doc {quote(doc.text)} has no partner. Set doc._.partner first.")
    sure, weaker = ({_checked(link, doc, partner) for link in given} for given in (links, possible))
    cells = Cells.certain(sure, weaker - sure, "gold")
    store_gold(doc, partner, cells, convention, None, before["offsets"])
    return get_alignment(doc)  # type: ignore[return-value]


def _checked(link: Link, doc: Doc, partner: Doc) -> Link:
    places = tuple(link) if isinstance(link, Iterable) else ()
    if len(places) != 2 or not all(isinstance(i, Integral) for i in places):
        raise AlignError(f"{quote(link)} is not a link. Give two token numbers, as in (0, 2).")
    i, j = map(int, places)
    if not (0 <= i < len(doc) and 0 <= j < len(partner)):
        raise AlignError(
            f"The link {(i, j)} is out of range, as the Doc has {len(doc)} tokens and its partner "
            f"{len(partner)}. Links count from 0, the Doc first."
        )
    return i, j


def store_gold(
    doc: Doc,
    partner: Doc,
    links: Cells,
    convention: str,
    rating: float | None = None,
    offsets: tuple[int, int] = (0, 0),
) -> None:
    """Put a partner and gold links or a rating on a Doc, just as a prediction is stored."""
    record, gold = new_record(doc, pack_doc(partner), offsets), Prediction(links, rating)
    docs, language = (doc, partner), language_of(doc)
    store_record(doc, with_result(record, gold, docs, "gold", None, convention, language=language))
