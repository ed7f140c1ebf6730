// What to draw, to and from the URL's query.

/** @import {Plan, Step} from "./api.js" */

const FIRST_HOPS = 2;
const STEP_OUTPUTS = 300;

/**
 * @param {URLSearchParams} query
 * @returns {Plan}
 */
export function readPlan(query) {
  const number = (/** @type {string} */ name, otherwise = 0) => {
    const text = query.get(name) || String(otherwise);
    if (!/^\d{1,16}$/.test(text)) throw new Error(`In this page's address, “${name}” must be a whole number. Correct it, or start a new trace.`);
    return Number(text);
  };
  const on = (/** @type {string} */ name) => !["", "0", "false"].includes(query.get(name) ?? "");
  return {
    start: (query.get("start") ?? "").trim(),
    backward: on("backward"),
    unfolded: on("unfolded"),
    limits: {
      policy: (query.get("policy") || "haircut").toLowerCase(),
      hops: number("hops", FIRST_HOPS),
      max_outputs: number("size") || STEP_OUTPUTS,
      min_sat: number("min"),
      since: number("since"),
      until: number("until"),
      through: query.getAll("through"),
      settings: Object.fromEntries(query.getAll("set").map((pair) => pair.split("="))),
    },
    steps: query.getAll("step").map((text) => {
      const [action = "", node = "", mixer] = text.split("*");
      return { action, node, mixer };
    }),
  };
}

/** @param {Step} step */
export const stepText = (step) => [step.action, step.node, step.mixer].filter(Boolean).join("*");

/**
 * Equal plans give equal queries, which leave out the defaults.
 * @param {Plan} plan
 */
export function writePlan({ start, backward, unfolded, limits, steps }) {
  const query = new URLSearchParams({ start });
  /** @type {(name: string, value: unknown, usual?: unknown) => void} */
  const add = (name, value, usual) => {
    if (value && value !== usual) query.append(name, String(value));
  };
  add("backward", Number(backward));
  add("unfolded", Number(unfolded));
  add("policy", limits?.policy, "haircut");
  add("hops", String(limits?.hops ?? 0), String(FIRST_HOPS));
  add("size", limits?.max_outputs, STEP_OUTPUTS);
  add("min", limits?.min_sat);
  add("since", limits?.since);
  add("until", limits?.until);
  for (const stop of limits?.through ?? []) add("through", stop);
  for (const pair of Object.entries(limits?.settings ?? {})) add("set", pair.join("="));
  for (const step of steps) add("step", stepText(step));
  return query.toString().replaceAll("%3A", ":");
}
