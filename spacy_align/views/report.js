// The list of pairs: its order, the keys that move through it, and the tooltip
const figures = [...document.querySelectorAll("figure")];
const [search, order, count, tip] = ["search", "order", "count", "tip"].map(byId);
const [header, main] = ["header", "main"].map((name) => document.querySelector(name));
const near = new Set(); // the figures in or close to the window. Only those are drawn and marked.
let lit = [];

const shown = () => [...main.children].filter((figure) => !figure.hidden);

function markMatches(figures, query) {
  const patterns = patternsOf(query);
  const apart = patternsOf(query.replace(/["“”„]/g, " ")); // for a phrase that a move has torn
  for (const word of document.querySelectorAll(".match")) word.classList.remove("match");
  const ranges = [];
  for (const figure of patterns.length ? figures : []) {
    for (const side of "st") {
      const words = [...figure.querySelectorAll(`svg [data-id^="${side}"]`)].sort((a, b) => indexOf(a) - indexOf(b));
      const nodes = words.map((word) => (word.querySelector("text") ?? word).firstChild).filter(Boolean);
      for (const range of rangesOf(nodes, " ", patterns)) {
        const [first, last] = [range.startContainer, range.endContainer].map((node) => nodes.indexOf(node));
        for (const node of nodes.slice(first, last + 1)) node.parentNode.closest("[data-id]").classList.add("match");
      }
    }
    const diff = figure.querySelector(".diff");
    const whole = diff ? rangesIn(diff, patterns) : [];
    ranges.push(...(whole.length || !diff ? whole : rangesIn(diff, apart)));
  }
  highlight("match", ranges);
}

function arrange() {
  const patterns = patternsOf(search.value);
  for (const figure of figures) figure.hidden = !isMatch(figure.dataset.text, patterns);
  const key = ({ dataset }) => (order.value === "doubt" ? -dataset.doubt : order.value * dataset.similarity);
  const sorted = [...figures].sort((a, b) => key(a) - key(b));
  if (sorted.some((figure, at) => figure !== main.children[at])) for (const figure of sorted) main.append(figure);
  const matching = shown().length;
  count.textContent = (matching < figures.length ? `${matching} of ` : "") + plural(figures.length, "pair");
  markMatches(near, search.value);
}

function drawNear() {
  for (const figure of near) if ("links" in figure.dataset && !figure.hidden) fit(figure, main.clientWidth - 32);
  markMatches(near, search.value);
  document.documentElement.style.scrollPaddingTop = `${header.offsetHeight + 4}px`;
}

function light(word) {
  for (const element of lit) element.classList.remove("lit");
  lit = [];
  const box = word?.getBoundingClientRect();
  tip.hidden = !word || box.bottom < headerEnd() || box.top > innerHeight;
  if (!word) return;
  const wanted = word.dataset.to.split(" ").filter(Boolean).map((id) => `[data-id="${id}"]`);
  wanted.push(`[data-link~="${word.dataset.id}"]`);
  lit = [word, ...word.closest("figure").querySelectorAll(wanted.join())];
  for (const element of lit) element.classList.add("lit");
  // The browser's own tooltip is slow, and does not follow the keyboard.
  const title = word.querySelector("title");
  if (!word.hasAttribute("aria-label")) word.setAttribute("aria-label", title ? title.textContent : `${word.title}: ${word.textContent}`);
  title?.remove();
  word.removeAttribute("title");
  tip.textContent = word.getAttribute("aria-label");
  tip.style.left = "0";
  const [above, below] = [box.top - tip.offsetHeight - 6, box.bottom + 6];
  const isBelow = (word.dataset.id?.startsWith("t") || above < headerEnd()) && below + tip.offsetHeight < innerHeight;
  tip.style.left = `${Math.max(4, Math.min(box.left, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${isBelow ? below : Math.min(above, innerHeight - tip.offsetHeight)}px`;
}

// The pair with the focus if that is in sight, and else none
function current() {
  const figure = document.activeElement.closest("figure");
  return figure && isInSight(figure) ? figure : null;
}

function goToPair(step) {
  const figure = following(shown(), current(), step);
  if (!figure) return;
  figure.scrollIntoView({ block: "nearest" });
  markMatches([figure], search.value);
  (figure.querySelector(".w.match") ?? figure.querySelector(".w") ?? figure).focus();
  drawNear();
}

function goToWord(word, key) {
  const all = [...word.closest("figure").querySelectorAll(".w")];
  const isMirrored = !!word.closest('.rtl, [dir="rtl"]');
  if (key === "ArrowLeft" || key === "ArrowRight") {
    const line = word.closest(".links") ? all.filter((other) => sideOf(other) === sideOf(word)) : all;
    return line[line.indexOf(word) + ((key === "ArrowRight") !== isMirrored ? 1 : -1)]?.focus();
  }
  const middle = (other) => { const box = (other.querySelector("rect") ?? other).getBoundingClientRect(); return [box.x + box.width / 2, box.y]; };
  const [x, y] = middle(word);
  const distances = all.map(middle).map(([a, b]) => ((b - y) * (key === "ArrowDown" ? 1 : -1) > 5 ? Math.abs(a - x) + 100 * Math.abs(b - y) : Infinity));
  const least = distances.reduce((a, b) => Math.min(a, b));
  if (least < Infinity) all[distances.indexOf(least)].focus();
}

bindKeys(goToPair, goToPair);
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !event.key.startsWith("Arrow") || !event.target.matches(".w")) return;
  goToWord(event.target, event.key);
  event.preventDefault();
});
for (const control of [search, order]) {
  control.addEventListener("input", () => {
    arrange();
    scrollTo(0, 0);
  });
}
for (const type of ["mousemove", "focusin"]) document.addEventListener(type, (event) => light(event.target.closest?.(".w")));
document.addEventListener("focusout", () => light(null));
document.addEventListener("scroll", () => light(lit[0] === document.activeElement ? lit[0] : null), true);
addEventListener("resize", drawNear);

const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) near[isIntersecting ? "add" : "delete"](target);
  drawNear();
}, { rootMargin: "100% 0px" });
for (const figure of figures) {
  (figure.querySelector(".w") ?? figure).tabIndex = 0; // one Tab stop for each pair
  observer.observe(figure);
}
// After Back or a reload
history.scrollRestoration = "manual";
const [query = "", ordered = "0", place = 0, below = 0] = history.state ?? [];
[search.value, order.value] = [query, ordered];
arrange();
// Figures get their true heights only as they come near, so this takes a few frames.
function restorePlace(frames) {
  scrollBy(0, figures[place]?.getBoundingClientRect().top - below);
  if (frames) requestAnimationFrame(() => restorePlace(frames - 1));
}
if (place || below) restorePlace(4);
let keeping;
function keepPlace() {
  const top = scrollY ? shown().find(isInSight) : null;
  history.replaceState([search.value, order.value, Math.max(figures.indexOf(top), 0), top?.getBoundingClientRect().top ?? 0], "");
}
for (const control of [search, order]) control.addEventListener("input", keepPlace);
addEventListener("scroll", () => { clearTimeout(keeping); keeping = setTimeout(keepPlace, 100); });
addEventListener("beforeunload", keepPlace);
