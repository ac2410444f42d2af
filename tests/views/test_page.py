"""The report page in Chromium."""

from itertools import pairwise
from pathlib import Path

import pytest
from conftest import pipeline
from samples import DOG, PAIRS, STORY

from spacy_align import align_pairs, render
from spacy_align.files.gold.gold_files import read_gold
from spacy_align.files.pairs.rows import Layout

LONG = " ".join(a for a, _ in STORY[:4]), " ".join(b for _, b in STORY[:4])


@pytest.fixture
def report(page, tmp_path):
    """Opens a page of these pairs, and gives their results."""
    errors = []
    page.on("pageerror", lambda error: errors.append(error))

    def open_page(pairs, style="links", width=1200, height=700):
        results = list(align_pairs(pipeline("lite"), pairs))
        (tmp_path / "report.html").write_text(render(results, style, page=True), encoding="utf-8")
        page.set_viewport_size({"width": width, "height": height})
        page.goto((tmp_path / "report.html").as_uri())
        if style == "links":
            page.check("#editing")
        return results

    yield open_page
    page.evaluate("localStorage.clear()")
    assert not errors


def word(page, name, pair=0):
    return page.locator("figure").nth(pair).locator(f'[data-id="{name}"]')


def exported(page, button="#export", unchecked=True):
    with page.expect_download() as download:
        page.click(button)
    download.value.save_as(path := f"{download.value.path()}.tsv")
    return read_gold(Path(path), layout=Layout(unchecked=unchecked))


def settle(page):
    """Scroll events and observers come with the next frames."""
    for _ in range(3):
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")


def focused(page):
    return page.evaluate("document.activeElement.closest('figure').querySelector('b').textContent")


def test_hovering_sorting_and_searching(report, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    results = report(PAIRS)
    page.locator('[data-id="s4"]').first.hover()
    assert page.locator(".w.lit text:not(.kind)").all_text_contents() == ["postman", "mailman"]
    assert page.locator("#tip").text_content() == f"postman: mailman {results[0].matrix[4, 1]:.2f}"
    page.locator('[data-id="t6"]').first.focus()
    assert page.locator(".w.lit text:not(.kind)").all_text_contents() == ["dog", "dog"]
    page.select_option("#order", "1")
    order = page.eval_on_selector_all("figure", "all => all.map(one => +one.dataset.similarity)")
    assert order == sorted(result.similarity for result in results)
    page.fill("#search", "LEEDS house")
    assert (
        page.locator("figure:visible").count() == 1
        and page.text_content("#count") == "1 of 7 pairs"
    )
    assert len(requests) == 1


def test_clicks_link_and_unlink_and_outlast_a_reload(report, page):
    result, other = report(PAIRS[:2])
    for name in ("s1", "t6", "t2", "s2"):
        word(page, name).click()
    expected = set(result.pairs) - {(1, 6)} | {(2, 2)}
    assert page.locator('[data-link="s2 t2"].own').count() == 1
    assert "lone" in word(page, "s1").get_attribute("class")
    page.click("#undo")
    assert exported(page)[0].sure == expected - {(2, 2)}
    page.keyboard.press("Control+Shift+z")
    page.reload()
    (pair,) = exported(page)
    assert (pair.source, pair.sure) == ([token.text for token in result.source], expected)
    assert [one.sure for one in exported(page, "#export-all")] == [expected, set(other.pairs)]
    page.click(".reset:visible")
    page.reload()
    assert page.locator("#export").is_disabled()


def test_the_keys_do_all_that_the_mouse_does(report, page):
    first, second, _ = report([("Dogs bark loudly", "Dogs bark"), *PAIRS[:2]])
    for key in ("n", "Delete", "ArrowRight", "ArrowRight", "Enter", "ArrowDown", " ", "c", "c"):
        page.keyboard.press(key)
    assert focused(page) == "3"
    assert [pair.sure for pair in exported(page)] == [
        set(first.pairs) ^ {(0, 0), (2, 1)},
        set(second.pairs),
    ]
    page.keyboard.press("u")
    assert len(exported(page)) == 1
    assert page.locator('main [tabindex="0"]').count() == 3


def test_any_tokens_come_back_from_the_export(report, page):
    results = report(
        [('=SUM(A1) "quoted"\ttab\\n', 'two\nlines  "quoted" <b> é'), ('"Hi," he said', '"Hi"')]
    )
    for result, pair in zip(results, exported(page, "#export-all"), strict=True):
        assert [pair.source, pair.target] == [
            [t.text for t in d] for d in (result.source, result.target)
        ]
        assert pair.sure == set(result.pairs)


def test_the_least_certain_come_first(report, page):
    report(
        [
            ("It rained all day.", "It rained all day."),
            ("He gave up the job.", "She quit her post!"),
        ]
    )
    page.select_option("#order", "doubt")
    assert page.locator("figcaption b").all_text_contents() == ["2", "1"]


@pytest.mark.parametrize("style", ["links", "matrix", "diff"])
def test_search_takes_whole_words_and_phrases(report, page, style):
    report(
        [
            ("A party started.", "An artist came."),
            ("Modern art sells.", "Art is modern."),
            ("北京很大", "北京"),
        ],
        style,
    )
    for query, numbers in {
        "art": "2",
        "art*": "12",
        '"modern art"': "2",
        '"art modern"': "",
        "京": "3",
    }.items():
        page.fill("#search", query)
        assert page.locator("figure:visible b").all_text_contents() == list(numbers)
    page.fill("#search", '"modern art"')
    page.wait_for_selector("figure:visible")
    if style == "diff":
        settle(page)
        marked = page.evaluate(
            "[...CSS.highlights.get('match')].map("
            "range => range.startContainer.data.slice(range.startOffset, range.endOffset))"
        )
        assert {text.lower() for text in marked} == {"modern", "art"}
    else:
        page.wait_for_selector(".match")
        assert [one.get_attribute("data-id") for one in page.locator(".match").all()] == [
            "s0",
            "s1",
        ]


def test_the_list_after_scrolling_and_after_back(report, page, tmp_path):
    report(STORY)
    word(page, "t1", 3).scroll_into_view_if_needed()
    settle(page)  # a scroll event hides the tip
    word(page, "t1", 3).hover()
    box = page.locator("#tip").bounding_box()
    assert box["y"] + box["height"] <= 700
    page.evaluate("void (window.rested = new Promise(done => (document.onscrollend = done)))")
    page.keyboard.press("PageDown")
    page.wait_for_selector("#tip", state="hidden")
    page.evaluate("rested.then(() => null)")  # the key scrolls smoothly
    page.evaluate("scrollTo({top: 2000, behavior: 'instant'})")
    page.select_option("#order", "1")
    page.fill("#search", "the")
    assert page.evaluate("scrollY") < 100
    before = page.locator("figure:visible b").all_text_contents()
    page.press("#search", "Enter")
    assert focused(page) == before[0]
    (tmp_path / "other.html").write_text("Other")
    page.goto((tmp_path / "other.html").as_uri())
    page.go_back()
    assert page.locator("figure:visible b").all_text_contents() == before
    assert page.input_value("#search") == "the"


def test_a_narrow_window_reflows_and_can_be_corrected(report, page):
    result, _ = report([LONG, DOG], width=400)
    page.wait_for_selector("figure svg >> nth=6")
    boxes = page.eval_on_selector_all(
        "figure:first-child .w", "all => all.map(w => w.getBoundingClientRect().right)"
    )
    assert max(boxes) <= 400 and len(boxes) == len(result.source) + len(result.target)
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    assert set(page.locator(".side").all_text_contents()) == {"source", "target"}
    last = len(result.target) - 2
    word(page, "s1").click()
    word(page, f"t{last}").click()
    assert word(page, f"t{last}").locator(".note").count() == 1
    assert (1, last) in exported(page)[0].sure


def test_right_to_left_words_run_from_the_right(report, page):
    report([("الولد يقرأ الكتاب", "الولد يقرأ القصة")])
    lefts = [word(page, f"s{at}").bounding_box()["x"] for at in range(3)]
    assert lefts == sorted(lefts, reverse=True)


def test_the_labels_of_the_matrix_stay_in_sight(report, page):
    report([LONG], "matrix", width=500, height=500)
    page.evaluate("document.querySelector('.table').scrollTo(2000, 2000)")
    table = page.locator(".table").bounding_box()
    assert page.evaluate("document.querySelector('.table').scrollTop") > 100
    assert page.locator('[data-part="headings"]').bounding_box()["y"] == table["y"]
    assert page.locator('[data-part="rows"]').bounding_box()["x"] == table["x"]


def test_reading_does_not_edit(report, page):
    report(PAIRS[:2])
    page.uncheck("#editing")
    for name in ("s1", "t4"):
        word(page, name).click()
    page.keyboard.press("Delete")
    assert page.text_content("#export") == "Export 0 checked"


def test_keys_leave_an_unseen_pair_alone_and_a_reload_keeps_the_place(report, page):
    report(PAIRS * 3, height=400)
    word(page, "s4").focus()
    page.evaluate("scrollTo(0, 1500)")
    settle(page)
    for key in ("Delete", "c"):
        page.keyboard.press(key)
    assert page.text_content("#export") == "Export 0 checked"
    top = "figures.findIndex(isInSight)"
    before = page.evaluate(top)
    page.reload()
    for _ in range(2):
        settle(page)
    assert page.evaluate(top) == before > 0


def test_an_export_says_what_was_checked(report, page):
    report(PAIRS[:3])
    page.locator("figcaption input").nth(1).check()
    with pytest.warns(UserWarning, match="2 pairs were not checked"):
        (pair,) = exported(page, "#export-all", unchecked=False)
    assert pair.source[0] == PAIRS[1][0].split()[0]


def test_undo_spares_the_work_of_another_tab(report, page):
    report(PAIRS[:1])
    page.check("figcaption input")
    with page.expect_popup() as opened:
        page.evaluate("open(location.href)")
    other = opened.value
    other.check("#editing")
    word(other, "s4").focus()
    other.keyboard.press("Delete")
    page.wait_for_selector("#undo:disabled")
    page.keyboard.press("u")
    assert page.locator(".reset").is_visible()
    other.close()


def test_keys_work_after_sorting_and_either_apostrophe_is_found(report, page):
    report([("We don’t know.", "We do not know."), *PAIRS[:2]])
    page.focus("#order")
    page.keyboard.press("n")
    assert focused(page) == "1"
    page.fill("#search", "don't")
    assert page.locator("figure:visible").count() == 1


def test_arrows_reach_every_cell_of_the_matrix(report, page):
    report(PAIRS[:1], "matrix")
    cells, seen = page.locator(".w"), set()
    cells.first.focus()
    for _ in range(cells.count()):
        seen.add(page.evaluate("document.activeElement.dataset.to"))
        page.keyboard.press("ArrowRight")
    assert len(seen) == cells.count()


def test_e_switches_editing_after_sorting(report, page):
    report(PAIRS[:3])
    page.select_option("#order", index=1)
    page.focus("#order")
    page.keyboard.press("e")
    assert not page.is_checked("#editing")


def test_the_labels_of_neighbouring_differences_do_not_overlap(report, page):
    report([("He may pay 5 to Ann.", "He must not pay 7 to Bob.")])
    boxes = [label.bounding_box() for label in page.locator("text.kind").all()]
    lines = sorted((round(box["y"]), box["x"], box["x"] + box["width"]) for box in boxes)
    assert len(lines) > 3
    assert all(a[0] != b[0] or a[2] <= b[1] for a, b in pairwise(lines))
