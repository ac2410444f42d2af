"use strict";
// What a query matches, and the marks on it
const SPACED = "[[\\p{L}\\p{M}\\p{N}]--[\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{sc=Thai}]]";

// One pattern for each word or quoted phrase. It also matches where the tokenizer has put spaces.
function patternsOf(query) {
  const isSpaced = (piece) => new RegExp(SPACED, "v").test(piece ?? "");
  return (query.match(/["“„][^"“”]+["“”]?|[^\s"“”„]+/g) ?? []).flatMap((term) => {
    const [, text, open] = term.replace(/["“”„]/g, "").match(/^(.+?)(\*?)$/s) ?? [];
    const pieces = text?.normalize().match(new RegExp(`${SPACED}+|\\S`, "gv"));
    if (!pieces) return [];
    const edge = (piece, look) => (isSpaced(piece) ? `(?${look}${SPACED})` : "");
    const body = pieces.map((piece, at) => {
      const gap = !at ? "" : isSpaced(piece) && isSpaced(pieces[at - 1]) ? "\\s+" : "\\s*";
      // The tokenizer parts "don't" before its n.
      if (/^.+n$/i.test(piece) && /['’]/.test(pieces[at + 1] ?? "")) return `${gap}${piece.slice(0, -1)}\\s*n`;
      return gap + piece.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/['’‘]/g, "['’‘]");
    });
    return new RegExp(edge(pieces[0], "<!") + body.join("") + (open ? "" : edge(pieces.at(-1), "!")), "giv");
  });
}

const isMatch = (text, patterns) => patterns.every((pattern) => text.search(pattern) >= 0);

// Calls `found` with each text node that a match lies in, and the range within it
function eachMatch(nodes, gap, patterns, found) {
  const text = nodes.map((node) => node.data).join(gap);
  for (const match of patterns.flatMap((pattern) => [...text.matchAll(pattern)])) {
    let offset = 0;
    for (const node of nodes) {
      const [from, to] = [Math.max(match.index - offset, 0), Math.min(match.index + match[0].length - offset, node.length)];
      if (from < to) found(node, from, to);
      offset += node.length + gap.length;
    }
  }
}

// The ranges of a diff that match, in its old text and in its new
function rangesIn(diff, patterns) {
  const ranges = [];
  for (const other of ["DEL", "INS"]) {
    const nodes = [...diff.childNodes].filter((part) => part.tagName !== other).map((part) => part.firstChild ?? part);
    eachMatch(nodes, "", patterns, (node, startOffset, endOffset) => ranges.push(new StaticRange({ startContainer: node, endContainer: node, startOffset, endOffset })));
  }
  return ranges;
}

function markMatches(figures, query) {
  const patterns = patternsOf(query);
  const apart = patternsOf(query.replace(/["“”„]/g, " ")); // for a phrase that a move has torn
  for (const word of document.querySelectorAll(".match")) word.classList.remove("match");
  const ranges = [];
  for (const figure of patterns.length ? figures : []) {
    for (const side of "st") {
      const words = [...figure.querySelectorAll(`svg [data-id^="${side}"]`)].sort((a, b) => a.dataset.id.slice(1) - b.dataset.id.slice(1));
      const nodes = words.map((word) => (word.querySelector("text") ?? word).firstChild).filter(Boolean);
      eachMatch(nodes, " ", patterns, (node) => node.parentNode.closest("[data-id]").classList.add("match"));
    }
    const diff = figure.querySelector(".diff");
    if (!diff) continue;
    const whole = rangesIn(diff, patterns);
    ranges.push(...(whole.length ? whole : rangesIn(diff, apart)));
  }
  CSS.highlights?.set("match", ranges.reduce((all, range) => all.add(range), new Highlight()));
}
