// The view `links` once a window is too narrow for it, or its links change. It follows links.py.
const [TOP, BOTTOM, BOX, HEIGHT, MARGIN, GAP] = [12, 98, 22, 134, 46, 3];
const pictures = new Map(); // of each figure that has been drawn

const sideOf = (word) => "st".indexOf(word.dataset.id[0]);
const indexOf = (word) => +word.dataset.id.slice(1);
const widthOf = (word) => +word.querySelector("rect").getAttribute("width");
const leftOf = (word) => word.transform.baseVal[0].matrix.e;
const textOf = (word) => word.querySelector("text").textContent;

function svgElement(name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const key in attributes) element.setAttribute(key, attributes[key]);
  element.textContent = text;
  return element;
}

// The model's, by "i-j"
function linksOf(figure) {
  const found = [...figure.dataset.links.matchAll(/(\d+)([-p])(\d+):(\S+)/g)];
  return new Map(found.map(([, i, kind, j, prob]) => [`${i}-${j}`, { i: +i, j: +j, prob: +prob, isSure: kind === "-" }]));
}

function pictureOf(figure) {
  if (!pictures.has(figure)) {
    const rows = [...figure.querySelectorAll("svg.links")].map((svg) => {
      const sides = [..."st"].map((side) => [...svg.querySelectorAll(`[data-id^="${side}"]`)]);
      return { width: +svg.getAttribute("width"), sides, lefts: sides.map((words) => words.map(leftOf)) };
    });
    const words = new Map(rows.flatMap((row) => row.sides.flat()).map((word) => [word.dataset.id, word]));
    const room = rows.reduce((most, row) => Math.max(most, row.width), 0);
    const model = linksOf(figure);
    pictures.set(figure, { rows, words, model, links: model, room, widest: room, isMirrored: !!figure.querySelector(".rtl") });
  }
  return pictures.get(figure);
}

// Each narrower row ends where the fewest links are cut.
function narrowed({ sides }, room, { model, isMirrored }) {
  const starts = (words) => words.reduce((all, word) => [...all, all.at(-1) + widthOf(word) + GAP], [MARGIN]);
  const own = sides.map((words) => new Map(words.map((word, at) => [indexOf(word), at])));
  let links = [...model.values()].filter(({ i, j, isSure }) => isSure && own[0].has(i) && own[1].has(j)).map(({ i, j }) => [own[0].get(i), own[1].get(j)]);
  const rows = [];
  while (sides.some((words) => words.length)) {
    const [n, m] = sides.map((words) => Math.min(Math.max(starts(words).filter((x) => x <= room).length - 1, 1), words.length));
    let [best, cut] = [Infinity, [n, m]];
    for (let a = 0; a <= n; a++) {
      for (let b = 0; b <= m; b++) {
        const isFull = (a >= 0.6 * n && n < sides[0].length) || (b >= 0.6 * m && m < sides[1].length);
        const cost = links.filter(([i, j]) => i < a !== j < b).length - 0.4 * (a + b);
        if (isFull && cost < best) [best, cut] = [cost, [a, b]];
      }
    }
    const taken = sides.map((words, side) => words.slice(0, cut[side]));
    const lefts = taken.map((words) => starts(words).slice(0, -1).map((x, at) => (isMirrored ? room - x - widthOf(words[at]) : x)));
    rows.push({ width: room, sides: taken, lefts });
    sides = sides.map((words, side) => words.slice(cut[side]));
    links = links.map(([i, j]) => [i - cut[0], j - cut[1]]).filter(([i, j]) => i >= 0 && j >= 0);
  }
  return rows;
}

function fit(figure, available) {
  const picture = pictureOf(figure);
  const room = Math.min(Math.floor(available), picture.widest);
  if (room === picture.room || room < 2 * MARGIN) return;
  picture.room = room;
  const [old, focused] = [figure.querySelectorAll("svg.links"), document.activeElement];
  for (const { width, sides, lefts } of picture.rows.flatMap((row) => (row.width > room ? narrowed(row, room, picture) : row))) {
    const [top, bottom] = [sides[0].length ? 0 : BOTTOM - TOP, sides[1].length ? HEIGHT : 2 * TOP + BOX];
    const svg = svgElement("svg", { class: old[0].getAttribute("class"), width, height: bottom - top, viewBox: `0 ${top} ${width} ${bottom - top}` });
    [TOP, BOTTOM].forEach((y, side) => {
      if (sides[side].length) svg.append(svgElement("text", { class: "side", x: width * picture.isMirrored, y: y + 15 }, side ? "target" : "source"));
      sides[side].forEach((word, at) => svg.appendChild(word).setAttribute("transform", `translate(${lefts[side][at]} ${y})`));
    });
    old[0].before(svg);
  }
  for (const svg of old) svg.remove();
  if (figure.contains(focused)) focused.focus({ preventScroll: true });
  drawLinks(figure);
}

// A link without a probability is the reader's own.
function drawLinks(figure) {
  const { words, links } = pictureOf(figure);
  for (const element of figure.querySelectorAll(".links :is(path, .note, title)")) element.remove();
  const [partners, notes] = [new Map([...words.values()].map((word) => [word, []])), new Map()];
  let count = 0;
  for (const link of [...links.values()].sort((a, b) => a.i - b.i || a.j - b.j)) {
    const ends = [words.get(`s${link.i}`), words.get(`t${link.j}`)];
    if (!ends.every(Boolean)) continue;
    ends.forEach((word, side) => partners.get(word).push([ends[1 - side], link]));
    if (ends[0].parentNode === ends[1].parentNode) {
      const [start, end] = ends.map((word) => leftOf(word) + widthOf(word) / 2);
      const [strength, middle] = [(link.prob ?? 1) ** 2, (TOP + BOX + BOTTOM) / 2];
      ends[0].parentNode.prepend(svgElement("path", {
        class: link.isSure ? (link.prob === undefined ? "sure own" : "sure") : "possible", "data-link": `s${link.i} t${link.j}`,
        "stroke-width": 0.8 + 1.7 * strength, opacity: 0.3 + 0.6 * strength,
        d: `M${start} ${TOP + BOX}C${start} ${middle} ${end} ${middle} ${end} ${BOTTOM}`,
      }));
    } else if (link.isSure) {
      const number = notes.get(ends[0]) ?? notes.get(ends[1]) ?? ++count;
      for (const word of ends) notes.set(word, number);
    }
  }
  for (const [word, own] of partners) {
    const said = own.map(([other, { prob, isSure }]) => `${textOf(other)} ${prob?.toFixed(2) ?? "(yours)"}${isSure ? "" : " (possible)"}`);
    word.setAttribute("aria-label", `${textOf(word)}: ${said.join(", ") || "unaligned"}`);
    word.dataset.to = own.map(([other]) => other.dataset.id).join(" ");
    word.classList.toggle("lone", !own.some(([, link]) => link.isSure));
    if (notes.has(word)) word.append(svgElement("text", { class: "note", x: widthOf(word) / 2, y: sideOf(word) ? BOX + 10 : -3 }, notes.get(word)));
  }
}
