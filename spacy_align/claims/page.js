"use strict";
let lit = [];
function light(word) {
  for (const element of lit) element.classList.remove("lit");
  const keys = word?.dataset.keys.split(" ").filter(Boolean) ?? [];
  const wanted = keys.map((key) => `[data-keys~="${key}"]`).join();
  lit = word ? [word, ...(wanted ? word.closest("article").querySelectorAll(wanted) : [])] : [];
  for (const element of lit) element.classList.add("lit");
}

document.addEventListener("mouseover", (event) => light(event.target.closest("[data-keys]")));

// The keys keep their own place, which the pointer does not move and which Tab moves on.
let place = null;
document.addEventListener("keydown", (event) => {
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  const words = [...document.querySelectorAll(".claim [data-keys]")];
  const article = document.activeElement.closest("article");
  const from = [place, lit[0]].find((word) => words.includes(word) && (!article || article.contains(word)));
  const first = article && words.findIndex((word) => article.compareDocumentPosition(word) & Node.DOCUMENT_POSITION_FOLLOWING);
  let at = from ? words.indexOf(from) + step : Math.max(first ?? 0, 0);
  while (words[at] && !words[at].checkVisibility()) at += step;
  if (!words[at]) return;
  place = words[at];
  place.closest("article").focus();
  light(place);
});
