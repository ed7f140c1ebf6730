// The side panel: the selected node's facts, and the steps that can be taken from it.

/** @import {Drawing, DrawnNode, Label, Mark, Offer, Step} from "./api.js" */
import { button, byId, make, notice } from "./dom.js";
import { btc, count, plain, short, when } from "./words.js";

/**
 * @typedef {object} Scene
 * @property {Drawing} drawing
 * @property {(step: Step, select?: string) => void} take
 * @property {(node: string) => void} unpick
 */

/** @type {Record<string, string>} Why a strand ends, where the node's own words do not say enough. */
const ENDINGS = {
  service: "The trace ends here: a service holds its customers' funds together.",
  "unnamed-service": "The trace ends here: the owner is as large or as busy as a service.",
  coinjoin: "The trace ends at a CoinJoin, which hides which input paid which output.",
  mixer: "The trace ends at a mixer.",
  "size-limit": "A limit on outputs cut the trace short here. Follow it to go on.",
  "amount-limit": "It is below the least amount, under Limits.",
  "time-limit": "Its next transaction is outside the drawing's days. Change them under Limits.",
  "before-graph": "It was made before the scanned blocks.",
  "unknown-inputs": "This policy needs every input's value, and the graph lacks one. Try haircut.",
};

/** @type {(path: string, text: string) => HTMLElement} */
const link = (path, text) => make("a", { href: path, className: "id" }, text);
/** @type {(name: string, value: Node | string, className?: string) => HTMLElement} */
const fact = (name, value, className = "") => make("div", { className }, make("dt", {}, name), make("dd", {}, value));

/**
 * @param {DrawnNode} n
 * @param {Drawing} drawing
 */
function facts(n, { strands }) {
  const all = n.marks.map((m) => {
    const strand = strands[m.strand];
    const name = `${strand?.picked_at ? "Guessed" : "Traced"} ${strand?.backward ? "to" : "from"} ${strand?.start.slice(0, 8)}…`;
    return fact(name, btc(m.taint_sat));
  });
  if (n.value_sat !== null) all.push(fact("Value", btc(n.value_sat)));
  if (n.outputs) all.push(fact("Inputs and outputs", `${count(n.inputs)} and ${count(n.outputs)}`));
  if (n.height !== null) all.push(fact("Block", link(`/block/${n.height}`, count(n.height))));
  if (n.time !== null) all.push(fact("Time", when(n.time)));
  if (n.address) {
    const address = encodeURIComponent(n.address);
    all.push(fact("Address", make("span", {}, make("a", { href: "/address/" + address }, make("code", {}, n.address)), " · ", make("a", { href: "/entity/" + address }, "its entity")), "whole"));
  }
  const [txid, vout] = n.id.split(":");
  if (n.height !== null && n.kind !== "peel-chain") {
    all.push(fact(vout ? "Output" : "Transaction", make("a", { href: `/tx/${txid}${vout ? "#out-" + vout : ""}` }, make("code", {}, n.id)), "whole"));
  }
  return make("dl", { className: "facts" }, ...all);
}

/** @param {Label} l */
const label = (l) => make("li", {}, make("bdi", { className: `tag ${l.illicit ? "illicit" : "service"}` }, plain(l.label)), " ",
  make("span", { className: "muted" }, `${(l.category ?? "no category").replaceAll("_", " ")}, on the list `, make("bdi", {}, plain(l.source)), l.via ? ", through its entity" : ""));

/**
 * @param {DrawnNode} n
 * @param {Scene} scene
 */
function actions(n, { drawing, take, unpick }) {
  /** @type {(text: string, action: string, className?: string) => HTMLElement} */
  const step = (text, action, className) => button(text, () => take({ action, node: n.id }), className);
  if (n.kind === "fan" || n.kind === "peel-chain") return [step("Unfold", "unfold", "primary")];
  if (n.kind === "mixer" || n.kind === "coinjoin" || (n.kind === "output" && n.height === null)) return [];
  /**
   * A strand that ends for good offers no step its way, and one that has gone on offers no single hop.
   * @type {(way: string, once: string, always: string) => HTMLElement[]}
   */
  const follow = (way, once, always) => {
    const reasons = n.marks.filter((m) => drawing.strands[m.strand]?.backward === (way === "backward")).map((m) => m.reason);
    const waits = !reasons.length || reasons.includes("not-followed") || reasons.includes("size-limit") || n.kind === "transaction";
    return [...(waits ? [step(once, way)] : []), ...(waits || reasons.includes(null) ? [step(always, way + "-all")] : [])];
  };
  const all = [...follow("forward", "Forward one hop", "Forward to the ends"), ...follow("backward", "Back one hop", "Back to the origins")];
  if (drawing.strands.some((s) => s.picked_at && s.start === n.id)) all.push(button("Drop this pick", () => unpick(n.id)));
  else if (n.kind === "output" && n.id !== drawing.strands[0]?.start) all.push(step("Remove", "remove"));
  return all;
}

/**
 * @param {DrawnNode} mixer
 * @param {Offer} offer
 * @param {Scene} scene
 */
function candidates(mixer, offer, { drawing, take, unpick }) {
  const what = drawing.strands[offer.strand]?.backward ? "deposits" : "payouts";
  const rows = offer.candidates.map((c) => {
    const id = `${c.txid}:${c.vout}`;
    const picked = drawing.strands.some((s) => s.picked_at && s.start === id);
    const pick = picked ? button("Drop", () => unpick(id), "quiet") : button("Pick", () => take({ action: "pick", node: id, mixer: mixer.id }, id), "quiet");
    Object.assign(pick, { value: id, ariaLabel: `${pick.textContent} ${c.address ?? id}` });
    const gap = (100 * Math.abs(offer.value_sat - c.value_sat)) / Math.max(offer.value_sat, c.value_sat);
    return make("li", { className: "candidate" }, make("span", {}, link(`/tx/${c.txid}#out-${c.vout}`, short(c.address ?? id)), make("br", {}), `${btc(c.value_sat)}, a fee of ${gap.toFixed(1)}%`), pick);
  });
  const some = offer.fitting > rows.length ? ` These are the closest ${rows.length} of ${count(offer.fitting)}.` : "";
  return [
    make("h3", {}, `Candidate ${what} for ${btc(offer.value_sat)}`),
    rows.length ? make("p", { className: "muted" }, `They fit in time and amount. A pick is drawn as your guess, not as proven.${some}`)
      : make("p", { className: "empty" }, `None of the mixer's ${what} fits in time and amount. The funds may have been split.`),
    make("ul", {}, ...rows),
  ];
}

/**
 * @param {DrawnNode | undefined} n
 * @param {Scene} scene
 * @param {HTMLElement[]} more goes at the end
 */
export function showNode(n, scene, more) {
  const panel = byId("selected");
  const focused = panel.contains(document.activeElement);
  if (n) {
    const endings = new Set(n.marks.map((/** @type {Mark} */ m) => ENDINGS[m.reason ?? ""] ?? "").filter(Boolean));
    const labels = n.labels.filter((l, i) => n.labels.findIndex((o) => o.label === l.label && o.source === l.source && o.category === l.category) === i);
    const guessed = n.marks.every((m) => scene.drawing.strands[m.strand]?.picked_at);
    panel.replaceChildren(
      make("h2", {}, make("bdi", {}, n.name), " ", guessed ? make("span", { className: "tag mixer" }, "follows from a guess") : ""),
      make("div", { className: "actions" }, ...actions(n, scene)),
      ...[...endings].map((text) => notice("", text)),
      ...n.offers.flatMap((offer) => candidates(n, offer, scene)),
      ...(labels.length ? [make("ul", { ariaLabel: "Labels" }, ...labels.map(label))] : []),
      facts(n, scene.drawing),
      ...more,
    );
  } else {
    panel.replaceChildren(make("p", { className: "empty" }, "Select a node, in the drawing or in the list, to see its facts and follow it."));
  }
  if (focused) panel.focus({ preventScroll: true });
}
