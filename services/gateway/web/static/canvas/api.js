// The API's messages, as far as the canvas reads them, and the call that gets them.

/**
 * @typedef {{action: string, node: string, mixer?: string}} Step
 * @typedef {{policy: string, hops: number, max_outputs: number, min_sat: number, since: number, until: number,
 *   through: string[], settings: Record<string, string>}} Limits
 * @typedef {{start: string, backward: boolean, limits: Limits, steps: Step[], unfolded: boolean}} Plan
 * @typedef {{label: string, source: string, category: ?string, illicit: boolean, origin: ?string, via: ?string}} Label
 * @typedef {{txid: string, vout: number, address: ?string, value_sat: number}} Candidate
 * @typedef {{strand: number, output: string, value_sat: number, candidates: Candidate[], fitting: number}} Offer
 * @typedef {{strand: number, taint_sat: number, reason: ?string}} Mark
 * @typedef {{id: string, kind: string, name: string, detail: string, tone: string, column: number, row: number,
 *   address: ?string, value_sat: ?number, height: ?number, time: ?number, labels: Label[], marks: Mark[],
 *   inputs: number, outputs: number, offers: Offer[]}} DrawnNode
 * @typedef {{from: string, to: string, strand: number, taint_sat: number, guess: boolean}} DrawnEdge
 * @typedef {{start: string, backward: boolean, picked_at: ?string}} Strand
 * @typedef {{nodes: DrawnNode[], edges: DrawnEdge[], strands: Strand[], cautions: string[], basis: {height: number}}} Drawing
 * @typedef {{id: string, version: number, title: string, notes: string, node_notes: {node: string, text: string}[],
 *   trace: Plan, drawing: Drawing, saved: number, saved_by: string, changes: string[]}} Case
 */

/**
 * Calls a route under /api/v1/, with POST if there is a body. What it throws says what to do.
 * @template T
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<T>}
 */
export async function call(path, body) {
  const answer = await fetch("/api/v1/" + path, body && { method: "POST", body: JSON.stringify(body) }).catch(() => {
    throw new Error("The server did not answer. Check that it is running, and try again.");
  });
  if (answer.status === 401) throw new Error("Your session has ended. Sign in again in a new tab, and then repeat this.");
  const message = await answer.json().catch(() => undefined);
  if (answer.ok && message) return message;
  const text = String(message?.message ?? `the server answered with status ${answer.status}`);
  throw new Error(text.charAt(0).toUpperCase() + text.slice(1) + ".");
}
