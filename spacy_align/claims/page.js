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
document.addEventListener("keydown", (event) => {
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  const words = [...document.querySelectorAll(".claim [data-keys]")];
  const start = document.activeElement.closest("article")?.querySelector(".claim [data-keys]");
  let at = words.includes(lit[0]) ? words.indexOf(lit[0]) + step : Math.max(words.indexOf(start), 0);
  while (words[at] && !words[at].offsetParent) at += step;
  if (!words[at]) return;
  words[at].closest("article").focus();
  light(words[at]);
});
