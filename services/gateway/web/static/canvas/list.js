// The list of nodes beside the drawing, to find one by its text or by keyboard.

/** @import {Drawing, DrawnNode} from "./api.js" */
import { byId, make } from "./dom.js";
import { btc, count } from "./words.js";

const MOST_LISTED = 200;
const list = byId("nodes");
const filter = /** @type {HTMLInputElement} */ (byId("filter"));

/** @type {DrawnNode[]} */
let nodes = [];
let current = "";

/** @param {DrawnNode} n */
const taint = (n) => Math.max(0, ...n.marks.map((m) => m.taint_sat));

/** @param {DrawnNode} n Its amount is not said twice. */
const detail = (n) => n.detail.replace(new RegExp(`(^|, )${btc(taint(n))}$`), "");

/** @param {Drawing} drawing */
export function listNodes(drawing) {
  const starts = new Set(drawing.strands.map((s) => s.start));
  const guessed = (/** @type {DrawnNode} */ n) => n.marks.some((m) => drawing.strands[m.strand]?.picked_at);
  const rank = (/** @type {DrawnNode} */ n) => (starts.has(n.id) ? 4 : n.kind === "mixer" ? 3 : n.labels.length ? 1 + Number(guessed(n)) : 0);
  nodes = drawing.nodes.toSorted((a, b) => rank(b) - rank(a) || taint(b) - taint(a));
  fill();
}

function fill() {
  const text = filter.value.trim().toLowerCase();
  const found = nodes.filter((n) => [n.id, n.name, n.detail, n.address, ...n.labels.flatMap((l) => [l.label, l.category])].join(" ").toLowerCase().includes(text));
  list.replaceChildren(...found.slice(0, MOST_LISTED).map((n) => make("li", {}, make("button", { type: "button", value: n.id, title: n.id },
    make("span", {}, make("bdi", {}, n.name), " ", make("span", { className: "muted" }, detail(n))), " ", make("span", {}, btc(taint(n)))))));
  byId("listed").textContent = found.length > MOST_LISTED ? `The first ${MOST_LISTED} of ${count(found.length)}. Type to find the others.`
    : found.length || !text ? "" : "No node has that text. It may be folded, or not followed yet.";
  markListed(current);
}

/**
 * Marks the selected node, which is also the list's one stop for the Tab key.
 * @param {string} id
 */
export function markListed(id) {
  current = id;
  const buttons = [...list.querySelectorAll("button")];
  const stop = buttons.find((b) => b.value === id) ?? buttons[0];
  for (const b of buttons) Object.assign(b, { tabIndex: b === stop ? 0 : -1, ariaCurrent: String(b.value === id) });
}

/** @param {(id: string) => void} onChoose */
export function watchList(onChoose) {
  filter.addEventListener("input", fill);
  filter.addEventListener("keydown", (event) => {
    if (event.key === "Enter") list.querySelector("button")?.click();
  });
  list.addEventListener("click", ({ target }) => {
    const chosen = target instanceof Element && target.closest("button");
    if (chosen) onChoose(chosen.value);
  });
  list.addEventListener("keydown", (event) => {
    const item = event.target instanceof Element ? event.target.closest("li") : null;
    const next = { ArrowDown: item?.nextElementSibling, ArrowUp: item?.previousElementSibling, Home: list.firstElementChild, End: list.lastElementChild }[event.key];
    if (!next) return;
    event.preventDefault();
    next.querySelector("button")?.focus();
  });
}
