// Runs the real programs and a real Chromium. Set GRIDREF_BIN for binaries other than target/debug's.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { chromium } from "playwright-core";

export const folder = mkdtempSync(join(tmpdir(), "gridref-browser-"));
const options = { cwd: folder, env: { ...process.env, PATH: `${resolve(process.env.GRIDREF_BIN ?? "target/debug")}:${process.env.PATH}` } };

export function shell(line) {
  return execFileSync("sh", ["-c", line], { ...options, stdio: "pipe", encoding: "utf8" });
}

const browser = await chromium.launch({
  executablePath: shell("command -v chromium || command -v chromium-browser").trim(),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Opens a page that fails the test on any console error, or any request that leaves this machine. */
export async function open(test, address, settings = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, ...settings });
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.stack));
  page.on("request", (request) => /^(file:|data:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || errors.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(address);
  return page;
}

/** Starts `referee play --web`, and opens each person's page. */
export async function play(test, words, people = 1, settings = {}) {
  const referee = spawn("referee", ["play", ...words.split(" "), "--web", "--seed", "1"], { ...options, stdio: ["ignore", "ignore", "pipe"] });
  const pages = [];
  try {
    for await (const line of createInterface(referee.stderr)) {
      if (pages.push(await open(test, line.match(/http:\S+/)[0], settings)) === people) break;
    }
  } finally {
    test.after(() => referee.kill());
  }
  return pages;
}

/** Waits for the person's turn, and returns its prompt; or null once the game is over. */
export async function nextPrompt(page, after = 0) {
  for (;;) {
    const { prompt, ending } = await (await fetch(`${page.url()}feed`)).json();
    if (ending) return null;
    if (prompt?.turn > after) {
      // The page has drawn this turn once it names it.
      await page.locator(`#hand[data-turn="${prompt.turn}"]`).waitFor();
      return prompt;
    }
  }
}

/** `how` is click, tap or hover. */
export async function point(page, how, board, [row, column]) {
  const canvas = page.locator("#boards canvas").nth(board);
  const [[x, y], [nextX, nextY], size] = JSON.parse(await canvas.getAttribute("data-grid"));
  await canvas[how]({ position: { x: x + column * size + row * (nextX - x), y: y + row * (nextY - y) }, force: true });
}

/** With GRIDREF_SHOTS set to a folder, saves a screenshot there. */
export async function snap(page, name) {
  if (process.env.GRIDREF_SHOTS) await page.screenshot({ path: join(process.env.GRIDREF_SHOTS, `${name}.png`) });
}
