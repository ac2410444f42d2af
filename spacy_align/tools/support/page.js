// The lights on a word and its evidence, and the tours of the claims and of the matches
let lit = [];
function light(word) {
  for (const element of lit) element.classList.remove("lit");
  lit = [];
  if (!word) return;
  const section = word.closest("section");
  const card = section.querySelector(`[data-number="${word.dataset.claim}"]`);
  const wanted = word.dataset.keys.split(" ").filter(Boolean).map((key) => `[data-keys~="${key}"]`);
  lit = [word, ...(card ? [card] : []), ...(wanted.length ? section.querySelectorAll(wanted.join()) : [])];
  for (const element of lit) element.classList.add("lit");
  // Only the list of claims moves, so that the word stays under the pointer.
  if (card && word.closest(".answer")) card.parentElement.scrollTop = card.offsetTop;
}

document.addEventListener("mouseover", (event) => light(event.target.closest("[data-keys]")));

document.addEventListener("keydown", (event) => {
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (!step || event.altKey || event.metaKey || isTyping(event)) return;
  const words = [...document.querySelectorAll(".answer [data-keys]")].filter((word) => word.checkVisibility());
  const card = document.activeElement.closest("article");
  const first = card?.closest("section").querySelector(`.answer [data-claim="${card.dataset.number}"]`);
  const from = words.indexOf(lit[0]);
  const next = from < 0 ? first ?? words[0] : words[from + step];
  next?.scrollIntoView({ block: "nearest" });
  if (next) light(next);
});
document.addEventListener("focusin", () => light(null));

const shown = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
const claims = new Tour(byId("place"), (number) => plural(number, "claim"), (card) => card?.focus({ preventScroll: true }));
const matches = matchesTour();
function find() {
  const patterns = phraseOf(byId("search").value);
  matches.set(patterns.length ? shown(".answer, blockquote").flatMap((element) => rangesIn(element, patterns)) : []);
}
byId("search").addEventListener("input", () => { find(); matches.show(matches.items[0]); });
byId("doubtful").addEventListener("change", () => { claims.set(shown("article"), null); find(); });
claims.set(shown("article"));
bindKeys((step) => claims.step(step), (step) => matches.step(step));
