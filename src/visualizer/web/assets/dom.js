// Text reaches the page only through `make` and `textContent`, so it is never read as markup.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function typed(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} id */
export function byId(id) {
  return typed(id, HTMLElement);
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Sizes and clears a canvas, and returns a context that draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function freshContext(canvas, width, height) {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw on a canvas");
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/** @returns {Inks} */
export function readInks() {
  const names = "paper card line text quiet tile sea wall p1 p1-fresh p2 p2-fresh danger fits".split(" ");
  const probe = document.body.appendChild(make("span", ""));
  const inks = names.map((name) => {
    probe.style.color = `var(--${name})`;
    return [name, getComputedStyle(probe).color];
  });
  probe.remove();
  return Object.fromEntries(inks);
}

/** @param {KeyboardEvent} event */
export function isForAControl(event) {
  const target = event.target instanceof Element ? event.target : document.body;
  const activates = (event.key === "Enter" || event.key === " ") && target.closest("button, a");
  return event.ctrlKey || event.metaKey || event.altKey || Boolean(activates || target.closest("input, select, dialog"));
}
