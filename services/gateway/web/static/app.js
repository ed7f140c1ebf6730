// What every page does: fill in its panels, copy, confirm, and jump to the search box.

const LIVE_MS = 1000;

/** @type {WeakMap<HTMLElement, string>} What each panel last showed. */
const shown = new WeakMap();

/**
 * Fetches a panel, whose markup the server has escaped.
 * @param {HTMLElement} panel
 */
async function load(panel) {
  let failed = true;
  try {
    const answer = await fetch(panel.dataset.panel ?? "", { headers: { "Assay-Panel": "1" } });
    const text = await answer.text();
    if (answer.headers.get("Content-Type")?.startsWith("text/html")) {
      show(panel, text);
      failed = !answer.ok;
    } else {
      say(panel, "notice bad", text);
    }
  } catch {
    say(panel, "notice bad", "The server did not answer. Check that it is running.");
  }
  panel.ariaBusy = "false";
  if (failed) {
    shown.delete(panel);
    const again = Object.assign(document.createElement("button"), { type: "button", textContent: "Try again" });
    again.dataset.load = panel.dataset.panel;
    panel.append(again);
  } else if (panel.querySelector("[data-live]")) {
    reloadSoon(panel);
  }
}

/** @param {HTMLElement} panel */
function reloadSoon(panel) {
  setTimeout(() => {
    if (document.hidden) reloadSoon(panel);
    else if (panel.isConnected) void load(panel);
  }, LIVE_MS);
}

/**
 * Replaces a panel's content if it has changed, and keeps the keyboard's place in it.
 * @param {HTMLElement} panel
 * @param {string} html
 */
function show(panel, html) {
  if (shown.get(panel) === html) return;
  shown.set(panel, html);
  const focused = panel.contains(document.activeElement) ? document.activeElement?.outerHTML : undefined;
  panel.innerHTML = html;
  if (focused) {
    const controls = /** @type {NodeListOf<HTMLElement>} */ (panel.querySelectorAll("a, button, summary"));
    panel.tabIndex = -1;
    ([...controls].find((control) => control.outerHTML === focused) ?? panel).focus({ preventScroll: true });
  }
  loadAll(panel);
}

/**
 * @param {HTMLElement} panel
 * @param {string} className
 * @param {string} textContent
 */
function say(panel, className, textContent) {
  shown.delete(panel);
  panel.replaceChildren(Object.assign(document.createElement("p"), { className, textContent, role: "status" }));
}

/** @param {ParentNode} within */
function loadAll(within) {
  for (const panel of within.querySelectorAll("[data-panel]")) {
    if (panel instanceof HTMLElement && panel.dataset.panel) void load(panel); // one with no URL waits for a button
  }
}

// A button with data-load puts that URL in its panel's place, and one with data-copy copies.
document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  const panel = target.closest("[data-panel]");
  if (target.dataset.load && panel instanceof HTMLElement) {
    panel.dataset.panel = target.dataset.load;
    panel.ariaBusy = "true";
    panel.tabIndex = -1;
    panel.focus({ preventScroll: true });
    say(panel, "loading", target.dataset.wait ?? "Loading…");
    void load(panel);
  }
  if (target.dataset.copy) {
    navigator.clipboard.writeText(target.dataset.copy).then(
      () => (target.textContent = "Copied"),
      () => (target.textContent = "Select it to copy"),
    );
  }
});

// A form with data-confirm asks that question first.
document.addEventListener("submit", (event) => {
  const question = event.target instanceof HTMLFormElement && event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.matches("input, textarea, select");
  if (event.key === "/" && !typing && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    document.getElementById("search")?.focus();
  }
});

loadAll(document);
