"use strict";
const figures = [...document.querySelectorAll("figure")];
const texts = figures.map((figure) => figure.dataset.text.toLowerCase());
const [search, order, count, tip] = ["search", "order", "count", "tip"].map((id) => document.getElementById(id));

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  figures.forEach((figure, at) => { figure.hidden = !words.every((word) => texts[at].includes(word)); });
  const shown = figures.filter((figure) => !figure.hidden).length;
  count.textContent = (shown < figures.length ? `${shown} of ` : "") + `${figures.length} pair${figures.length === 1 ? "" : "s"}`;
}

function sort() {
  const key = (figure) => order.value * figure.dataset.similarity;
  const main = document.querySelector("main");
  for (const figure of [...figures].sort((a, b) => key(a) - key(b))) main.append(figure);
}

let lit = [];
function light(event) {
  for (const element of lit) element.classList.remove("lit");
  const word = event.type === "focusout" ? null : event.target.closest(".w");
  lit = [];
  tip.hidden = !word;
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
  const box = word.getBoundingClientRect();
  const below = word.dataset.id?.startsWith("t") || box.top < 90;
  tip.style.left = `${Math.max(4, Math.min(box.left, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${below ? box.bottom + 6 : box.top - tip.offsetHeight - 6}px`;
}

search.addEventListener("input", filter);
order.addEventListener("change", sort);
for (const type of ["mouseover", "focusin", "focusout"]) document.addEventListener(type, light);
filter();
