// The drawing itself, which Cytoscape paints where the server has placed it.

/** @import {Drawing, DrawnEdge} from "./api.js" */
/** @import {Position} from "cytoscape" */
import cytoscape from "../vendor/cytoscape.js";
import { byId } from "./dom.js";
import { style } from "./style.js";
import { btc } from "./words.js";

/** Funds flow down the page, so a column of the server's is a level here. */
const DOWN = 84;
const ACROSS = 176;
/** An edge runs straight for this far from the middle of each of its nodes, where the amounts stand, and slants only between. */
const STRAIGHT = 60;
const TALLEST_SLANT = 220;
const MARGIN = 24;
const LETTERS = 22;
/** Below this zoom the nodes cannot be read. */
const LEGIBLE = 0.55;
const NEAR = 0.8;
/** A drawing of more nodes is painted boldly, to be seen from afar. */
const MANY = 500;

const container = byId("view");
const cy = cytoscape({ container, style: style(), minZoom: 0.01, maxZoom: 2.5, textureOnViewport: true, boxSelectionEnabled: false, autounselectify: true });
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => cy.style(style()));
// Cytoscape remembers where it lies on the page, and would take clicks for that place after what is above it has grown.
const shifted = new ResizeObserver(() => cy.resize());
for (const above of ["canvas", "settings", "notices"]) shifted.observe(byId(above));

/** @param {string} text */
const fitted = (text) => ([...text].length > LETTERS ? [...text].slice(0, LETTERS - 1).join("") + "…" : text);

/**
 * Places the nodes. The further that edges reach sideways between two levels, the more room they get.
 * @param {Drawing} drawing
 * @returns {(id: string) => Position}
 */
function placed({ nodes, edges }) {
  const byNode = new Map(nodes.map((n) => [n.id, n]));
  /** @type {number[]} */
  const reach = Array(nodes.reduce((last, n) => Math.max(last, n.column), 0)).fill(0);
  for (const e of edges) {
    const [from, to] = [byNode.get(e.from), byNode.get(e.to)];
    if (from && to && from.column < to.column) reach[from.column] = Math.max(reach[from.column] ?? 0, Math.abs(from.row - to.row) * ACROSS);
  }
  let y = 0;
  const levels = [0, ...reach.map((sideways) => (y += sideways ? 2 * STRAIGHT + Math.min(8 + sideways / 10, TALLEST_SLANT) : DOWN))];
  return (id) => ({ x: (byNode.get(id)?.row ?? 0) * ACROSS, y: levels[byNode.get(id)?.column ?? 0] ?? 0 });
}

/**
 * An edge's two bends as Cytoscape takes them: how far along the line between its nodes, and how far off it.
 * @param {Position} from
 * @param {Position} to
 */
function bends(from, to) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const along = (STRAIGHT * (to.y - from.y)) / length ** 2;
  const off = (STRAIGHT * (to.x - from.x)) / length;
  return { along: [along, 1 - along], off: [off, -off] };
}

/**
 * Replaces the drawing, and shows all of it if it can then be read. Else the anchor, a node, stays where it was.
 * @param {Drawing} drawing
 * @param {string} anchor
 */
export function paint(drawing, anchor) {
  const was = cy.getElementById(anchor).nonempty() ? { ...cy.getElementById(anchor).renderedPosition() } : undefined;
  const level = cy.zoom();
  const outputs = new Set(drawing.nodes.filter((n) => n.kind === "output" || n.kind === "fan").map((n) => n.id));
  // An amount stands beside its output. Where strands overlap, the first one's does.
  const place = (/** @type {DrawnEdge} */ e) => (outputs.has(e.to) ? `above ${e.to}` : `below ${e.from}`);
  const labelled = new Map(drawing.edges.toReversed().map((e) => [place(e), e]));
  const bold = drawing.nodes.length > MANY;
  const at = placed(drawing);
  const most = drawing.edges.reduce((most, e) => Math.max(most, e.taint_sat), 1);
  cy.batch(() => {
    cy.elements().remove();
    cy.add(drawing.nodes.map((n) => ({
      data: { id: n.id, text: `${fitted(n.name)}\n${n.detail}` },
      position: at(n.id),
      classes: [n.kind, n.tone, n.labels.length ? "named" : "", bold ? "bold" : ""].filter(Boolean),
    })));
    // Long edges are painted first, so that they pass beneath the amounts of the levels between.
    const fall = (/** @type {DrawnEdge} */ e) => at(e.to).y - at(e.from).y;
    cy.add(drawing.edges.toSorted((a, b) => fall(b) - fall(a) || b.strand - a.strand).map((e, i) => {
      const text = labelled.get(place(e)) !== e ? "" : e.taint_sat ? btc(e.taint_sat) : "a guess";
      const [above, below] = outputs.has(e.to) ? [text, ""] : ["", text];
      const bent = at(e.from).x !== at(e.to).x;
      const width = (bold ? 3 : 1.5) + 3.5 * Math.sqrt(e.taint_sat / most);
      return {
        data: { id: `edge ${i}`, source: e.from, target: e.to, above, below, width, ...(bent && bends(at(e.from), at(e.to))) },
        classes: [e.guess ? "guess" : drawing.strands[e.strand]?.backward ? "backward" : "", bent ? "bent" : ""].filter(Boolean),
      };
    }));
  });
  fit();
  const now = cy.getElementById(anchor);
  if (cy.zoom() >= LEGIBLE || now.empty()) return;
  if (was) {
    cy.zoom(level).panBy({ x: was.x - now.renderedPosition().x, y: was.y - now.renderedPosition().y });
  } else {
    cy.zoom({ level: NEAR, position: now.position() }).panBy({ x: cy.width() / 2 - now.renderedPosition().x, y: 0 });
    const { y1, y2 } = cy.nodes().renderedBoundingBox({});
    cy.panBy({ x: 0, y: y1 > MARGIN ? MARGIN - y1 : Math.max(0, Math.min(MARGIN - y1, cy.height() - MARGIN - y2)) });
  }
}

function fit() {
  cy.fit(undefined, MARGIN);
  if (cy.zoom() > 1) cy.zoom(1).center();
}

/** @param {number} factor */
const zoom = (factor) => cy.zoom({ level: cy.zoom() * factor, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });

/**
 * Marks the selected node, and brings it into sight.
 * @param {string} id
 */
export function highlight(id) {
  cy.nodes(".chosen").removeClass("chosen");
  const node = cy.getElementById(id).addClass("chosen");
  if (node.empty()) return;
  const { x, y } = node.renderedPosition();
  if (x < 0 || y < 0 || x > cy.width() || y > cy.height()) cy.center(node);
}

/**
 * Moves to a node, if it is too far away to read.
 * @param {string} id
 */
export function approach(id) {
  const node = cy.getElementById(id);
  if (cy.zoom() < LEGIBLE && node.nonempty()) cy.zoom(NEAR).center(node);
}

/** @param {Iterable<string>} ids the nodes that have notes */
export function markNoted(ids) {
  const noted = new Set(ids);
  cy.nodes(".noted").filter((n) => !noted.has(n.id())).removeClass("noted");
  for (const id of noted) cy.getElementById(id).addClass("noted");
}

/**
 * The nearest node that an arrow key leads to: up or down an edge, or sideways.
 * @param {string} key
 */
function neighbour(key) {
  const from = cy.nodes(".chosen").first();
  if (from.empty()) return cy.nodes().first().id();
  const { x, y } = from.position();
  const beside = (/** @type {number} */ sign) => cy.nodes().filter((n) => n.position("y") === y && sign * (n.position("x") - x) > 0);
  const choices = { ArrowUp: from.incomers("node"), ArrowDown: from.outgoers("node"), ArrowLeft: beside(-1), ArrowRight: beside(1) }[key];
  return choices?.nodes().min((n) => Math.abs(n.position("x") - x)).ele?.id();
}

/** @param {(id: string) => void} onSelect */
export function watchView(onSelect) {
  cy.on("tap", "node", (event) => onSelect(event.target.id()));
  byId("fit").addEventListener("click", fit);
  byId("zoom-in").addEventListener("click", () => zoom(1.4));
  byId("zoom-out").addEventListener("click", () => zoom(1 / 1.4));
  container.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key.startsWith("Arrow")) {
      event.preventDefault();
      const id = neighbour(event.key);
      if (id) onSelect(id);
    }
    if (event.key === "+" || event.key === "=") zoom(1.4);
    if (event.key === "-") zoom(1 / 1.4);
    if (event.key === "Enter") byId("selected").focus();
  });
}
