"""Files as people save them."""

import gzip
import json
import lzma
import unicodedata
import zlib

import pytest
from conftest import FIXTURES

from spacy_align import AlignError
from spacy_align.files.gold.gold_files import read_gold
from spacy_align.files.gold.rated import read_rated
from spacy_align.files.pairs.one_file import read_pairs
from spacy_align.files.pairs.parallel import read_parallel_pairs
from spacy_align.files.pairs.rows import Layout
from spacy_align.text import lines as textfile

ROWS = [
    ("The café shut, sadly.", "The café closed."),
    ("It rained.", "Rain fell; we left."),
    ("Go now.", "Leave."),
]
TSV = "source\ttarget\n" + "".join(f"{a}\t{b}\n" for a, b in ROWS)
QUOTED = "source,target\n" + "".join(f'"{a}","{b}"\n' for a, b in ROWS)
SAVED = {
    "mark.tsv": TSV.encode("utf-8-sig"),
    "wider.txt": TSV.encode("utf-32-le"),
    "packed.tsv.xz": lzma.compress(TSV.encode()),
    "spaced.csv": QUOTED.replace('","', '" , "').encode(),
    "columns.json": json.dumps(
        {"source": [a for a, _ in ROWS], "target": [b for _, b in ROWS]}
    ).encode(),
    "pandas.json": json.dumps(
        {
            side: dict(enumerate(c))
            for side, c in zip(("source", "target"), zip(*ROWS, strict=True), strict=True)
        }
    ).encode(),
    "wide.txt": TSV.encode("utf-16"),
    "wide-unmarked.txt": TSV.encode("utf-16-le"),
    "windows.tsv": TSV.replace("\n", "\r\n").encode("cp1252"),
    "mac.tsv": TSV.replace("\n", "\r").encode(),
    "packed.tsv.gz": gzip.compress(TSV.encode(), mtime=0),
    "decomposed.tsv": unicodedata.normalize("NFD", TSV).encode(),
    "headless.tsv": TSV.partition("\n")[2].encode(),
    "shouting.tsv": TSV.replace("source\ttarget", "Sentence 1\tSENTENCE_2").encode(),
    "title.tsv": f"My pairs\n\n{TSV}".encode(),
    "gaps.tsv": TSV.replace("\n", " \n\t\n\n").replace("\t", " \t ").encode(),
    "commas.csv": QUOTED.encode(),
    "semicolons.csv": QUOTED.replace('","', '";"').replace("e,t", "e;t").encode(),
    "bars.txt": "".join(f"{a} ||| {b}\n" for a, b in ROWS).encode(),
    "tight-bars.txt": "".join(f"{a}|||{b}\n" for a, b in ROWS).encode(),
    "lines.jsonl": (
        "".join(json.dumps({"sentence1": a, "sentence2": b}) + "\n" for a, b in ROWS).encode()
    ),
    "list.json": json.dumps([{"source": a, "target": b} for a, b in ROWS], indent=1).encode(),
}


@pytest.fixture
def file(tmp_path):
    def write(name, data):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return tmp_path / name

    return write


def texts(rows):
    return [(row.checked().source, row.target) for row in rows]


@pytest.mark.filterwarnings("ignore:.*Windows-1252")
@pytest.mark.parametrize("name", SAVED)
def test_the_same_pairs(file, name):
    assert texts(read_pairs(file(name, SAVED[name]))) == ROWS


def test_quotation_marks(file):
    assert texts(read_pairs(file("a.csv", 'source,target\n"Two\nlines","Say ""hi"""\n'))) == [
        ("Two\nlines", 'Say "hi"')
    ]
    assert texts(
        read_pairs(file("a.tsv", '"Stop, he said.\tHe said stop.\nNo" was it.\t"No," she said.\n'))
    ) == [('"Stop, he said.', "He said stop."), ('No" was it.', '"No," she said.')]


def test_columns_by_name_or_number(file):
    path = file("a.tsv", "id\tleft\tright\n7\tA dog.\tA cat.\n")
    for layout in (Layout("LEFT", "right"), Layout("2", "3", header=True)):
        assert [(row.source, row.target, row.fields) for row in read_pairs(path, layout)] == [
            ("A dog.", "A cat.", {"id": "7"})
        ]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.tsv", TSV + "Only one\n", "line 5: found 1 column, expected 2"),
        ("a.tsv", "a\tb\tc\nd e\tf g\th i\n", "--source-column"),
        ("a.csv", "a, b; c\nd, e; f\n", "--separator"),
        ("a.jsonl", '{"source": "a", "target": "b"}\n{"source": "a"\n', "line 2: not valid JSON"),
        ("a.jsonl", '{"source": "a", "target": null}\n', "line 1: 'target' is None"),
        (
            "a.tsv",
            "é\tb\n".encode() + "é\tb\n".encode("cp1252"),
            "line 2: holds bytes that do not fit",
        ),
        ("a.xlsx", b"PK\x03\x04....", "workbook"),
        ("a.docx", b"PK\x03\x04\0\0..", "not text"),
        ("a.gz", gzip.compress(TSV.encode(), mtime=0)[:-9], "damaged"),
    ],
)
def test_a_message_names_the_cause(file, name, data, message):
    with pytest.raises(AlignError, match=message):
        texts(read_pairs(file(name, data)))


def test_parallel_files(file):
    assert texts(read_parallel_pairs(file("a", "One\n\nThree\n\n"), file("b", "1\n2\n3"))) == [
        ("One", "1"),
        ("", "2"),
        ("Three", "3"),
    ]
    with pytest.raises(AlignError, match=r"a has 3 lines and .*b has 2 lines"):
        texts(read_parallel_pairs(file("a", "1\n2\n3\n"), file("b", "1\n2\n")))


def test_limits(file, monkeypatch):
    monkeypatch.setattr(textfile, "MAX_LINE", 1000)
    monkeypatch.setattr(textfile, "_UNPACKED_SLACK", 1000)
    with pytest.raises(AlignError, match="line 2: longer than the limit"):
        list(textfile.read_lines(file("a", "short\n" + "x" * 1001)))
    with pytest.raises(AlignError, match="unpacks to over"):
        list(textfile.read_lines(file("a", gzip.compress(b"aaaaaaaaa\n" * 100_000))))


GOLD = {
    "jacana.json": (
        '[{"source": "a big dog", "target": "large dog", "sureAlign": "2-1", "possibleAlign":'
        ' "1-0"}]'
    ),
    "msr.txt": (
        "\ufeff# sentence pair 1\r\na big dog\r\nNULL ({ / / }) large ({ p2 / / }) dog ({ 3 / /"
        " })\r\n"
    ),
    "multi.tsv": "0\ta big dog\tN/A\tlarge dog\tN/A\t1\t1\t2-1\t1-0\t\n",
    "table.tsv": "a big dog\tlarge dog\t2-1 1p0\n",
}


@pytest.mark.parametrize("name", GOLD)
def test_gold_formats(file, name):
    (pair,) = read_gold(file(name, GOLD[name]))
    assert (pair.source, pair.target, pair.sure, pair.possible) == (
        ["a", "big", "dog"],
        ["large", "dog"],
        {(2, 1)},
        {(1, 0)},
    )


def test_bad_gold(file):
    with pytest.raises(AlignError, match=r"line 2 \(pair 2.*link 3-0 is out of range"):
        read_gold(file("a.tsv", "a\tb\t0-0\nc d\te\t3-0\n"))
    with pytest.raises(AlignError, match="no known corpus format"):
        read_gold(file("a.tsv", TSV))
    with pytest.raises(AlignError, match="1 lines for 3 pairs"):
        read_gold(file("a.tsv", TSV), links=file("links", "0-0\n"))


def test_sts(file):
    path = file("STS.input.x.txt", '"a\tb\nc\td"\ne\tf\n')
    file("STS.gs.x.txt", "4.2\n\n0\n")
    assert [pair.rating for pair in read_rated(path.parent)[0].pairs] == [4.2, None, 0]
    file("STS.gs.x.txt", "4.2\nhigh\n0\n")
    with pytest.raises(AlignError, match="line 2: the score 'high' is not a number"):
        read_rated(path)


def test_a_no_break_space_shifts_no_link(run, tmp_path):
    (tmp_path / "pairs.tsv").write_text("It costs 5\u00a0euros\tIt costs 5 euros\n", "utf-8")
    assert run("align", "pairs.tsv", "--format", "pharaoh") == "0-0 1-1 2-2 3-3\n"


@pytest.mark.parametrize("damage", [(b"postman", b"postmen"), (b"starts", b"sturts")])
@pytest.mark.parametrize("command", ["align", "evaluate"])
def test_a_docbin_that_is_damaged_within(run, tmp_path, command, damage):
    data = zlib.decompress((FIXTURES / "v1" / "docs.spacy").read_bytes())
    (tmp_path / "bad.spacy").write_bytes(zlib.compress(data.replace(*damage)))
    assert "bad.spacy: damaged" in run(command, "bad.spacy", fails=True)


@pytest.mark.parametrize("header", ["id,target", "Source,ID"])
def test_an_id_does_not_stand_in_for_a_missing_column(tmp_path, header):
    (tmp_path / "pairs.csv").write_text(f"{header}\n1,A dog.\n2,A cat.\n")
    with pytest.raises(AlignError, match="cannot tell which of the columns"):
        list(read_pairs(tmp_path / "pairs.csv"))
