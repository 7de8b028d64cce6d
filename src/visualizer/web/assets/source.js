import { byId, make } from "#dom.js";

/** The server answers within 4 s even with no news, so a longer silence is a lost connection. */
const SILENCE_MS = 7000;
/** @type {[string, string]} */
const STANDINGS = ["Standings", "index.html"];
const RETRY_MS = { first: 250, longest: 2000 };

/** Loads the game from the page itself, a script or the server. For a live game, it keeps asking for updates. */
export class Connection {
  /** @type {Feed | undefined} */
  known;
  isOnline = true;
  request = new AbortController();

  /**
   * @param {(feed: Feed) => void} onFeed is given the whole game so far
   * @param {(problem: string) => void} onTrouble
   */
  constructor(onFeed, onTrouble) {
    this.onFeed = onFeed;
    this.onTrouble = onTrouble;
  }

  open() {
    const source = byId("app").dataset.source;
    if (source === "inline") showLinks(window.gridrefLinks ?? []);
    if (source === "inline") this.onFeed(JSON.parse(byId("feed").textContent ?? ""));
    else if (source === "server") void this.follow();
    else this.loadScript();
  }

  /** Loads the game from a script. A page opened as a file may load a script next to it, but may not use `fetch`. */
  loadScript() {
    const game = new URLSearchParams(location.search).get("game") ?? "";
    const missing = () => this.onTrouble("There is no such replay.");
    showLinks([STANDINGS]);
    if (!/^[\d-]+$/.test(game)) return missing();
    const onload = () => {
      showLinks([STANDINGS, ...(window.gridrefLinks ?? [])]);
      return window.gridrefFeed ? this.onFeed(window.gridrefFeed) : missing();
    };
    document.head.append(Object.assign(document.createElement("script"), { src: `replays/${game}.js`, onload, onerror: missing }));
  }

  /** Keeps one request open, even after the game ends. This tells the referee that the page is still open. */
  async follow() {
    addEventListener("offline", () => this.request.abort());
    for (let pause = RETRY_MS.first; ; ) {
      try {
        await this.poll();
        pause = RETRY_MS.first;
      } catch {
        this.lose(pause < RETRY_MS.longest ? "Reconnecting…" : "gridref cannot be reached. Retrying…");
        await new Promise((resolve) => setTimeout(resolve, pause));
        pause = Math.min(2 * pause, RETRY_MS.longest);
      }
    }
  }

  async poll() {
    const { known } = this;
    const query = new URLSearchParams({
      round: String(known?.round ?? 0),
      frames: String(known?.frames.length ?? 0),
      turn: String(known?.prompt?.turn ?? 0),
      ended: String(Boolean(known?.ending)),
      revision: String(known?.after?.revision ?? 0),
      resync: String(!this.isOnline),
    });
    const request = (this.request = new AbortController());
    let timer = setTimeout(() => request.abort(), SILENCE_MS);
    try {
      const response = await fetch(`feed?${query}`, { signal: request.signal });
      if (!response.ok) throw new Error(response.statusText);
      if (response.status === 204) return;
      // A whole game may be slow to come over a poor connection.
      clearTimeout(timer);
      timer = setTimeout(() => request.abort(), 6 * SILENCE_MS);
      this.known = joined(known, await response.json());
    } finally {
      clearTimeout(timer);
    }
    this.isOnline = true;
    if (this.known.frames.length) this.onFeed(this.known);
  }

  /** @param {string} status */
  lose(status) {
    this.isOnline = false;
    this.onTrouble(status);
  }

  /**
   * Sends a request. If no answer comes, the request may or may not have arrived, so the page gets the latest state
   * before it accepts more input.
   * @param {string} route
   * @param {unknown} body
   * @returns {Promise<string | null | undefined>} the reason if it was refused, null if it was not, and undefined if unknown
   */
  async post(route, body) {
    try {
      const headers = { "Content-Type": "application/json" };
      const response = await fetch(route, { method: "POST", headers, body: JSON.stringify(body), signal: AbortSignal.timeout(SILENCE_MS) });
      return (await response.json()).refused;
    } catch {
      this.lose("Reconnecting…");
      this.request.abort();
      return undefined;
    }
  }
}

/** @param {[string, string][]} pages each with its address */
function showLinks(pages) {
  const links = pages.map(([text, href]) => Object.assign(make("a", "", text), { href }));
  byId("links").replaceChildren(...links);
  byId("links").hidden = links.length === 0;
}

/**
 * @param {Feed | undefined} known
 * @param {Feed} news
 * @returns {Feed}
 */
function joined(known, news) {
  if (!known || news.from === 0) return news;
  const tracks = news.tracks.map((track, index) => {
    // Add to the same array, so that a `Cursor` on that array keeps its place.
    const { steps } = known.tracks[index];
    for (const step of track.steps) steps.push(step);
    return { ...track, steps };
  });
  return { ...news, tracks, frames: known.frames.concat(news.frames) };
}
