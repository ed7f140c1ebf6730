// The form above the drawing: the policy, folding and the limits.

/** @import {Plan} from "./api.js" */
import { byId, field } from "./dom.js";

const DAY = 86400;
const form = /** @type {HTMLFormElement} */ (byId("settings"));
const passes = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name=through]")]);

/** @param {number} unix */
const day = (unix) => (unix > 0 && unix < 253402300800 ? new Date(unix * 1000).toISOString().slice(0, 10) : "");

/** @param {Plan} plan */
export function showSettings({ limits, unfolded }) {
  const values = { policy: limits.policy, hops: limits.hops, size: limits.max_outputs, min: limits.min_sat, since: day(limits.since), until: day(limits.until) };
  for (const [name, value] of Object.entries(values)) field(form, name).value = String(value);
  field(form, "folded").checked = !unfolded;
  for (const box of passes) box.checked = limits.through.includes(box.value);
}

/**
 * @param {Plan} plan
 * @returns {Plan} the plan with the form's settings
 */
function applied(plan) {
  const { limits } = plan;
  /** @type {(name: "since" | "until", offset: number) => number} A day that was left alone keeps its time. */
  const time = (name, offset) => (field(form, name).value === day(limits[name]) ? limits[name] : field(form, name).valueAsNumber / 1000 + offset || 0);
  const number = (/** @type {string} */ name) => field(form, name).valueAsNumber;
  const unfolded = !field(form, "folded").checked;
  const others = limits.through.filter((stop) => !passes.some((box) => box.value === stop));
  return {
    ...plan,
    unfolded,
    steps: plan.steps.filter((step) => step.action !== "unfold" || unfolded === plan.unfolded),
    limits: {
      ...limits,
      policy: field(form, "policy").value,
      hops: number("hops"),
      max_outputs: number("size"),
      min_sat: number("min"),
      since: time("since", 0),
      until: time("until", DAY - 1),
      through: [...passes.filter((box) => box.checked).map((box) => box.value), ...others],
    },
  };
}

/** @param {boolean} open */
export function showLimits(open) {
  byId("limits").hidden = !open;
  byId("show-limits").ariaExpanded = String(open);
}

/** @param {(change: (plan: Plan) => Plan) => void} onChange */
export function watchSettings(onChange) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    onChange(applied);
  });
  form.addEventListener("invalid", () => showLimits(true), true);
  for (const name of ["policy", "folded"]) field(form, name).addEventListener("change", () => form.requestSubmit());
  byId("show-limits").addEventListener("click", () => showLimits(Boolean(byId("limits").hidden)));
}
