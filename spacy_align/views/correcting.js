// Linking and unlinking words. The state of a pair is its sure links once it is checked, or null.
const correctable = figures.filter((figure) => "links" in figure.dataset);
const [editing, undo, exportChecked, exportAll, said] = ["editing", "undo", "export", "export-all", "said"].map((id) => document.getElementById(id));
const [states, keys] = [new Map(), new Map()];
const [done, undone] = [[], []]; // of [figure, the state to go back to]
let chosen = null;

const byPlace = (a, b) => parseInt(a) - parseInt(b) || a.split("-")[1] - b.split("-")[1];
const predicted = (figure) => [...linksOf(figure)].filter(([, link]) => link.isSure).map(([name]) => name);
const sureLinks = (figure) => states.get(figure) ?? predicted(figure);

function show(figure, state) {
  if (state) states.set(figure, state); else states.delete(figure);
  const picture = pictureOf(figure);
  const own = (name) => ({ i: parseInt(name), j: +name.split("-")[1], isSure: true });
  const sure = sureLinks(figure).map((name) => [name, picture.model.get(name)?.isSure ? picture.model.get(name) : own(name)]);
  picture.links = new Map([...[...picture.model].filter(([, link]) => !link.isSure), ...sure]);
  drawLinks(figure);
  const isEdited = sureLinks(figure).join() !== predicted(figure).join();
  figure.classList.toggle("checked", !!state);
  Object.assign(figure.querySelector("figcaption input"), { checked: !!state, disabled: isEdited });
  figure.querySelector(".reset").hidden = !isEdited;
}

function showCounts() {
  exportChecked.textContent = `Export ${states.size} checked`;
  exportChecked.disabled = !states.size;
  undo.disabled = !done.length;
}

// By the pair's words, so that the work also outlasts a new page of the same pairs
function load(figure) {
  try {
    const stored = localStorage.getItem(keys.get(figure));
    return stored === null ? null : stored.match(/\d+-\d+/g) ?? [];
  } catch {
    return null;
  }
}

function set(figure, state, steps) {
  steps.push([figure, states.get(figure) ?? null]);
  show(figure, state);
  showCounts();
  try {
    if (state) localStorage.setItem(keys.get(figure), state.join(" ")); else localStorage.removeItem(keys.get(figure));
    said.textContent = "";
  } catch {
    said.textContent = "This browser cannot keep your work. Export it before you leave.";
    onbeforeunload = () => true;
  }
  light(lit[0]);
}

function change(figure, state) {
  undone.length = 0;
  set(figure, state, done);
}

function goBack(from, to) {
  if (!from.length) return;
  const [figure, state] = from.pop();
  set(figure, state, to);
  figure.scrollIntoView({ block: "nearest" });
}

function choose(word) {
  chosen?.classList.remove("chosen");
  chosen = word;
  chosen?.classList.add("chosen");
}

function pick(word, keeps) {
  const figure = word.closest("figure");
  if (word === chosen) return choose(null);
  if (chosen?.closest("figure") !== figure || sideOf(chosen) === sideOf(word)) return choose(word);
  const name = (sideOf(word) ? [chosen, word] : [word, chosen]).map(indexOf).join("-");
  const links = sureLinks(figure);
  change(figure, links.includes(name) ? links.filter((other) => other !== name) : [...links, name].sort(byPlace));
  if (!keeps) choose(null);
}

function unlink(word) {
  const figure = word.closest("figure");
  const left = sureLinks(figure).filter((name) => +name.split("-")[sideOf(word)] !== indexOf(word));
  if (left.length < sureLinks(figure).length) change(figure, left);
}

function download(some) {
  const rows = some.map((figure) => [...JSON.parse(figure.dataset.row), sureLinks(figure).join(" "), states.has(figure)]);
  const lines = [["id", "source", "target", "source_tokens", "target_tokens", "links", "checked"], ...rows].map((cells) => cells.join("\t") + "\n");
  const href = URL.createObjectURL(new Blob(lines, { type: "text/tab-separated-values" }));
  Object.assign(document.createElement("a"), { href, download: "corrected.tsv" }).click();
  said.textContent = "Next: spacy-align adapt corrected.tsv -o mine.model";
}

if (undo) {
  editing.onchange = () => choose(null);
  undo.onclick = () => goBack(done, undone);
  exportChecked.onclick = () => download(correctable.filter((figure) => states.has(figure)));
  exportAll.onclick = () => download(correctable);
  main.addEventListener("click", ({ target, shiftKey }) => {
    const figure = target.closest("figure");
    if (target.closest(".links .w")) return editing.checked && pick(target.closest(".w"), shiftKey);
    choose(null);
    if (target.matches(".reset")) change(figure, null);
    if (target.matches("input")) change(figure, target.checked ? sureLinks(figure) : null);
  });
  document.addEventListener("keydown", (event) => {
    const { key, target, shiftKey } = event;
    const word = editing.checked && isInSight(target) && target.closest(".links .w");
    const figure = current()?.matches("[data-links]") && current();
    if (isTyping(event) || event.altKey) return;
    if (key.toLowerCase() === (event.ctrlKey || event.metaKey ? "z" : "u")) goBack(...(shiftKey ? [undone, done] : [done, undone]));
    else if (event.ctrlKey || event.metaKey) return;
    else if (key === "e") editing.click();
    else if (key === "Escape") choose(null);
    else if (word && (key === "Enter" || key === " ")) pick(word, shiftKey);
    else if (word && (key === "Delete" || key === "Backspace")) unlink(word);
    else if (figure && key === "c") {
      if (!states.has(figure)) change(figure, sureLinks(figure));
      goToPair(1);
    } else return;
    event.preventDefault();
  });
  // Another tab has changed a pair. Undoing that pair here would undo the other tab's work.
  addEventListener("storage", ({ key }) => {
    for (const figure of correctable) if (keys.get(figure) === key) show(figure, load(figure));
    for (const steps of [done, undone]) steps.splice(0, Infinity, ...steps.filter(([figure]) => keys.get(figure) !== key));
    showCounts();
  });
  const copies = new Map();
  for (const figure of correctable) {
    copies.set(figure.dataset.key, (copies.get(figure.dataset.key) ?? 0) + 1);
    keys.set(figure, `spacy-align 1 ${figure.dataset.key} ${copies.get(figure.dataset.key)}`);
    const state = load(figure);
    if (state) show(figure, state);
  }
  showCounts();
}
