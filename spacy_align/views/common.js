"use strict";
// What all pages share: the search, its marks, and the keys that move between items
const byId = (id) => document.getElementById(id);
const plural = (number, one, more = `${one}s`) => `${number} ${number === 1 ? one : more}`;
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

// The ranges that match in some text nodes, which are read as one text with a gap between them
function rangesOf(nodes, gap, patterns) {
  const text = nodes.map((node) => node.data).join(gap);
  const at = (offset, isEnd) => {
    const node = nodes.find((node) => offset < node.length + isEnd || ((offset -= node.length + gap.length), false));
    return [node, Math.max(offset, 0)];
  };
  return patterns.flatMap((pattern) => [...text.matchAll(pattern)]).map((match) => {
    const range = new Range();
    range.setStart(...at(match.index, 0));
    range.setEnd(...at(match.index + match[0].length, 1));
    return range;
  });
}

// The same for an element, in order. One with removed and added text is read in both its versions.
function rangesIn(element, patterns) {
  const [walker, nodes] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), []];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  const ranges = (element.querySelector("del, ins") ? ["del", "ins"] : ["del"])
    .flatMap((other) => rangesOf(nodes.filter((node) => node.parentElement.localName !== other), "", patterns));
  const order = (a, b) => a.compareBoundaryPoints(Range.START_TO_START, b);
  return ranges.sort(order).filter((range, at) => !at || order(ranges[at - 1], range));
}

const highlight = (name, ranges) => CSS.highlights?.set(name, ranges.reduce((all, range) => all.add(range), new Highlight()));
const headerEnd = () => Math.max(...[...document.querySelectorAll("header, #controls")].map((bar) => bar.getBoundingClientRect().bottom), 0);

function isInSight(item) {
  const box = item.getBoundingClientRect();
  return box.bottom > headerEnd() && box.top < innerHeight;
}

// The item after or before the current one if that is in sight, and else the first one in sight
function following(items, current, step) {
  if (items.includes(current) && isInSight(current)) return items[items.indexOf(current) + step];
  const end = headerEnd() + 20;
  const first = items.findIndex((item) => item.getBoundingClientRect().bottom > end);
  const isAhead = first >= 0 && !isInSight(items[first]);
  return first < 0 ? items.at(-1) : items[step < 0 && isAhead ? Math.max(first - 1, 0) : first];
}

function scrollToItem(item) {
  const element = item.startContainer?.parentElement ?? item;
  element.scrollIntoView({ block: "center", inline: "nearest" }); // also within a box that scrolls
  const top = item.getClientRects()[0]?.top;
  if (top !== undefined) scrollBy(0, top - headerEnd() - (innerHeight - headerEnd()) / 3);
}

// A list of elements or ranges that a reader steps through, with its count in a status line
class Tour {
  items = [];
  current = null;

  constructor(status, describe, onShow) { Object.assign(this, { status, describe, onShow }); }

  set(items, current = this.current) {
    this.items = items;
    this.current = items.includes(current) ? current : null;
    this.status.textContent = this.current ? `${items.indexOf(current) + 1} of ${items.length}` : this.describe(items.length);
    this.onShow(this.current);
  }

  show(item) {
    this.set(this.items, item);
    if (this.current) scrollToItem(item);
  }

  step(step) { this.show(following(this.items, this.current, step) ?? this.items.at(step > 0 ? 0 : -1)); }
}

// The search box as a browser's own: it finds one phrase, whose last word may go on.
const phraseOf = (query) => patternsOf(`"${query.replace(/["“”„*]/g, "").trim()}*"`).slice(0, query.replace(/["“”„*\s]/g, "").length);

function matchesTour() {
  const tour = new Tour(byId("found"), (number) => (byId("search").value.trim() ? plural(number, "match", "matches") : ""), (range) => {
    highlight("match", tour.items);
    highlight("hit", range ? [range] : []);
  });
  return tour;
}

const isTyping = (event) => event.target.matches("input[type=search]") || (event.target.matches("select") && !/^\S$/.test(event.key));

// `move` goes to the next or the previous item, and `moveInSearch` to such a match.
function bindKeys(move, moveInSearch) {
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.id === "search" && key === "Enter") moveInSearch(event.shiftKey ? -1 : 1);
    else if (target.id === "search" && key === "Escape") target.blur();
    else if (isTyping(event)) return;
    else if (key === "/") byId("search").select();
    else if (["n", "j", "p", "k"].includes(key)) move("nj".includes(key) ? 1 : -1);
    else return;
    event.preventDefault();
    event.stopImmediatePropagation();
  });
  byId("next")?.addEventListener("click", () => move(1));
  byId("previous")?.addEventListener("click", () => move(-1));
}
