// Making and finding elements. Text goes in only as text.

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} text
 * @param {() => void} onclick
 * @param {string} [className]
 */
export const button = (text, onclick, className = "") => make("button", { type: "button", className, onclick }, text);

/**
 * @param {string} className
 * @param {...(Node | string)} children
 */
export const notice = (className, ...children) => make("p", { className: "notice " + className, role: className === "bad" ? "alert" : null }, ...children);

/** @param {string} id of an element that the page's template has */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {HTMLElement} form
 * @param {string} name
 */
export const field = (form, name) => /** @type {HTMLInputElement} */ (form.querySelector(`[name="${name}"]`));
