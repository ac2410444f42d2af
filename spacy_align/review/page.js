"use strict";
const byId = (id) => document.getElementById(id);
const [meaning, unfold, view, search] = ["meaning", "unfold", "view", "search"].map(byId);
const main = document.querySelector("main");
const rows = [...main.querySelectorAll(".row")];
const opened = new Set();
let stops = []; // the first visible element of each change
let matches = []; // the marks of each match
let current = null;

const isShown = (element) => element.offsetParent !== null;
const wanted = () => (meaning.checked ? ".matters, a[data-change]" : "[data-change]");
const elementsOf = (number) => [...main.querySelectorAll(`[data-change="${number}"]`)].filter(isShown);
const count = (number, name) => `${number} ${name}${number === 1 ? "" : name.endsWith("ch") ? "es" : "s"}`;

function fold() {
  for (const button of main.querySelectorAll(".fold")) button.remove();
  const active = rows.map((row) => row.classList.toggle("active", !!row.querySelector(wanted())));
  const isShort = (row) => row.textContent.length < 600;
  let run = [];
  const close = (before) => {
    if (run.length === 1) run[0].hidden = false;
    if (run.length > 1) {
      const own = run;
      const button = Object.assign(document.createElement("button"), { className: "fold" });
      const others = new Set(own.flatMap((row) => row.dataset.hidden?.split(" ") ?? [])).size;
      const state = own.some((row) => row.matches(".changed")) ? "with the same meaning" : "unchanged";
      button.textContent = `${count(own.length, "paragraph")} ${others ? `with ${count(others, "change")} in meaning of other kinds` : state}`;
      button.onclick = () => { own.forEach((row) => opened.add(row)); fold(); };
      main.insertBefore(button, before);
    }
    run = [];
  };
  rows.forEach((row, at) => {
    const isNear = (active[at - 1] || active[at + 1]) && isShort(row);
    row.hidden = !(unfold.checked || active[at] || isNear || opened.has(row) || row.querySelector("mark"));
    if (row.hidden) run.push(row); else close(row);
  });
  close(null);
  const firsts = new Map();
  for (const element of main.querySelectorAll(wanted())) {
    if (!firsts.has(element.dataset.change) && isShown(element)) firsts.set(element.dataset.change, element);
  }
  stops = [...firsts.values()];
  if (!document.body.classList.contains("inline")) {
    // Both columns of a row are read together, from the top down.
    const tops = new Map(stops.map((stop) => [stop, stop.getClientRects()[0].top]));
    stops.sort((a, b) => tops.get(a) - tops.get(b));
  }
  showPlace();
}

function showPlace() {
  const at = stops.findIndex((stop) => stop.dataset.change === current?.dataset.change);
  byId("place").textContent = at < 0 ? count(stops.length, "change") : `${at + 1} of ${stops.length}`;
  byId("next").disabled = byId("previous").disabled = !stops.length;
}

function show(elements) {
  for (const element of main.querySelectorAll(".current")) element.classList.remove("current");
  for (const element of elements) element.classList.add("current");
  current = elements[0] ?? null;
  if (current) scrollBy(0, current.getClientRects()[0].top - innerHeight / 3);
  showPlace();
}

// From the current one if that is in sight, and else from what the reader has scrolled to
function following(elements, at, step) {
  const top = (element) => element.getClientRects()[0]?.top;
  if (at >= 0 && top(current) >= 0 && top(current) < innerHeight) return (at + step + elements.length) % elements.length;
  const first = elements.findIndex((element) => top(element) >= 0);
  return step > 0 ? Math.max(first, 0) : (Math.max(first, 0) || elements.length) - 1;
}

function go(step) {
  const at = stops.findIndex((stop) => stop.dataset.change === current?.dataset.change);
  const stop = stops[following(stops, at, step)];
  if (stop) show(elementsOf(stop.dataset.change));
}

function markMatches() {
  for (const mark of main.querySelectorAll("mark")) mark.replaceWith(...mark.childNodes);
  matches = [];
  const words = search.value.replace(/^\s*["“]|["”]\s*$/g, "").trim().split(/\s+/).filter(Boolean);
  const phrase = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join("\\s+");
  // A match starts a word, in the scripts that have spaces.
  const start = /^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}]/u.test(phrase) ? "(?<![\\p{L}\\p{N}])" : "";
  const pattern = new RegExp(start + phrase, "giu");
  const cells = ".before, .after"; // both views search the two versions
  for (const cell of words.length ? main.querySelectorAll(cells) : []) {
    if (cell.textContent.search(pattern) < 0) continue;
    cell.normalize();
    const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
    const nodes = [];
    let text = "";
    while (walker.nextNode()) {
      const node = walker.currentNode;
      nodes.push([node, text.length]);
      text += node.data;
    }
    const own = [...text.matchAll(pattern)].reverse().map((match) => {
      const marks = [];
      for (const [node, offset] of nodes) {
        const [from, to] = [Math.max(match.index - offset, 0), Math.min(match.index + match[0].length - offset, node.length)];
        if (from >= to) continue;
        const range = new Range();
        range.setStart(node, from);
        range.setEnd(node, to);
        marks.push(document.createElement("mark"));
        range.surroundContents(marks.at(-1));
      }
      return marks;
    });
    matches.push(...own.reverse());
  }
  // Inline, a row with a match shows its two versions, since a phrase may be in either alone.
  for (const row of rows) row.classList.toggle("found", !!row.querySelector("mark"));
  byId("found").textContent = words.length ? count(matches.length, "match") : "";
}

function nextMatch(step) {
  const shown = matches.filter((marks) => isShown(marks[0]));
  const firsts = shown.map((marks) => marks[0]);
  if (shown.length) show(shown[following(firsts, firsts.indexOf(current), step)]);
}

function update() {
  document.body.classList.toggle("inline", view.value === "inline");
  document.body.classList.toggle("meaning", meaning.checked);
  markMatches();
  fold();
}

for (const control of [meaning, unfold, view]) {
  control.addEventListener("change", () => {
    const number = current?.dataset.change;
    update();
    if (number) show(elementsOf(number));
  });
}
search.addEventListener("input", () => { update(); if (matches.length) show(matches[0]); });
byId("next").onclick = () => go(1);
byId("previous").onclick = () => go(-1);
document.addEventListener("click", (event) => {
  const element = event.target.closest("[data-go], [data-change]");
  if (!element || !getSelection().isCollapsed && !element.href) return;
  event.preventDefault();
  const all = elementsOf(element.dataset.go ?? element.dataset.change);
  if (element.dataset.go && !all.length) { // it is hidden as rewording
    meaning.checked = false;
    update();
    show(elementsOf(element.dataset.go));
  } else if (element.dataset.go) show(all);
  else if (element.href) show(all.filter((other) => other.classList[0] !== element.classList[0]));
});
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === search) {
    if (event.key === "Enter") nextMatch(event.shiftKey ? -1 : 1);
    if (event.key === "Escape") search.blur();
  } else if (event.key === "/") {
    event.preventDefault();
    search.focus();
  } else if (["n", "j", "p", "k"].includes(event.key)) go("nj".includes(event.key) ? 1 : -1);
});
if (innerWidth < 700) view.value = "inline";
update();
// After Back, the browser restores the controls only now.
addEventListener("pageshow", () => setTimeout(update));
