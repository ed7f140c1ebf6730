// The case's words: its title and notes, and saving them.

/** @import {Case, Plan} from "./api.js" */
import { call } from "./api.js";
import { button, byId, field, make, notice } from "./dom.js";
import { messageOf, plain, short, when } from "./words.js";

const form = /** @type {HTMLFormElement} */ (byId("case"));
const title = field(form, "title");
const notes = field(form, "notes");

/** @type {Map<string, string>} The notes on nodes, by id. They outlast their nodes. */
export const nodeNotes = new Map();
/** @type {Case | undefined} */
let saved;
/** The words as they were last saved. */
let clean = "";

/** @typedef {{select: (id: string) => void, noted: () => void, redrawn: () => boolean, saved: (c: Case) => void}} Canvas */
/** @type {Canvas} */
let canvas;

const words = () => ({ title: title.value, notes: notes.value, node_notes: [...nodeNotes].map(([node, text]) => ({ node, text })) });
const edited = () => JSON.stringify(words()) !== clean;

/** Says whether all is saved, and lists the notes on nodes. */
export function showSaved() {
  const unsaved = edited() || (saved && canvas.redrawn());
  byId("saved").textContent = unsaved ? "There are unsaved changes." : saved ? `Saved at ${when(saved.saved)} by ${plain(saved.saved_by)}.` : "";
  byId("notes").replaceChildren(...[...nodeNotes].map(([id, text]) => make("li", { className: "note" },
    button(short(id), () => canvas.select(id), "quiet"), " ", make("bdi", {}, plain(text)), " ",
    title.readOnly ? "" : button("Delete note", () => {
      setNote(id, "");
      canvas.select(id);
    }, "quiet"))));
}

/**
 * @param {string} id
 * @param {string} text
 */
function setNote(id, text) {
  if (text.trim()) nodeNotes.set(id, text);
  else nodeNotes.delete(id);
  canvas.noted();
  showSaved();
}

/**
 * The field for a node's note. Whoever cannot save gets one only to read.
 * @param {string} id
 */
export function noteField(id) {
  const area = make("textarea", { rows: 2, value: nodeNotes.get(id) ?? "", readOnly: title.readOnly });
  area.addEventListener("input", () => setNote(id, area.value));
  return title.readOnly && !area.value ? [] : [make("label", {}, "Note on this node", area)];
}

/** @param {Case} c */
export function openCase(c) {
  saved = c;
  title.value = c.title;
  notes.value = c.notes;
  for (const note of c.node_notes) nodeNotes.set(note.node, note.text);
  clean = JSON.stringify(words());
}

/**
 * @param {boolean} asNew
 * @param {Plan} plan
 */
async function save(asNew, plan) {
  const sent = words();
  const trace = (asNew || canvas.redrawn()) && { ...plan, keep: [...nodeNotes.keys()] };
  /** @type {Case} */
  const c = await call("cases", { ...sent, ...(!asNew && { id: saved?.id, version: saved?.version }), trace: trace || undefined });
  clean = JSON.stringify(sent);
  if (asNew) {
    location.assign(`/cases/${c.id}${location.hash}`);
  } else {
    saved = c;
    canvas.saved(c);
  }
}

/**
 * @param {Canvas} owner
 * @param {() => Plan} plan gives what is drawn
 */
export function watchCase(owner, plan) {
  canvas = owner;
  clean = JSON.stringify(words());
  form.addEventListener("input", showSaved);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (title.readOnly || form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    byId("saved").textContent = "Saving…";
    byId("save-problem").replaceChildren();
    try {
      await save(!saved || event.submitter?.getAttribute("name") === "copy", plan());
    } catch (error) {
      byId("save-problem").append(notice("bad", `${messageOf(error)} Your notes are still here.`));
    }
    form.ariaBusy = "false";
    showSaved();
  });
  // The drawing is in the URL, so only words can be lost.
  addEventListener("beforeunload", (event) => {
    if (edited()) event.preventDefault();
  });
}
