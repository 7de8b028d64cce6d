// Keeps a ladder's page up to date, and sends its forms and uploads.

const REFRESH_MS = 2000;
const base = document.querySelector("main")?.dataset.base ?? "";
/** What the server last said of each live part. A part is left alone until that changes. */
const known = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]));
/** The attributes that the person at the page controls, which a refresh must not undo. */
const THEIR_ATTRIBUTES = ["open", "aria-disabled", "data-shown"];

/** Shows each time in the viewer's own time zone. A date field is filled in only when its stored time has changed. */
function showLocalTimes() {
  for (const time of document.querySelectorAll("time")) {
    const text = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    if (time.textContent !== text) time.textContent = text;
  }
  for (const field of document.querySelectorAll("input")) {
    const seconds = field.dataset.seconds ?? "";
    if (field.type !== "datetime-local" || field.dataset.shown === seconds) continue;
    const date = new Date(Number(seconds) * 1000);
    field.value = seconds && new Date(date.getTime() - date.getTimezoneOffset() * 60000).toISOString().slice(0, 16);
    field.dataset.shown = seconds;
  }
}

/**
 * Identifies a node among its siblings. Nodes with the same key are the same thing before and after a refresh.
 * @param {Node} node
 */
function keyOf(node) {
  if (node instanceof HTMLOptionElement) return `option ${node.value}`;
  return node instanceof Element ? `${node.tagName} ${node.id}` : node.nodeName;
}

/**
 * Makes `shown` look like `fresh`. Nodes are changed in place, so they keep their focus, their choice and their text.
 * @param {Node} shown
 * @param {Node} fresh
 */
function update(shown, fresh) {
  if (!(shown instanceof Element && fresh instanceof Element)) {
    if (shown.nodeValue !== fresh.nodeValue) shown.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (THEIR_ATTRIBUTES.includes(name) || shown.getAttribute(name) === value) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  if (shown instanceof HTMLOutputElement) return;
  const chosen = shown instanceof HTMLSelectElement ? shown.selectedOptions[0] : undefined;
  const unused = [...shown.childNodes];
  const children = [...fresh.childNodes].map((child) => {
    const place = unused.findIndex((old) => keyOf(old) === keyOf(child));
    if (place < 0) return child;
    const [old] = unused.splice(place, 1);
    update(old, child);
    return old;
  });
  unused.forEach((old) => old.remove());
  children.forEach((child, place) => shown.childNodes[place] === child || shown.insertBefore(child, shown.childNodes[place] ?? null));
  // A new option that was first in the fresh list arrives selected, and would replace the person's choice.
  if (chosen?.isConnected) chosen.selected = true;
}

/** @param {Element} fresh */
function updatePart(fresh) {
  const [shown, selection, focused] = [document.getElementById(fresh.id), getSelection(), document.activeElement];
  const isSelected = selection && !selection.isCollapsed && shown?.contains(selection.anchorNode);
  if (!shown || known.get(fresh.id) === fresh.innerHTML || isSelected) return;
  known.set(fresh.id, fresh.innerHTML);
  const [hadFocus, address] = [shown.contains(focused), focused?.getAttribute("href")];
  update(shown, fresh);
  if (!hadFocus) return;
  // A link's row may have moved, and then the focus moves with it.
  const hasMoved = address && !(focused?.isConnected && focused.getAttribute("href") === address);
  const target = hasMoved ? [...shown.querySelectorAll("a")].find((link) => link.getAttribute("href") === address) : focused;
  if (target instanceof HTMLElement) target.focus({ preventScroll: true });
}

/**
 * Says why the page is not up to date, or takes that message away.
 * @param {string} problem
 * @param {boolean} [isRefusal] Whether the server has refused this page, as it does once a link is revoked.
 */
function showProblem(problem, isRefusal = false) {
  const place = document.getElementById("offline");
  place?.toggleAttribute("hidden", !problem);
  if (place?.textContent !== problem) say(place, problem, true);
  for (const part of document.querySelectorAll("[data-personal]")) part.toggleAttribute("hidden", isRefusal);
}

async function refresh() {
  try {
    const response = await fetch(location.pathname + location.search, { signal: AbortSignal.timeout(5 * REFRESH_MS) });
    if (!response.ok) return showProblem(String((await response.json()).error), response.status < 500);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    showProblem("");
    page.querySelectorAll("[data-live]").forEach(updatePart);
  } catch {
    return showProblem("The server cannot be reached, so this may be out of date. Retrying…");
  }
  showLocalTimes();
  document.getElementById("filter")?.dispatchEvent(new Event("input"));
}

async function keepFresh() {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
    if (!document.hidden) await refresh();
  }
}

/**
 * @param {string} route
 * @param {RequestInit} request
 * @returns {Promise<{ error?: string, version?: number, is_new?: boolean }>}
 */
async function post(route, request) {
  try {
    return await (await fetch(`${base}/${route}`, { method: "POST", ...request })).json();
  } catch {
    return { error: "No answer came. See below whether it arrived, or try again." };
  } finally {
    await refresh();
  }
}

/**
 * @param {Element | null} place
 * @param {string} text
 * @param {boolean} [isRefusal]
 */
function say(place, text, isRefusal) {
  place?.replaceChildren(Object.assign(document.createElement(isRefusal ? "em" : "span"), { textContent: text }));
}

/** @param {FileList | null | undefined} files */
async function upload(files) {
  const [status, chooser] = [document.getElementById("uploaded"), document.getElementById("file")];
  if (!files?.length || !chooser) return;
  const [file] = files;
  // A folder that is dropped arrives as one file that cannot be read.
  const isReadable = await file.slice(0, 1).arrayBuffer().then(Boolean, () => false);
  if (files.length > 1 || !isReadable) return say(status, "Pack your files into one .zip, and send that.", true);
  if (file.size > Number(chooser.dataset.most)) return say(status, `${file.name} is too large. Leave out what a build makes, such as target or node_modules.`, true);
  say(status, `Sending ${file.name}…`);
  const body = new FormData();
  body.append("file", file);
  const { error, version, is_new } = await post("submit", { body });
  say(status, error ?? (is_new ? `${file.name} is stored as version ${version}.` : `Those are the same files as version ${version}.`), Boolean(error));
}

/** @type {Record<string, (value: string) => unknown>} */
const FIELDS = {
  opponent: String,
  id: String,
  version: Number,
  paused: (value) => value === "true",
  deadline: (value) => (value ? Math.floor(new Date(value).getTime() / 1000) : null),
};

addEventListener("submit", async (event) => {
  event.preventDefault();
  const [form, button] = [event.target, event.submitter];
  if (!(form instanceof HTMLFormElement && button instanceof HTMLButtonElement) || button.ariaDisabled) return;
  const typed = [...new FormData(form), ...(button.name ? [[button.name, button.value]] : [])];
  const fields = Object.fromEntries(typed.map(([name, value]) => [name, FIELDS[String(name)](String(value))]));
  // JSON would write a date that is not valid as null, which means no deadline.
  if (Number.isNaN(fields.deadline) || Number(fields.deadline) < 0) return say(form.querySelector("output"), "That date cannot be used.", true);
  // A double click must not send it twice. A button that is really disabled would lose the keyboard's focus.
  button.ariaDisabled = "true";
  const { error } = await post(form.dataset.post ?? "", { body: JSON.stringify(fields), headers: { "Content-Type": "application/json" } });
  setTimeout(() => (button.ariaDisabled = null), 500);
  if (!error) form.querySelector("[data-shown]")?.removeAttribute("data-shown");
  showLocalTimes();
  say(form.querySelector("output"), error ?? "Done.", Boolean(error));
});

if (document.getElementById("upload")) {
  addEventListener("change", ({ target: chooser }) => {
    if (chooser instanceof HTMLInputElement && chooser.id === "file") void upload(chooser.files).then(() => (chooser.value = ""));
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    void upload(event.dataTransfer?.files);
  });
}
showLocalTimes();
void keepFresh();

export {};
