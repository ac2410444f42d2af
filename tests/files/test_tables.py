"""No table is misread in silence."""

import csv
import io
import json
import warnings

import openpyxl
import pytest
from conftest import needs
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from spacy_align import AlignError
from spacy_align.files.pairs.inputs import read_rows
from spacy_align.files.pairs.one_file import read_pairs
from spacy_align.files.pairs.rows import Layout

PIECES = [*"ab1é\"',;|\t\n\r \\-=\u00a0\u2028[{", "e\u0301", "\r\n", "|||", '""', "dog "]
TEXT = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
TABLE = st.lists(
    st.tuples(TEXT, TEXT).filter(lambda row: "".join(row).strip()), min_size=1, max_size=5
)
LITE = "--model", "lite"


def read(folder, name, data, **layout):
    (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return list(read_rows([folder / name], Layout(**layout), tokenized=False))


def exact(rows):
    return [row.checked().exact or (row.source, row.target) for row in rows]


def results(text):
    return [json.loads(line, parse_constant=pytest.fail) for line in text.splitlines()]


@settings(max_examples=600)
@given(TABLE, st.sampled_from(",\t;"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_what_csv_writes_comes_back_or_is_refused(tmp_path, table, separator, quoting):
    writer = csv.writer(stream := io.StringIO(), delimiter=separator, quoting=quoting)
    writer.writerows([("source", "target"), *table])
    try:
        assert (
            exact(read(tmp_path, "a.tsv" if separator == "\t" else "a.csv", stream.getvalue()))
            == table
        )
    except AlignError as error:
        assert separator == "\t" and "--quoted" in str(error)


@settings(max_examples=600)
@given(TABLE)
def test_without_a_header_it_never_differs_in_silence(tmp_path, table):
    csv.writer(stream := io.StringIO()).writerows(table)
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        try:
            assert exact(read(tmp_path, "a.csv", stream.getvalue())) == table or said
        except AlignError as error:
            assert "a.csv" in str(error)


@settings(max_examples=15, phases=[Phase.explicit, Phase.generate])  # shrinking would take minutes
@given(TABLE)
@example(table=[("\r\n\\\r[dog", "\\n")])
def test_offsets_index_the_users_string_and_results_read_back(run, tmp_path, table):
    (tmp_path / "in.jsonl").write_text(
        "".join(json.dumps({"source": a, "target": b}) + "\n" for a, b in table)
    )
    first = results(run("align", "in.jsonl", *LITE))
    assert [(row["source"], row["target"]) for row in first] == table
    for row in first:
        assert [row["source"][a:b] for a, b in row["source_offsets"]] == row["source_tokens"]
        assert "".join("".join(row["source_tokens"]).split()) == "".join(row["source"].split())
    for name in ("out.tsv", "out.jsonl"):
        run("align", "in.jsonl", "-o", name, *LITE)
        assert results(run("align", name, *LITE)) == first


def test_outer_spaces_and_loose_accents_shift_no_link(run, tmp_path):
    (tmp_path / "a.jsonl").write_text(
        json.dumps({"source": "  A cafe\u0301 shut", "target": "A café shut", "n": float("nan")})
    )
    (row,) = results(run("align", "a.jsonl", *LITE))
    assert row["links"] == [[0, 0], [1, 1], [2, 2]] and row["source_offsets"][2] == [10, 14]
    assert row["n"] is None


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        (
            "a.csv",
            'source,target\nOne.,Two.\n"If so, we',
            "line 3: a quotation mark here is not closed",
        ),
        ("a.csv", 'source,target\n"A \\"b\\" c",d\n', "line 2: .*backslash"),
        ("a.tsv", '"source"\t"target"\n"A \\"b\\""\t"d"\n', "line 2: .*backslash"),
        (
            "a.csv",
            "old,new,source,target\na b,c d,web,1\n",
            "'source' and 'target' or 'old' and 'new'",
        ),
        ("a.tsv", "id\tsource\tscore\n0\tA b.\t1\n", "only one text column"),
        ("a.csv", ",text\n0,A b.\n1,C d.\n", "only one text column"),
        ("a.tsv", "nr\tq\ta\n1\tA b.\tC d.\n", "'nr', 'q', 'a'"),
        (
            "a.jsonl",
            '{"n": "a", "old": "b", "new": "c"}\n{"n": "d", "old": "e"}',
            "line 2: 'new' is missing",
        ),
        ("a.tsv", f"source\ttarget\n{'a ' * 500_001}\tb", "line 2: .*the limit is 1,000,000"),
    ],
    ids=range(9),
)
def test_a_message_names_the_cause(tmp_path, name, data, message):
    with pytest.raises(AlignError, match=message), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exact(read(tmp_path, name, data))


def test_keys_are_chosen_once(tmp_path):
    rows = read(tmp_path, "a.jsonl", '{"x": "a", "y": "b"}\n{"y": "d", "x": "c"}\n')
    assert exact(rows) == [("a", "b"), ("c", "d")]


def test_a_header_of_unusual_names_is_pointed_out(tmp_path):
    with pytest.raises(AlignError, match=r"line 1: may be a title or a header.* --header"):
        read(tmp_path, "a.csv", "First draft,Final text\nWe left.,We went.\n")


def test_what_comes_late_in_a_file(tmp_path):
    start = "source\ttarget\n" + "A b.\tC d.\n" * 30_000
    with pytest.warns(UserWarning, match="Windows-1252.*--encoding"):
        assert exact(read(tmp_path, "a.tsv", f"{start}café\tcafé".encode("cp1252")))[-1] == (
            "café",
            "café",
        )
    assert exact(read(tmp_path, "a.tsv", f'{start}"a ""b"""\tc\n'))[-1] == ('a "b"', "c")
    assert exact(read(tmp_path, "a.tsv", f'{start}"a"\tb "c"\n'))[-1] == ('"a"', 'b "c"')


def test_a_cell_of_many_lines(tmp_path):
    cell = "a, b\n" * 3000
    assert exact(read(tmp_path, "a.csv", f'source,target\n"{cell}",c\n')) == [(cell, "c")]


def test_a_bad_byte_is_one_bad_row(tmp_path):
    rows = read(tmp_path, "a.tsv", "né\tb\n".encode() + b"a\xfe\tb\nc\td\n")
    assert [bool(row.problem) for row in rows] == [False, True, False]


def test_simaligns_numbered_lines(run, tmp_path):
    for name, text in (
        ("a", "0\tred cars\n1\ta dog\n"),
        ("b", "0\tcars\n1\tdog\n"),
        ("links", "0\t1-0\n1\t\n"),
    ):
        (tmp_path / name).write_text(text)
    run("align", "a", "b", "--tokenized", "-o", "out.jsonl", *LITE)
    first, _ = results((tmp_path / "out.jsonl").read_text())
    assert first["id"] == "0" and [1, 0] in first["links"] and first["source"] == "red cars"
    assert "F1" in run("evaluate", "out.jsonl", "--predictions", "links")


def test_a_workbook(run, tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    for row in (["id", "Source", "Target"], [7, "Two\nlines", "=x"], [], [8, "A dog", 1984]):
        book.active.append(row)
    book.active["C2"].data_type = "s"
    book.create_sheet("More").append(["a cat", "the cat"])
    book.save(tmp_path / "a.xlsx")
    found = [(r["id"], r["source"], r["target"]) for r in results(run("align", "a.xlsx", *LITE))]
    assert found == [("7", "Two\nlines", "=x"), ("8", "A dog", "1984")]
    assert results(run("align", "a.xlsx", "--sheet", "More", *LITE))[0]["target"] == "the cat"
    assert "'Sheet', 'More'" in run("align", "a.xlsx", "--sheet", "x", fails=True)


def test_a_page_is_not_written_under_another_suffix(run, tmp_path):
    (tmp_path / "a").write_text("A dog.")
    assert ".html" in run("diff", "a", "a", "-o", "x.csv", fails=True)


@needs("pyarrow")
def test_a_parquet_job_has_one_schema(run, tmp_path):
    import pyarrow as pa
    from pyarrow import parquet

    (tmp_path / "in" / "split=dev").mkdir(parents=True)
    pair = {"source": "a", "target": "b"}
    others = [{"n": 1, "note": None, "mixed": 1}, {"n": 1.5, "note": "x", "mixed": "y", "late": 2}]
    (tmp_path / "in" / "a.jsonl").write_text("".join(json.dumps(pair | o) + "\n" for o in others))
    times = pa.array([10**18 + 1], pa.timestamp("ns"))
    parquet.write_table(
        pa.table({"source": ["a"], "target": ["b"], "at": times}), "in/split=dev/b.parquet"
    )
    run("align", "in", "-o", "out", "-f", "parquet", "--part-size", 1, *LITE)
    table = parquet.read_table("out")
    assert table.select(["n", "note", "mixed", "late", "split"]).to_pydict() == {
        "n": [1, 1.5, None],
        "note": [None, "x", None],
        "mixed": ["1", "y", None],
        "late": [None, 2, None],
        "split": [None, None, "dev"],
    }
    assert table["at"][2].value == 10**18 + 1


@pytest.mark.parametrize("cells", [("weight", "0.5", "2"), ("label", "bad", "good")])
def test_one_text_beside_a_number_or_a_label(tmp_path, cells):
    rows = zip(["text", "The mill is shut.", "The gate is open."], cells, strict=True)
    (path := tmp_path / "in.csv").write_text("".join(f"{a},{b}\n" for a, b in rows))
    with pytest.raises(AlignError, match="only one text column"):
        list(read_pairs(path))


def test_a_title_as_wide_as_the_header(tmp_path):
    (path := tmp_path / "in.csv").write_text("Mills, spring\nsentence1,sentence2\nA b.,A c.\n")
    assert [row.source for row in read_pairs(path)] == ["A b."]


def test_hidden_and_empty_sheets_and_formulas_without_values(tmp_path):
    book = openpyxl.Workbook()
    book.create_sheet("draft").append(["An old draft.", "An older one."])
    book["draft"].sheet_state = "hidden"
    sheet = book.create_sheet("pairs")
    sheet.append(["It is shut.", "It is closed."])
    sheet.append(["It is open.", "=A2"])
    book.save(path := tmp_path / "in.xlsx")
    first, second = read_pairs(path)
    assert first.source == "It is shut." and "formula in B2" in second.problem


HEADER, BODY = "id,source,target,score\n", "1,A big dog.,A large dog.,4\n2,We left.,We went.,5\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"{HEADER}{BODY}Total,,,9\n", "line 4 .both texts are empty"),
        (f"{HEADER}{BODY},Total,2 pairs,9\n", "line 4 .totals"),
        (f"{HEADER},(text),(text),[0-5]\n{BODY}", "line 2 .units"),
        (f"{HEADER},text,text,points\n{BODY}", "line 2 .units"),
        (f"{HEADER}{BODY}{HEADER}", "line 4 .the header again"),
    ],
)
def test_a_row_that_is_no_pair_is_skipped_and_counted(tmp_path, content, cause):
    with pytest.warns(UserWarning, match=f"skipped 1 row that is no pair: {cause}"):
        assert [row.source for row in read(tmp_path, "a.csv", content)] == [
            "A big dog.",
            "We left.",
        ]


@pytest.mark.parametrize("header", ["old\tnew", "original\tparaphrase", "source\ttarget"])
@pytest.mark.parametrize("title", ["Spring study\tMarch 2026\n", "A study of ours\tv2\nBy\tus\n"])
def test_a_title_of_any_width(tmp_path, title, header):
    rows = read(tmp_path, "a.tsv", f"{title}{header}\nWe left.\tWe went.\n")
    assert exact(rows) == [("We left.", "We went.")]


def test_words_that_look_like_a_header_or_totals_are_pairs(tmp_path):
    pairs = [("big", "large"), ("old", "new"), ("total", "sum"), ("mean", "average")]
    assert exact(read(tmp_path, "a.tsv", "".join(f"{a}\t{b}\n" for a, b in pairs))) == pairs


def test_two_empty_lines_keep_their_place_and_get_no_score(run, tmp_path):
    for name in "ab":
        (tmp_path / name).write_text("\nA dog.\n")
    assert run("align", "a", "b", "-f", "pharaoh", *LITE) == "\n0-0 1-1 2-2\n"
    assert "skipped 1 row" in run.stderr
    assert "similarity" not in json.loads(run("align", "a", "b", *LITE).splitlines()[0])
