// Keeps a ladder's page up to date, and sends its forms and uploads.

const REFRESH_MS = 2000;
const base = document.querySelector("main")?.dataset.base ?? "";
/** What the server last said of each live part. A part is left alone until that changes, since it may be in use. */
const known = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]));

function showLocalTimes() {
  for (const time of document.querySelectorAll("time")) {
    const text = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    if (time.textContent !== text) time.textContent = text;
  }
}

/** @param {Element} part */
function isInUse(part) {
  const selection = getSelection();
  return Boolean(selection && !selection.isCollapsed && part.contains(selection.anchorNode)) || Boolean(part.querySelector("select:focus"));
}

async function refresh() {
  const response = await fetch(location.pathname, { signal: AbortSignal.timeout(5 * REFRESH_MS) }).catch(() => null);
  const text = response?.ok ? await response.text().catch(() => "") : "";
  document.getElementById("offline")?.toggleAttribute("hidden", text !== "");
  for (const fresh of new DOMParser().parseFromString(text, "text/html").querySelectorAll("[data-live]")) {
    const shown = document.getElementById(fresh.id);
    if (!shown || known.get(fresh.id) === fresh.innerHTML || isInUse(shown)) continue;
    known.set(fresh.id, fresh.innerHTML);
    const focused = shown.contains(document.activeElement) ? document.activeElement?.getAttribute("href") : null;
    const [before, after] = [shown, fresh].map((part) => [...part.querySelectorAll("details")]);
    if (before.length === after.length) after.forEach((details, index) => (details.open ||= before[index].open));
    shown.replaceChildren(...fresh.childNodes);
    [...shown.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused)?.focus({ preventScroll: true });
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
    void refresh();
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
  const [status, most] = [document.getElementById("uploaded"), Number(document.getElementById("file")?.dataset.most)];
  if (!files?.length) return;
  const [file] = files;
  // A folder that is dropped arrives as one file that cannot be read.
  const isReadable = await file.slice(0, 1).arrayBuffer().then(Boolean, () => false);
  if (files.length > 1 || !isReadable) return say(status, "Pack your files into one .zip, and send that.", true);
  if (file.size > most) return say(status, `${file.name} is too large. Leave out what a build makes, such as target or node_modules.`, true);
  say(status, `Sending ${file.name}…`);
  const body = new FormData();
  body.append("file", file);
  const { error, version, is_new } = await post("submit", { body });
  say(status, error ?? (is_new ? `${file.name} is stored as version ${version}.` : `Those are the same files as version ${version}.`), Boolean(error));
}

/** @type {Record<string, (value: string) => unknown>} */
const FIELDS = {
  opponent: String,
  paused: (value) => value === "true",
  deadline: (value) => (value ? Math.floor(new Date(value).getTime() / 1000) : null),
};

addEventListener("submit", async (event) => {
  event.preventDefault();
  const [form, button] = [event.target, event.submitter];
  if (!(form instanceof HTMLFormElement && button instanceof HTMLButtonElement)) return;
  const [name, value] = button.name ? [button.name, button.value] : [...new FormData(form)][0];
  if (!button.name && !value) return say(form.querySelector("output"), "Fill it in first.", true);
  const body = JSON.stringify({ [name]: FIELDS[name](String(value)) });
  button.disabled = true;
  const { error } = await post(form.dataset.post ?? "", { body, headers: { "Content-Type": "application/json" } });
  // A double click must not send it twice.
  setTimeout(() => (button.disabled = false), 500);
  say(form.querySelector("output"), error ?? "Done.", Boolean(error));
});

const chooser = document.getElementById("file");
if (chooser instanceof HTMLInputElement) {
  chooser.onchange = () => void upload(chooser.files).then(() => (chooser.value = ""));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    void upload(event.dataTransfer?.files);
  });
}
showLocalTimes();
void keepFresh();

export {};
