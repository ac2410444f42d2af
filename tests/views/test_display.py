import io
import re

import pytest
from conftest import needs
from rich.cells import cell_len
from samples import DOG, STORY

from spacy_align import AlignError, align, render
from spacy_align.views.terminal import diff_text, links_text, uses_colour

HOSTILE = '<script>window.hacked=1</script> "><img src=x onerror=hacked=1>'


def test_links(nlp):
    result = align(nlp, "A dog barked.", "A dog barked very loudly.")
    html = render(result)
    assert html.count('<path class="sure"') == 4 and html.count('class="w lone"') == 2
    assert result._repr_html_() == html


def test_long_texts_wrap_and_show_every_word_once(nlp):
    for count in (6, 20):
        result = align(
            nlp, " ".join(a for a, _ in STORY[:count]), " ".join(b for _, b in STORY[:count][::-1])
        )
        html = render(result)
        assert max(map(int, re.findall(r'class="links" width="(\d+)"', html))) < 1060
        assert len(re.findall(r'data-id="[st]\d+"', html)) == len(result.source) + len(
            result.target
        )


def test_the_matrix_marks_errors(nlp):
    result = align(nlp, "Dogs bark", "Dogs bark loudly")
    html = render(result, "matrix", gold=[(0, 0), (1, 2)])
    assert [html.count(f'class="{mark}"') for mark in ("dot", "wrong", "missed")] == [1, 1, 1]
    with pytest.raises(AlignError, match="out of range"):
        render(result, "matrix", gold=[(5, 0)])
    with pytest.raises(AlignError, match="links, matrix, diff"):
        render(result, "arcs")


@pytest.mark.parametrize("view", [links_text, diff_text])
def test_the_terminal_wraps_wide_characters(nlp, view):
    result = align(nlp, "東京 is a big city " * 3 + "語" * 30, "東京 is a large 😀 city " * 3)
    plain = view(result, 32, False)
    assert (
        max(map(cell_len, plain.splitlines())) <= 32
        and plain.partition("similarity")[0].count("語") == 30
    )
    assert "\x1b[" in view(result, 32, True) and "\x1b" not in plain


@pytest.mark.parametrize("whole", [("🇩🇪", "🇩🇰"), ("👍🏽", "👍🏿"), ("👩‍🚀", "👩‍🚒")])
def test_a_character_of_several_tokens_stays_whole(nlp, whole):
    result = align(nlp, *(f"We cheered for {one} all night" for one in whole))
    views = [render(result, style) for style in ("links", "matrix", "diff")]
    views += [view(result, 80, False) for view in (links_text, diff_text)]
    for view in views:
        rest = view.replace(whole[0], "").replace(whole[1], "")
        assert all(one in view for one in whole) and not set(rest) & set("".join(whole))
    changed = [edit for edit in result.edits if edit.op != "keep"]
    assert (
        tuple("".join(getattr(e, f"{side}_text") for e in changed) for side in ("source", "target"))
        == whole
    )


def test_a_deleted_word_keeps_its_space(nlp):
    html = render(align(nlp, "See version 2 of the rules.", "See version 2."), "diff")
    assert "version 2 of the rules" in re.sub("<[^>]*>", "", html)


def test_no_color(monkeypatch):
    terminal = type("Terminal", (io.StringIO,), {"isatty": lambda self: True})()
    monkeypatch.setenv("TERM", "xterm")
    for name in ("NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    assert uses_colour(terminal) and not uses_colour(io.StringIO())
    monkeypatch.setenv("NO_COLOR", "1")
    assert not uses_colour(terminal)


@needs("playwright")
@pytest.mark.parametrize("style", ["links", "matrix", "diff"])
def test_markup_stays_text(nlp, page, style):
    page.set_content(render(align(nlp, [HOSTILE[:32], "<b>", HOSTILE[32:]], DOG[1]), style))
    assert (
        page.evaluate("window.hacked") is None and page.locator("script, img, .view b").count() == 0
    )
    assert "<script>window.hacked" in page.text_content(".view")
