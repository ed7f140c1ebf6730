// The canvas. The URL's query says what is drawn and its fragment what is selected.
// A case's URL without a query shows the drawing as it was saved.

/** @import {Case, Drawing, Plan, Step} from "./api.js" */
import { call } from "./api.js";
import { nodeNotes, noteField, openCase, showSaved, watchCase } from "./case.js";
import { button, byId, make, notice } from "./dom.js";
import { listNodes, markListed, watchList } from "./list.js";
import { showNode } from "./panel.js";
import { readPlan, stepText, writePlan } from "./plan.js";
import { showLimits, showSettings, watchSettings } from "./settings.js";
import { approach, highlight, markNoted, paint, watchView } from "./view.js";
import { count, messageOf, plain } from "./words.js";

const caseId = byId("canvas").dataset.case;
const undo = /** @type {HTMLButtonElement} */ (byId("undo"));

/** @type {Case | undefined} */
let saved;
let plan = readPlan(new URLSearchParams());
/** @type {Drawing | undefined} */
let drawing;
/** The query of the drawing that is shown or on its way. Only the latest turn's answer counts. */
let query = "";
let turn = 0;

const selected = () => new URLSearchParams(location.hash.slice(1)).get("node") ?? drawing?.strands[0]?.start ?? "";
const fragment = (/** @type {string} */ node) => "#" + new URLSearchParams({ node }).toString().replaceAll("%3A", ":");
const asSaved = () => saved && !new URLSearchParams(location.search).get("start");

/**
 * @param {Plan} next
 * @param {string} node is selected in it
 */
function go(next, node = selected()) {
  history.pushState(null, "", "?" + writePlan(next) + fragment(node));
  void draw();
}

/**
 * @param {Step} step
 * @param {string} [node]
 */
function take(step, node) {
  go({ ...plan, steps: [...plan.steps, step] }, node);
}

/** @param {string} node */
function unpick(node) {
  go({ ...plan, steps: plan.steps.filter((s) => s.node !== node) }, plan.steps.find((s) => s.node === node && s.mixer)?.mixer);
}

/** @param {string} id */
function select(id) {
  history.replaceState(null, "", fragment(id));
  showSelected();
}

function showSelected() {
  if (!drawing) return;
  const node = drawing.nodes.find((n) => n.id === selected());
  highlight(selected());
  markListed(selected());
  showNode(node, { drawing, take, unpick }, node && node.kind !== "fan" && node.kind !== "peel-chain" ? noteField(node.id) : []);
}

/** @param {Drawing} shown */
function notices(shown) {
  const all = shown.cautions.length ? [notice("", shown.cautions.join(" "))] : [];
  if (asSaved() && saved?.changes.length) {
    all.unshift(notice("", `${plain(saved.changes.join(" "))} This is the drawing as it was saved. `, button("Draw it on today's graph", () => go(plan), "quiet")));
  }
  if (plan.steps.some((s) => s.action === "remove")) {
    all.at(-1)?.append(" ", button("Bring back what was removed", () => go({ ...plan, steps: plan.steps.filter((s) => s.action !== "remove") }), "quiet"));
  }
  if (!shown.nodes.length) all.push(notice("", "There is nothing to follow: the start holds no value, or none within the days under Limits."));
  return all;
}

/** @param {unknown} error */
function fail(error) {
  byId("status").textContent = drawing ? "The drawing is that of the step before." : "";
  byId("notices").replaceChildren(notice("bad", plain(messageOf(error)), " ", button("Try again", () => void draw(), "quiet"), " ", make("a", { href: "/trace" }, "Start a new trace")));
  if (drawing) return;
  byId("selected").replaceChildren(make("p", { className: "empty" }, "Nothing is drawn."));
  showLimits(true);
}

async function draw() {
  const mine = ++turn;
  query = location.search;
  byId("view").ariaBusy = "true";
  byId("status").textContent = "Drawing…";
  try {
    if (caseId && !saved) openCase((saved = /** @type {Case} */ (await call("cases/" + caseId))));
    const stored = asSaved() ? saved : undefined;
    plan = readPlan(new URLSearchParams(stored ? writePlan(stored.trace) : query));
    showSettings(plan);
    undo.disabled = !plan.steps.length;
    undo.title = plan.steps.slice(-1).map(stepText).join("").replaceAll("*", " ");
    /** @type {Drawing} */
    const shown = stored?.drawing ?? (await call("drawings", { ...plan, keep: [...nodeNotes.keys()] }));
    if (mine !== turn) return;
    drawing = shown;
    byId("notices").replaceChildren(...notices(shown));
    paint(shown, selected());
    markNoted(nodeNotes.keys());
    listNodes(shown);
    showSelected();
    showSaved();
    byId("status").textContent = `${count(shown.nodes.length)} ${shown.nodes.length === 1 ? "node" : "nodes"}, up to block ${count(shown.basis.height)}`;
  } catch (error) {
    if (mine !== turn) return;
    fail(error);
  }
  byId("view").ariaBusy = "false";
}

/** @param {string} id */
function choose(id) {
  select(id);
  approach(id);
  byId("selected").focus();
}

watchView(select);
watchList(choose);
watchSettings((change) => go(change(plan)));
watchCase({
  select: choose,
  noted: () => markNoted(nodeNotes.keys()),
  redrawn: () => !asSaved(),
  saved: (c) => {
    saved = { ...c, changes: asSaved() ? (saved?.changes ?? []) : [] };
    byId("heading").textContent = plain(c.title);
    history.pushState(null, "", location.pathname + location.hash);
    void draw();
  },
}, () => plan);
undo.addEventListener("click", () => {
  const last = plan.steps.at(-1);
  go({ ...plan, steps: plan.steps.slice(0, -1) }, last?.mixer ?? last?.node);
});
addEventListener("popstate", () => (location.search === query ? showSelected() : void draw()));
void draw();
