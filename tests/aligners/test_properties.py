"""What holds for any text, with every model."""

from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st
from samples import summary
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_align import align, apply_edits
from spacy_align.files.gold.gold_files import read_gold, read_links
from spacy_align.files.jobs.row_aligner import AlignedRow
from spacy_align.files.jobs.writers import Writer
from spacy_align.files.pairs.rows import Row
from spacy_align.files.result_lines import Extras
from spacy_align.text.spelling import normalise
from spacy_align.views.report import STYLES, figure
from spacy_align.views.terminal import diff_text, links_text

CHARACTERS = st.characters(codec="utf-8")
WORD = st.one_of(
    st.text(CHARACTERS, min_size=1, max_size=6),
    st.sampled_from(
        ["the", "dog", "Dog", "-", ".", "3.5", "n't", "-LRB-", "U.S.", " ", '"', "=", "'", "\\"]
    ),
)
TOKENS = st.lists(WORD, max_size=8)
TEXT = st.one_of(
    st.text(CHARACTERS, max_size=40), TOKENS, TOKENS.map(" ".join), TOKENS.map("".join)
)


@given(TEXT, TEXT)
def test_any_pair(each, source, target):
    result = align(each, source, target)
    assert all(
        0 <= i < len(result.source) and 0 <= j < len(result.target)
        for i, j in result.pairs + result.possible
    )
    assert result.pairs == sorted(set(result.pairs)) and len(result.probs) == len(result.pairs)
    assert all(0 <= value <= 1 for value in [*result.matrix.ravel(), result.similarity])
    assert apply_edits(result.edits) == result.target.text and repr(result.edits)
    assert summary(Doc(Vocab()).from_bytes(result.source.to_bytes())._.alignment) == summary(result)


@given(TEXT)
def test_a_text_with_itself(each, text):
    result = align(each, text, text)
    assert (
        result.pairs == [(token.i, token.i) for token in result.source if normalise(token.text)]
        and result.similarity == 1
    )


@given(TEXT, TEXT)
def test_every_view_is_well_formed(nlp, source, target):
    result = align(nlp, source, target)
    for style in STYLES:
        assert ElementTree.fromstring(figure(result, style, number=1)).tag == "figure"
    for view in (links_text, diff_text):
        assert not any(
            c < " " or "\x7f" <= c <= "\x9f" for c in view(result, 30, False).replace("\n", "")
        )


@given(TEXT, TEXT, st.sampled_from(["jsonl", "tsv", "docbin"]))
def test_every_format_reads_back(nlp, source, target, format):
    result = align(nlp, source, target)
    done = [AlignedRow(1, Row("here"), result, None)]
    with TemporaryDirectory() as folder:
        path, writer = Path(folder) / f"out.{format}", Writer(format)
        path.write_bytes(writer.start() + writer(done))
        (gold,) = read_gold(path)
        path.write_bytes(Writer("pharaoh", Extras(possible=True, probs=True))(done))
        assert (
            read_links(path, [gold])
            == [(gold.sure, gold.possible)]
            == [(set(result.pairs), set(result.possible))]
        )
    assert [list(map(normalise, side)) for side in (gold.source, gold.target)] == [
        [normalise(token.text) for token in doc] for doc in (result.source, result.target)
    ]
