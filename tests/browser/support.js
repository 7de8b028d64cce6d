// Runs the real programs and a real browser. Set GRIDREF_BIN for binaries other than target/debug's.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import axe from "axe-core";
import { chromium, firefox } from "playwright-core";

export const folder = mkdtempSync(join(tmpdir(), "gridref-browser-"));
const options = { cwd: folder, env: { ...process.env, PATH: `${resolve(process.env.GRIDREF_BIN ?? "target/debug")}:${process.env.PATH}` } };

export function shell(line) {
  return execFileSync("sh", ["-c", line], { ...options, stdio: "pipe", encoding: "utf8" });
}

/** With GRIDREF_BROWSER=firefox, the tests run in that. Playwright is pinned: 1.66 sends a command that Firefox ESR lacks. */
export const IS_FIREFOX = process.env.GRIDREF_BROWSER === "firefox";
export const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, colorScheme: "dark" };
export const PHONE_ON_ITS_SIDE = { viewport: { width: 844, height: 340 }, hasTouch: true };

const browser = IS_FIREFOX
  ? await firefox.launch({ channel: "moz-firefox", executablePath: shell("command -v firefox-esr || command -v firefox").trim() })
  : await chromium.launch({
      executablePath: shell("command -v chromium || command -v chromium-browser").trim(),
      args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
    });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Opens a page that fails the test on any console error, or any request that leaves this machine. An error that matches `expected` is allowed. */
export async function open(test, address, settings = {}, expected = /net::ERR/) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, ...settings });
  const errors = [];
  page.on("console", (message) => message.type() === "error" && !expected.test(message.text()) && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.stack));
  page.on("request", (request) => /^(file:|data:|about:|http:\/\/127\.0\.0\.[12]:)/.test(request.url()) || errors.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(address);
  return page;
}

/** Starts a command that serves pages, and returns their addresses. */
export async function serve(test, line, count = 1) {
  const server = spawn("sh", ["-c", `exec ${line}`], { ...options, stdio: ["ignore", "ignore", "pipe"] });
  const addresses = [];
  for await (const printed of createInterface(server.stderr)) {
    if (addresses.push(...(printed.match(/http:\S+/) ?? [])) === count) break;
  }
  server.stderr.resume();
  test.after(() => server.kill());
  return addresses;
}

/** Starts `referee play --web`, and opens each person's page. */
export async function play(test, words, people = 1, settings = {}) {
  const pages = [];
  for (const address of await serve(test, `referee play ${words} --web --seed 1`, people)) pages.push(await open(test, address, settings));
  return pages;
}

export async function feedOf(page) {
  return (await fetch(new URL("feed?resync=true", page.url()))).json();
}

/** Waits for the person's turn, and returns its prompt; or null once the game is over. */
export async function nextPrompt(page, after = 0) {
  for (;;) {
    const { prompt, ending } = await feedOf(page);
    if (ending) return null;
    if (prompt?.turn > after) {
      // The page has drawn this turn once it names it.
      await page.locator(`#hand[data-turn="${prompt.turn}"]`).waitFor();
      return prompt;
    }
  }
}

/** A cell's centre on the page, and its size. */
export async function centreOf(page, board, [row, column]) {
  const canvas = page.locator("#boards canvas").nth(board);
  const [[x, y], [nextX, nextY], size] = JSON.parse(await canvas.getAttribute("data-grid"));
  const box = await canvas.evaluate((element) => element.getBoundingClientRect().toJSON());
  return [box.x + x + column * size + row * (nextX - x), box.y + y + row * (nextY - y), size];
}

/** `how` is click, dblclick, move or tap. */
export async function point(page, how, board, cell) {
  const [x, y] = await centreOf(page, board, cell);
  await (how === "tap" ? page.touchscreen : page.mouse)[how](x, y);
}

/** A list that grows with each gesture that the page sends. With `refusal`, that is the answer, and none arrives. */
export async function watchMoves(page, refusal) {
  await page.evaluate((refused) => {
    const send = window.fetch;
    window.sent = [];
    window.fetch = (route, request) => {
      if (route === "move") window.sent.push(JSON.parse(request.body).gesture);
      return route === "move" && refused ? Promise.resolve(Response.json({ refused })) : send(route, request);
    };
  }, refusal);
  return () => page.evaluate(() => window.sent);
}

/** Another address for a served page, whose connection can be cut. */
export async function throughCable(test, address) {
  const [url, sockets] = [new URL(address), new Set()];
  const { hostname, port } = url;
  let isCut = false;
  const cable = createServer((near) => {
    if (isCut) return near.destroy();
    const far = connect(port, hostname);
    for (const socket of [near, far]) sockets.add(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  await new Promise((done) => cable.listen(0, "127.0.0.1", done));
  const cut = () => {
    isCut = true;
    sockets.forEach((socket) => socket.destroy());
  };
  test.after(() => cable.close(cut()));
  url.port = cable.address().port;
  return { address: url.href, cut, mend: () => (isCut = false) };
}

/** Each of these must be wholly on the screen, with nothing over it. */
export async function assertInView(page, ...selectors) {
  for (const selector of selectors) {
    const hidden = await page.locator(selector).first().evaluate((element) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const corners = [[left + 4, top + 4], [(left + right) / 2, bottom - 4]];
      return right > innerWidth + 1 || !corners.every(([x, y]) => element.contains(document.elementFromPoint(x, y)));
    });
    assert.ok(!hidden, `${selector} is out of view`);
  }
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "the page overflows");
}

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ iframes: false }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html.slice(0, 90))}`), []);
}

/** With GRIDREF_SHOTS set to a folder, saves a screenshot there. */
export async function snap(page, name, fullPage = false) {
  if (process.env.GRIDREF_SHOTS) await page.screenshot({ fullPage, path: join(process.env.GRIDREF_SHOTS, `${name}.png`) });
}
