// The review of two versions: its filters, its folds, and the tours of the changes and the matches
const [meaning, form, unfold, view, search] = ["meaning", "form", "unfold", "view", "search"].map(byId);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const main = document.querySelector("main");
const rows = all(".row");
const links = new Map(all("#outline [data-go]").map((link) => [link.dataset.go, link])); // one for each change
const marks = Map.groupBy(all("[data-change]", main), (mark) => mark.dataset.change);
const opened = new Set(); // the rows that the reader has unfolded

const isShown = (element) => element.getClientRects().length > 0;
const hiddenGroups = () => ["other", ...(meaning.checked ? ["wording"] : []), ...(form.checked ? ["form"] : [])];
const isWanted = (number) => !hiddenGroups().includes(links.get(number).dataset.group);
const marksOf = (number) => marks.get(number)?.filter(isShown) ?? [];

function showClause(number) {
  for (const element of all("nav .present")) element.classList.remove("present");
  const link = links.get(number);
  byId("where").textContent = link?.title ?? "";
  for (const element of link ? [link, link.closest(".clause")] : []) element.classList.add("present");
  const line = link?.closest(".clause").querySelector("summary");
  const list = line?.closest(innerWidth > 900 ? "aside" : "nav");
  const top = line?.getBoundingClientRect().top - list?.getBoundingClientRect().top;
  if (top < 0 || top > list?.clientHeight - 30) list.scrollTop += top - list.clientHeight / 2;
}

function outlineMarks(some) {
  for (const element of all(".current", main)) element.classList.remove("current");
  for (const element of some) element.classList.add("current");
}

const changes = new Tour(byId("place"), (number) => plural(number, "change"), (mark) => {
  outlineMarks(marksOf(mark?.dataset.change));
  showClause(mark?.dataset.change);
});
const matches = matchesTour();
const stopOf = (number) => changes.items.find((stop) => stop.dataset.change === number);

function addFold(run) {
  const isTable = run[0].matches("tbody");
  const button = Object.assign(document.createElement("button"), { className: "fold" });
  const hidden = new Set(run.flatMap((row) => all("[data-change]", row).map((mark) => mark.dataset.change))).size;
  button.textContent = `${plural(run.length, isTable ? "row" : "paragraph")} ${hidden ? `with ${plural(hidden, "hidden change")}` : "unchanged"}`;
  button.onclick = () => { run.forEach((row) => opened.add(row)); update(); };
  const holder = document.createElement(isTable ? "tbody" : "div");
  holder.className = "folded";
  (isTable ? Object.assign(holder.insertRow().insertCell(), { colSpan: run[0].rows[0].cells.length }) : holder).append(button);
  (run[0].closest(".grid[hidden]") ?? run[0]).before(holder);
}

function fold() {
  for (const element of all(".folded")) element.remove();
  const active = rows.map((row) => row.classList.toggle("active", all("[data-change]", row).some((mark) => isWanted(mark.dataset.change))));
  rows.forEach((row, at) => {
    const isNear = (active[at - 1] || active[at + 1]) && row.textContent.length < 600;
    row.hidden = !(unfold.checked || active[at] || isNear || opened.has(row) || row.matches(".found"));
  });
  for (const grid of all(".grid")) { // a table that shows a row shows its header
    grid.hidden = grid.querySelector("thead").hidden = all(".row", grid).every((row) => row.hidden);
  }
  let run = [];
  for (const row of [...rows, null]) {
    const holder = (one) => (one.closest(".grid[hidden]") ?? one).parentElement;
    if (run.length && !(row?.hidden && holder(row) === holder(run[0]))) {
      if (run.length > 1 || run[0].matches("thead")) addFold(run); else run[0].hidden = false;
      run = [];
    }
    if (row?.hidden) run.push(row);
  }
}

function count() {
  for (const list of all("nav details:has(> ol)")) {
    const wanted = all("[data-go]", list).filter((link) => isWanted(link.dataset.go));
    list.hidden = !wanted.length;
    for (const figure of all("summary b", list)) {
      const number = wanted.filter((link) => !figure.className || link.dataset.verdict === figure.className).length;
      figure.textContent = number ? number + (figure.matches(".unsure") ? "?" : "") : "";
    }
  }
  const names = { wording: ["rewording"], form: ["change of form", "changes of form"], other: ["other change"] };
  const hidden = hiddenGroups().map((group) => [all(`#outline [data-group="${group}"]`).length, ...names[group]]).filter(([number]) => number);
  const { only } = byId("filter").dataset;
  byId("filter").textContent = [
    only && `Filter: only ${only}. Other changes in meaning are grey.`,
    hidden.length && `Hidden, and not counted: ${hidden.map((one) => plural(...one)).join(", ")}.`,
  ].filter(Boolean).join(" ");
}

// Side by side, a match in words that both versions have counts once, as it does inline.
function find(row, patterns) {
  const sides = view.value === "inline" && row.matches(".changed") ? ".both" : ".before, .after";
  const isRemoved = (range) => all("del", range.startContainer.parentElement.closest("p")).some((mark) => range.intersectsNode(mark));
  return all(`${sides}, .cell, .notes li`, row).flatMap((cell) => rangesIn(cell, patterns).filter((range) => !cell.matches(".before") || isRemoved(range)));
}

let found = new Map(); // the matches in each row
function update() {
  document.body.dataset.view = view.value;
  document.body.dataset.hidden = hiddenGroups().join(" ");
  const [row, earlier] = [...found].find(([, ranges]) => ranges.includes(matches.current)) ?? [];
  const patterns = phraseOf(search.value);
  found = new Map(rows.map((one) => [one, patterns.length ? find(one, patterns) : []]));
  for (const [one, ranges] of found) one.classList.toggle("found", ranges.length > 0);
  fold();
  count();
  for (const spread of all(".spread")) spread.hidden = !all("li", spread).some((note) => isWanted(note.dataset.change));
  // A move is visited at its new place.
  const stops = [...links.keys()].filter(isWanted).sort((a, b) => a - b).map(marksOf).map((some) => some.find((mark) => !mark.matches(".gone")) ?? some[0]);
  const number = changes.current?.dataset.change;
  changes.set(stops.filter(Boolean), stops.find((stop) => stop && stop.dataset.change === number) ?? null);
  matches.set([...found.values()].flat(), found.get(row)?.[earlier.indexOf(matches.current)] ?? found.get(row)?.at(-1) ?? null);
  byId("next").disabled = byId("previous").disabled = !changes.items.length;
}

for (const control of [meaning, form, unfold, view]) {
  control.addEventListener("change", () => {
    if (view.value === "pages" && control === form && !form.checked) view.value = "sides"; // form has no pictures
    else if (view.value === "pages" && control === view) [search.value, form.checked] = ["", true];
    update();
    const item = matches.current ?? changes.current;
    if (item) scrollToItem(item);
  });
}
search.addEventListener("input", () => {
  if (view.value === "pages") view.value = "sides";
  update();
  matches.show(matches.items[0]);
});
document.addEventListener("click", (event) => {
  const element = event.target.closest("[data-go], .clause:not([open]) > summary, [data-change]");
  if (!element || (!getSelection().isCollapsed && !element.href)) return;
  if (element.href) event.preventDefault();
  const { go, change } = element.dataset;
  const stop = stopOf(go ?? change ?? all("[data-go]", element.parentElement).map((link) => link.dataset.go).find(isWanted));
  if (change === undefined) return changes.show(stop);
  changes.set(changes.items, stop ?? null);
  // A click on a move leads to its other end, and one on a page's list to its box.
  const others = element.href ? marksOf(change).filter((mark) => mark.classList[0] !== element.classList[0]) : [];
  if (others.length) { outlineMarks(others); scrollToItem(others[0]); } else if (element.matches(".spread li")) changes.show(stop);
});
let waiting;
addEventListener("scroll", () => {
  clearTimeout(waiting);
  waiting = setTimeout(() => {
    if (!(changes.current && isInSight(changes.current))) showClause(changes.items.find(isInSight)?.dataset.change);
  }, 80);
});
new ResizeObserver(() => document.body.style.setProperty("--bar", `${byId("controls").offsetHeight}px`)).observe(byId("controls"));
bindKeys((step) => changes.step(step), (step) => matches.step(step));
if (innerWidth < 700 && view.value === "sides") view.value = "inline";
update();
// After Back, the browser restores the controls only now.
addEventListener("pageshow", () => setTimeout(update));
