"""Two versions of a text: layout, sentences, and `diff` in the terminal and as a page."""

import json
import subprocess
import sys
import textwrap

import pytest
from conftest import pipeline
from hypothesis import given
from hypothesis import strategies as st
from samples import STORY

from spacy_align import align, align_pairs, compare, render
from spacy_align.meaning.changes import parts_of
from spacy_align.text.layout import block_spans
from spacy_align.tools.diff import text_changes
from spacy_align.tools.diff.page import review_page
from spacy_align.views.marking import Marking

SENTENCES = [source for source, _ in STORY]
UNRELATED = "Quantum computers need extremely cold helium."
OLD = "\n\n".join(["Lease", "The tenant shall pay for big repairs.", *SENTENCES])
NEW = "\n\n".join(
    [
        "Lease",
        "The tenant may pay for large repairs.",
        *SENTENCES[1:15],
        SENTENCES[0],
        *SENTENCES[15:],
    ]
)


@pytest.fixture
def diff(run, tmp_path):
    def command(old, new, *flags, **options):
        (tmp_path / "old.txt").write_text(old, encoding="utf-8")
        (tmp_path / "new.txt").write_text(new, encoding="utf-8")
        return run("diff", "old.txt", "new.txt", *flags, **options)

    return command


def changes(old, new, model=None):
    found = compare(pipeline(model), old, new)._versions.every_change()
    return [(one.op, old[slice(*one.old)], new[slice(*one.new)]) for one in found]


@pytest.mark.parametrize(
    "blocks",
    [
        ["This is the GNU General Public\nLicense, which was wrapped by\nhand. It goes on."],
        ["Fees", "The fee is due on the first day of each month, and is\npaid to the agent."],
        ["# Title", "Some text that\nwraps.", "- one item that is\n  wrapped", "- another"],
        ["You must:", "(a) sign the form; and", "(b) pay the fee."],
        ["\\section{Method}", "We count the words of\nthe text.", "\\item First"],
        ["One sentence a line.", "Then the next one follows."],
        ["job 1 ok", "job 2 failed", "job 3 ok"],
        ["It is covered by the terms in section\n2. The rest of it is not covered\nby them."],
    ],
)
def test_line_breaks_that_are_boundaries(blocks):
    text = "\n".join(blocks)
    assert [text[a:b] for a, b in block_spans(text)] == blocks


def test_short_texts_have_sentence_pairs(modern):
    old = f"Harbour news\n\n{SENTENCES[0]} {SENTENCES[1]} {SENTENCES[2]}"
    new = f"Harbour news\n\n{STORY[2][1]} {UNRELATED} {STORY[0][1]}"
    assert [(a.text, b.text) for a, b in align(modern, old, new).sentences] == [
        ("Harbour news", "Harbour news"),
        STORY[0],
        STORY[2],
    ]


def test_a_title_ends_no_sentence(nlp):
    assert len(align(nlp, "Capt. Moss and Sgt. Bell landed.", "Bell landed.").sentences) == 1


def test_a_number_sign_ends_no_sentence(nlp):
    result = align(nlp, "The team is ranked first here.", "The team is No . 1 here .")
    assert len(result.sentences) == 1


def test_wrapping_ends_no_sentence(nlp):
    text = " ".join(SENTENCES[:3])
    result = align(nlp, textwrap.fill(text, 31), text)
    assert [b.text for _, b in result.sentences] == SENTENCES[:3] and not result.revisions


@pytest.mark.parametrize("count", [3, 20])
def test_an_unrelated_sentence_is_deleted_and_inserted_whole(nlp, count):
    old, new = SENTENCES[:count], [SENTENCES[0], f"The {UNRELATED.lower()}", *SENTENCES[2:count]]
    expected = [("delete", old[1], ""), ("insert", "", new[1])]
    result = align(nlp, " ".join(old), " ".join(new))
    assert [(e.op, e.source.text, e.target.text) for e in result.revisions] == expected
    assert changes(" ".join(old), " ".join(new)) == expected


@pytest.mark.parametrize("count", [8, 60])
def test_one_line_of_a_repetitive_text(nlp, count):
    lines = [f"DEBUG pump {n * n % 3} is {'on' if n % 4 else 'off'}" for n in range(count)]
    old, new = "\n".join(lines), "\n".join(lines[:5] + lines[6:])
    assert [(e.op, e.source.text) for e in align(nlp, old, new).revisions] == [("delete", lines[5])]
    assert changes(old, new) == [("delete", lines[5], "")]


def test_a_rewrapped_copy_shows_its_one_word_and_parses_one_sentence(monkeypatch):
    text, aligned = " ".join(SENTENCES), []

    def noting(nlp, pairs):
        aligned.extend(old for old, _ in pairs)
        return align_pairs(nlp, pairs)

    monkeypatch.setattr(text_changes, "align_pairs", noting)
    new = textwrap.fill(text.replace("swans", "ducks"), 43, subsequent_indent="  ")
    assert changes(textwrap.fill(text, 70), new) == [("substitute", "swans", "ducks")]
    assert aligned == [next(sentence for sentence in SENTENCES if "swans" in sentence)]


def test_a_few_words_in_common_are_no_move():
    old = "Note that a library can be covered by the ordinary public licence rather than this one."
    new = (
        "These drawbacks explain why we choose the ordinary public licence for many programs today."
    )
    found = changes(" ".join([old, *SENTENCES]), " ".join([*SENTENCES, new]))
    assert found == [("delete", old, ""), ("insert", "", new)]


WORDS = st.sampled_from(["The", "dog", "cats", "ran", "not", "5", "well-", "é", "🇩🇪", "(a)", "."])
TEXTS = st.lists(
    st.tuples(WORDS | st.sampled_from(SENTENCES[:5]), st.sampled_from([" ", " ", "\n", "\n\n", ""]))
).map(lambda parts: "".join(word + space for word, space in parts[:14]))


@given(TEXTS, TEXTS)
def test_the_parts_account_for_both_texts(old, new):
    def letters(text):
        return "".join(text.split())

    def without_labels(document):
        """A block's number or bullet is compared apart."""
        characters = list(document.text)
        for block in document.blocks:
            characters[block.start : block.body] = " " * (block.body - block.start)
        return "".join(characters)

    comparison = compare(pipeline("lite"), old, new)
    found = comparison._versions
    old, new = map(without_labels, comparison._documents)
    for whole in (found, *(change for change in found.changes if change.op == "move")):
        for part in parts_of(whole):
            rest = [list(text[slice(*span)]) for text, span in zip((old, new), part, strict=False)]
            for side, own in enumerate((part.removed, part.added)):
                for start, end in ((one.old, one.new)[side] for one in own):
                    rest[side][start - part[side][0] : end - part[side][0]] = " " * (end - start)
            assert letters("".join(rest[0])) == letters("".join(rest[1]))
    shown = (run.text for run in Marking(found).whole() if run.start is not None)
    assert letters("".join(shown)) == letters(found.texts[1])
    assert "</html>" in review_page(comparison, [], ["a", "b"])


def test_the_format_full_is_the_whole_text(run, tmp_path):
    (tmp_path / "old.txt").write_bytes(b"Title\r\n\r\nThey bought a big house.\r\n")
    (tmp_path / "new.txt").write_text("Title\n\nThey bought a large house.", encoding="utf-16")
    text, last = run("diff", "old.txt", "new.txt", "-f", "full").rsplit("\n\n", 1)
    assert text == "Title\n\nThey bought a [-big-]{+large+} house."
    assert last.startswith("similarity 0.") and last.endswith(", a paraphrase\n")


def test_the_format_full_has_the_verdict(diff):
    *_, verdict, _, last = diff(
        "Pay within 14 days.", "Pay within 30 days.", "-f", "full"
    ).splitlines()
    assert "In meaning: 1" in verdict and last.endswith("not a paraphrase")


def test_a_deleted_word_keeps_its_spaces(nlp, diff):
    old, new = "Use version 2 of the form, please.", "Use version of the form."
    assert diff(old, new, "-f", "full").startswith("Use version [-2-] of the form[-, please-].\n")
    assert "version <del" in render(align(nlp, old, new), "diff")


def test_changes_with_context(diff):
    assert diff(OLD, NEW, "--context", 0, "--only", "modality").splitlines() == [
        "@@ old line 3, new line 3",
        " 3  The tenant [-shall-]{+may+} pay for large repairs.",
        "    ^ modality: shall → may",
        "",
        "3 changes. In meaning: 1 (modality 1). Unsure: 1 (order 1). Others: 1 (wording",
        "1). Shown: 1.",
    ]
    text = diff(OLD, NEW, "-U", 1)
    assert "moved to line 33" in text and "moved from line 5" in text
    assert SENTENCES[1] in text and SENTENCES[2] not in text
    assert diff(OLD, OLD, "-f", "text") == "No changes.\n"


def test_json_and_exit_codes(diff, run, tmp_path):
    diff(OLD, NEW, "-o", "out.json")
    found = json.loads((tmp_path / "out.json").read_text())
    assert found["counts"] == {"modality": 1, "order": 1, "wording": 1}
    assert found["changes"][0]["new"] == {"text": "may", "at": 3, "start": 18, "end": 21}
    assert diff(OLD, NEW, "--exit-code", fails=True) == "1"
    diff(OLD, NEW, "--exit-code", "--only", "value,name")
    assert run("diff", "old.txt", "none", "--exit-code", fails=True).startswith("2Error: none")
    assert "'size'. Use meaning" in diff(OLD, NEW, "--only", "size", fails=True)
    assert "limit is 5" in diff(OLD, NEW, "--max-tokens", 5, fails=True)


def test_control_characters_stay_text(diff):
    assert "\x1b" not in diff("Say hello.", "Say \x1b[2J hello.", "-U", 1, "-m", "lite")


def test_as_git_difftool(tmp_path):
    def git(*arguments):
        return subprocess.run(["git", *arguments], cwd=tmp_path, capture_output=True, text=True)

    git("init")
    (tmp_path / "a b.md").write_text("Pay 5 euros.")
    git("add", ".")
    (tmp_path / "a b.md").write_text("Pay 6 euros.")
    tool = f'"{sys.executable}" -m spacy_align diff -m lite -U 1 "$LOCAL" "$REMOTE"'
    git("config", "difftool.spacy-align.cmd", tool)
    git("config", "diff.tool", "spacy-align")
    assert "^ value: 5" in git("difftool", "-y").stdout


def test_the_page(diff, page, tmp_path):
    hostile = '\n\n<img src=x onerror="window.hacked=1"> starts smartly'
    diff(OLD + hostile, NEW + hostile, "-o", "diff.html")
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto((tmp_path / "diff.html").as_uri())

    def current():
        return "".join(page.locator(".current").all_text_contents())

    assert page.text_content("#place") == "3 changes"
    assert page.locator(".fold").first.text_content() == "12 paragraphs unchanged"
    for key, words in (("n", "shallmay"), ("n", "biglarge"), ("p", "shallmay")):
        page.keyboard.press(key)
        assert current() == words
    page.check("#meaning")
    page.click("#next")
    assert SENTENCES[0] in current() and page.text_content("#place") == "2 of 2"
    for start, end in (("gone", "move"), ("move", "gone")):
        page.locator(f"main a.{start}:visible").click()
        assert page.locator(f"a.{end}.current").count() == page.locator(".current").count() == 1
    page.click("nav .modality summary")
    page.click("nav .modality a")
    assert current() == "shallmay"
    for query, found in (("art", 0), ('"two swans"', 1), ("tenant may pay", 1), ("<img", 1)):
        page.fill("#search", query)
        assert page.text_content("#found") == (f"1 of {found}" if found else "0 matches")
        assert page.evaluate("CSS.highlights.get('match').size") == found
    page.select_option("#view", "inline")
    assert (
        page.locator(".both:visible").first.inner_text()
        == "The tenant shallmay pay for large repairs."
    )
    page.set_viewport_size({"width": 400, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    assert not errors and page.evaluate("window.hacked") is None
    diff(OLD, OLD, "-o", "diff.html")
    page.reload()
    assert page.text_content("#summary") == "No changes." and page.is_disabled("#next")
