"""The page of `diff` in a browser, in a wide window and a narrow one."""

import re

import pytest
from conftest import pipeline
from samples import STORY
from test_office import word_file

from spacy_align import compare
from spacy_align.tools.diff.page import review_page

canvas = pytest.importorskip("reportlab.pdfgen.canvas")
FILLER = "\n\n".join(source for source, _ in STORY)
OLD = f"""# 1. Account terms

You keep the big key. It’s yours.

{FILLER}

# 2. Cancellation

{FILLER.replace(".", " again.")}

You may cancel within 14 days.

See the [refund rules](https://example.org/a) first.

Fees are not refunded.

| Item | Price | Day |
|---|---|---|
| Bolts | 2 euros | Monday |
| Washers | 1 euro | Sunday |
| Pins | 7 euros | Sunday |
| Hooks | 6 euros | Sunday |
| Nuts | 3 euros | Tuesday |
| Screws | 4 euros | Friday |
| Rivets | 5 euros | Monday |

The *end* is here.
"""
NEW = (
    OLD.replace("big key", "large key")
    .replace("14 days", "30 days")
    .replace("org/a", "org/b")
    .replace("are not", "are ~~not~~")
    .replace("3 euros", "8 euros")
    .replace("| Screws | 4 euros | Friday |\n", "")
    .replace(
        "| Rivets | 5 euros | Monday |\n",
        "| Rivets | 5 euros | Monday |\n| Clamps | 9 euros | Never |\n",
    )
    .replace("*end*", "end")
)


@pytest.fixture(params=[1280, 400])
def review(request, page, tmp_path):
    """Opens the page for two files, which are texts or paths."""
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda sent: sent.url.startswith(("file:", "data:")) or errors.append(sent))

    def open_page(old=OLD, new=NEW, kinds=None, names=("old", "new")):
        paths = [old, new]
        if isinstance(old, str):
            paths = [tmp_path / "old.md", tmp_path / "new.md"]
            for path, text in zip(paths, (old, new), strict=True):
                path.write_text(text, encoding="utf-8")
        html = review_page(compare(pipeline("fast"), *paths), paths, names, kinds)
        (path := tmp_path / "page.html").write_text(html, encoding="utf-8")
        page.set_viewport_size({"width": request.param, "height": 700})
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= request.param
        return path

    yield open_page
    page.emulate_media(media="screen", color_scheme="light")
    assert not errors


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


@pytest.mark.parametrize("media", ["screen", "print"])
def test_a_change_shows_its_clause_whatever_is_folded(review, page, media):
    review()
    page.check("#meaning")
    page.keyboard.press("n")
    assert page.text_content("#where") == "2 Cancellation"
    page.emulate_media(media=media)
    assert page.get_by_text("# 2. Cancellation").locator("visible=true").count() == 0
    assert texts(page, ".row:has(ins:text('30')) h3:visible") == ["2 Cancellation"]
    assert "1 rewording" in page.locator("#filter:visible").inner_text()


def test_a_footnote_is_named(review, page, tmp_path):
    paths = [tmp_path / "old.docx", tmp_path / "new.docx"]
    for path, days in zip(paths, (14, 30), strict=True):
        path.write_bytes(word_file(["Repairs are due."], footnote=f"That is within {days} days."))
    review(*paths)
    assert texts(page, ".changed h3:visible") == ["Footnote 1"]


def test_one_count_which_the_outline_covers(review, page):
    review()
    assert page.text_content("#place") == "7 changes"
    assert page.text_content("#filter") == "Hidden, and not counted: 1 change of form."
    assert not re.search(r"\d+ changes", page.text_content("#summary"))
    page.uncheck("#form")
    assert page.text_content("#place") == "8 changes" and page.locator("#filter").is_hidden()
    figures = page.locator(".clause summary b").all_text_contents()
    assert sum(int(figure.strip("?") or 0) for figure in figures) == 8
    visited = set()
    for number in range(1, 9):
        page.click("#next")
        assert page.text_content("#place") == f"{number} of 8"
        visited.add(page.locator(".current").first.get_attribute("data-change"))
    assert len(visited) == page.locator("#outline [data-go]").count() == 8


def test_the_outline_leads_to_a_clause_and_leaves_the_filter(review, page):
    review()
    page.check("#meaning")
    assert texts(page, ".clause:visible > summary span")[0] == "2 Cancellation"
    page.locator(".clause:visible > summary").first.click()
    assert "".join(texts(page, ".current")) == "1430" and page.is_checked("#meaning")
    assert texts(page, ".clause.present > summary span") == ["2 Cancellation"]
    assert texts(page, "#counts") == ["changed unsure? same"]


def test_a_page_of_some_kinds_names_them_and_marks_the_others(review, page):
    review(kinds={"value"})
    assert page.text_content("#place") == "2 changes"
    assert page.text_content("#filter").startswith("Filter: only value.")
    page.check("#unfold")
    dropped = page.locator("del:text('Screws'):visible")
    assert "line-through" in dropped.evaluate("mark => getComputedStyle(mark).textDecorationLine")


def test_a_table_is_a_table(review, page):
    review()
    assert texts(page, "th:visible") == ["Item", "Price", "Day"]
    assert texts(page, "thead h3:visible") == ["2 Cancellation, Table 1"]
    assert texts(page, "tbody.active td") == [
        *["Nuts", "38 euros", "Tuesday"],
        *["Screws", "4 euros", "Friday"],
        *["Clamps", "9 euros", "Never"],
    ]
    page.click("table .fold:text('3 rows unchanged')")
    assert page.locator("td:text('Pins')").is_visible()


def test_links_and_strikes_are_shown_where_they_are(review, page):
    review()
    link, strike = (f".row:has-text('{words}')" for words in ("See the", "Fees are"))
    assert texts(page, f"{link} .noted:visible") == ["refund"]
    assert "https://example.org/b" in texts(page, f"{link} .notes:visible")[0]
    assert texts(page, f"{strike} .noted:visible") == ["not"]
    assert "struck through" in texts(page, f"{strike} .notes:visible")[0]


def test_the_search_counts_and_keeps_its_hit(review, page):
    review()
    hit = "[...CSS.highlights.get('hit')].map(range => range.startContainer.data)"
    # Seven cells have "euros", and the note on the changed one has it twice.
    for query, count in (("it's yours", 1), ("example.org/b", 1), ("within 14", 1), ("euros", 9)):
        page.fill("#search", query)
        assert page.text_content("#found") == f"1 of {count}"
    page.fill("#search", "again")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    before = page.evaluate(hit)
    for view in ("inline", "sides"):
        page.select_option("#view", view)
        assert page.text_content("#found").startswith("3 of ") and page.evaluate(hit) == before
        assert page.evaluate("isInSight(matches.current)")


def test_long_names_cover_nothing_and_print_is_light(review, page):
    review(names=["a long name of a file " * 8] * 2)
    page.click("#next")
    bar, aside = (page.locator(name).bounding_box() for name in ("#controls", "aside"))
    assert bar["height"] < 200
    assert aside["y"] >= bar["y"] + bar["height"] - 1 or page.viewport_size["width"] < 900
    page.emulate_media(media="print", color_scheme="dark")
    lit = "getComputedStyle(document.body).getPropertyValue('--lit').trim()"
    assert page.evaluate(lit) == "#ffe27a"


def write_report(path, changed):
    pdf = canvas.Canvas(str(path), (600, 800))
    for number in range(200):
        pdf.setFontSize(16)
        pdf.drawString(60, 760, f"Part {STORY[number % len(STORY)][0][:20]} {number * 7}")
        pdf.setFontSize(10)
        for line in range(50):
            days = 30 if number in changed and line == 9 else 14
            words = STORY[(number + line) % len(STORY)][0]
            pdf.drawString(
                60, 730 - 13 * line, f"Within {days} days, item {number}-{line}. {words}"
            )
        pdf.showPage()
    pdf.save()
    return path


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    return write_report(folder / "old.pdf", ()), write_report(folder / "new.pdf", range(5, 200, 20))


def test_a_pdf_shows_its_own_pages(review, page, reports):
    assert review(*reports).stat().st_size < 5_000_000
    assert page.text_content("#place") == "10 changes" and page.locator("image").count() == 20
    assert texts(page, ".spread h3")[:2] == ["old, page 6", "new, page 6"]
    page.keyboard.press("n")
    page.keyboard.press("n")
    old, new = (page.locator(f"rect.{side}.current") for side in ("old", "new"))
    for box in (old, new):  # around the figure of the tenth line
        left, top = (float(box.get_attribute(name)) for name in "xy")
        assert 88 < left < 94 and 176 < top < 180
    is_beside = new.bounding_box()["y"] == old.bounding_box()["y"]
    assert is_beside == (page.viewport_size["width"] > 600)
    assert re.fullmatch(
        r"Part .* 175, page 26 value another value 14 30", *texts(page, "li.current")
    )
    page.locator(".spread li").nth(3).click()
    assert page.text_content("#place") == "4 of 10"
    page.locator("rect.new").nth(5).click()
    assert page.text_content("#place") == "6 of 10"
