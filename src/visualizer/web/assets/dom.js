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
 * @param {string} className
 * @param {string} label
 * @param {() => void} onclick
 */
export function button(className, label, onclick) {
  return Object.assign(document.createElement("button"), { className, textContent: label, onclick });
}

/** @type {WeakMap<HTMLElement, string>} */
const shown = new WeakMap();

/**
 * Replaces an element's children, but only if `content` has changed. Replacing them resets the element's scroll
 * position and any selection in it.
 * @param {string} id
 * @param {unknown} content all that decides what it holds
 * @param {() => (Node | string)[]} children
 * @returns {boolean} whether it was filled
 */
export function fill(id, content, children) {
  const [element, key] = [byId(id), JSON.stringify(content)];
  if (shown.get(element) === key) return false;
  shown.set(element, key);
  element.replaceChildren(...children());
  return true;
}

/**
 * Sets the options of a list. Keeps the person's choice if it is still one of the options.
 * @param {HTMLSelectElement} list
 * @param {string[][]} options each a value and its label
 */
export function offer(list, options) {
  const chosen = list.length > 1 ? list.value : null;
  const isNew = fill(list.id, options, () => options.map(([value, label]) => new Option(label, value)));
  if (isNew && chosen !== null && options.some(([value]) => value === chosen)) list.value = chosen;
}

/** @param {number} ms */
export function duration(ms) {
  return ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(1)} ms`;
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
  // The canvas size is rounded to whole pixels, so its scale differs slightly from the screen's.
  context.scale(canvas.width / (width || 1), canvas.height / (height || 1));
  return context;
}

/** @returns {Inks} */
export function readInks() {
  const ofSeats = [1, 2, 3, 4, 5, 6, 7, 8].flatMap((seat) => [`p${seat}`, `p${seat}-fresh`]);
  const names = [..."paper card line text quiet tile sea wall danger fits marked".split(" "), ...ofSeats];
  const probe = document.body.appendChild(make("span", ""));
  const inks = names.map((name) => {
    probe.style.color = `var(--${name})`;
    return [name, getComputedStyle(probe).color];
  });
  probe.remove();
  return Object.fromEntries(inks);
}
