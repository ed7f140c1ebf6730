// Amounts, times and names, spelled as the server's pages spell them.

/** @param {number} n */
export const count = (n) => n.toLocaleString("en-US");

/** @param {number} sat */
export function btc(sat) {
  const fraction = String(sat % 1e8).padStart(8, "0").replace(/0+$/, "");
  return `${count(Math.floor(sat / 1e8))}${fraction && "."}${fraction} BTC`;
}

/** @param {number} unix */
export const when = (unix) => new Date(unix * 1000).toISOString().slice(0, 16).replace("T", " ") + " UTC";

/** @param {string} id */
export const short = (id) => (id.length > 19 ? `${id.slice(0, 8)}…${id.slice(-8)}` : id);

/** @param {string} text a user's, without the characters that could reorder a line */
export const plain = (text) => text.replace(/\p{Bidi_Control}/gu, "\uFFFD");

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
