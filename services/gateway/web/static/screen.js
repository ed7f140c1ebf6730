// Refuses a file that is too large before it is sent, and says that a screening is under way.

const form = /** @type {HTMLFormElement} */ (document.querySelector("form.screen"));
const file = /** @type {HTMLInputElement} */ (form.querySelector("[type=file]"));
const waiting = /** @type {HTMLElement} */ (form.querySelector(".loading"));

file.addEventListener("change", () => {
  const limit = Number(file.dataset.maxBytes);
  const tooLarge = (file.files?.[0]?.size ?? 0) > limit;
  file.setCustomValidity(tooLarge ? `That is over the limit of ${limit >> 20} MiB. Split it, or use assay screen --file.` : "");
  file.reportValidity();
});

form.addEventListener("submit", () => (waiting.hidden = false));
addEventListener("pageshow", () => (waiting.hidden = true));
