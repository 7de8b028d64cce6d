import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { folder, nextPrompt, open, play, point, shell, snap } from "./support.js";

const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, colorScheme: "dark" };

/** Takes the last choice of the first tool on every turn, then checks the result screen. */
async function clickToTheEnd(page, name, turn = 0) {
  for (let prompt; (prompt = await nextPrompt(page, turn)); turn = prompt.turn) {
    const [tool] = prompt.tools;
    const deepest = tool.choices.reduce((best, choice) => (choice.cells.at(-1)[0] >= best.cells.at(-1)[0] ? choice : best));
    if (prompt.turn === 6) {
      await point(page, "hover", tool.board, deepest.cells[0]);
      await snap(page, name);
    }
    for (const cell of deepest.cells) await point(page, "click", tool.board, cell);
    if (tool.manner === "select_first") await page.keyboard.press("Enter");
  }
  await page.locator("#result").waitFor();
  assert.match(await page.textContent("#verdict"), /You win|You lose|A draw/);
  let moved = false;
  page.on("request", (request) => (moved ||= request.method() === "POST"));
  await point(page, "click", 0, [3, 3]);
  await page.reload();
  await page.locator("#result").waitFor();
  assert.ok(!moved && (await page.isHidden("#hand")), "the board is inert");
  await snap(page, `${name}-end`);
}

async function isRefused(page, reason) {
  await page.locator("#advice.refused", { hasText: reason }).waitFor();
}

test("Battleship: turning a ship, a refusal, random ships, and firing", async (t) => {
  const [page] = await play(t, "battleship --p1 human --map pond");
  await nextPrompt(page);
  await point(page, "click", 0, [0, 5]);
  await isRefused(page, "leaves the board");
  await page.keyboard.press("r");
  await point(page, "click", 0, [0, 5]);
  await nextPrompt(page, 1);
  await page.getByRole("button", { name: "Place the rest at random" }).click();
  await nextPrompt(page, 2);
  await point(page, "click", 1, [0, 0]);
  await nextPrompt(page, 3);
  await page.reload();
  await nextPrompt(page, 3);
  await point(page, "click", 1, [0, 0]);
  assert.equal((await nextPrompt(page, 3)).turn, 4, "a fired cell is disabled");
  await clickToTheEnd(page, "battleship");
});

test("Reversi: hints, a refusal and a pass", async (t) => {
  const [page] = await play(t, "reversi --p1 human --size 3");
  await nextPrompt(page);
  await page.check("#hints");
  await point(page, "click", 0, [3, 3]);
  await page.keyboard.press("Enter");
  await isRefused(page, "flips nothing");
  await page.keyboard.press("p");
  await clickToTheEnd(page, "reversi", 1);
});

test("ByteBattles: a card by its target, then moves", async (t) => {
  const [page] = await play(t, "bytebattles --p1 human");
  await nextPrompt(page);
  await page.getByRole("button", { name: "Firewall" }).click();
  await point(page, "click", 0, [3, 3]);
  await page.locator("#caption", { hasText: "plays Firewall on 3 3" }).waitFor();
  await page.getByRole("button", { name: "How to play" }).click();
  assert.match(await page.textContent("#rules"), /four data/);
  await page.keyboard.press("Escape");
  await clickToTheEnd(page, "bytebattles", 1);
});

test("Filler: a piece that does not fit, then those that do", async (t) => {
  const [page] = await play(t, "filler --p1 human --dialect 01edu");
  await nextPrompt(page);
  await point(page, "click", 0, [7, 15]);
  await isRefused(page, "exactly one");
  await clickToTheEnd(page, "filler");
});

test("two people, by touch and by keys", async (t) => {
  const [first, second] = await play(t, "reversi human human --size 2", 2, PHONE);
  const [cell] = (await nextPrompt(first)).tools[0].choices[0].cells;
  await second.locator("#status", { hasText: "Waiting" }).waitFor();
  for (const how of ["tap", "tap"]) await point(first, how, 0, cell);
  await nextPrompt(second);
  for (const key of ["ArrowUp", "Enter"]) await second.keyboard.press(key);
  assert.equal((await nextPrompt(first, 1)).turn, 2);
});

test("on a phone, every game fits, and one tap spends no card", async (t) => {
  let page;
  for (const game of ["battleship", "filler", "reversi", "bytebattles"]) {
    [page] = await play(t, `${game} --p1 human`, 1, { ...PHONE, viewport: { width: 375, height: 667 } });
    await nextPrompt(page);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${game} overflows`);
    await snap(page, `play-${game}-phone`);
  }
  let sent = 0;
  page.on("request", (request) => (sent += Number(request.method() === "POST")));
  await page.getByRole("button", { name: "Firewall" }).tap();
  for (const cell of [[4, 4], [3, 3], [3, 3]]) await point(page, "tap", 0, cell);
  await page.locator("#caption", { hasText: "plays Firewall on 3 3" }).waitFor();
  assert.equal(sent, 1);
});

test("an exported replay steps, links to a move, and keeps names as text", async (t) => {
  writeFileSync(`${folder}/bot.sh`, "echo '</script><h3>boo' >&2; echo random; echo 1 1; echo 11 1");
  writeFileSync(`${folder}/bot.toml`, "command = 'sh bot.sh'\nname = '</script><h3>me'");
  shell("referee play battleship --p1 . --seed 1 | visualizer --html replay.html");
  const page = await open(t, `file://${folder}/replay.html#move=1`);
  const picture = () => page.locator("#boards canvas").first().evaluate((canvas) => canvas.toDataURL());
  assert.match(await page.textContent("aside"), /<\/script><h3>me.*<\/script><h3>boo/s);
  const everything = await picture();
  await page.selectOption("#viewer", { label: "Player 2's view" });
  assert.notEqual(await picture(), everything);
  await page.click("#forward");
  assert.equal(await page.textContent("#place"), "2 / 5");
  await page.keyboard.press("ArrowLeft");
  assert.equal(await page.getAttribute("#place", "href"), "#move=1");
  await page.selectOption("#viewer", { label: "Everything" });
  assert.equal(await picture(), everything);
  await page.click("#fault");
  assert.match(await page.textContent("#details"), /off the board/);
  assert.equal(await page.locator("h3").count(), 0);
});

test("every game's replay fits a desktop and a phone", async (t) => {
  const games = {
    battleship: "referee play battleship --seed 2",
    reversi: "referee play reversi --p1 builtin:random --seed 2",
    bytebattles: "referee play bytebattles --p1 builtin:random --seed 5",
    filler: "filler_vm -f pillars -p1 builtin:heatmap -p2 builtin:random -s 2",
  };
  for (const [game, command] of Object.entries(games)) {
    shell(`${command} | visualizer --html ${game}.html`);
    for (const [device, settings] of Object.entries({ desktop: { colorScheme: "dark" }, phone: { ...PHONE, colorScheme: "light" } })) {
      const page = await open(t, `file://${folder}/${game}.html#move=0`, settings);
      await page.locator("#scrubber").fill(String(Math.floor(0.7 * (await page.getAttribute("#scrubber", "max")))));
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${game} overflows a ${device}`);
      await snap(page, `replay-${game}-${device}`);
    }
  }
});

test("a tournament's page leads to its replays", async (t) => {
  for (const system of ["round-robin", "knockout"]) {
    shell(`referee tournament reversi builtin:random builtin:corners builtin:minmax builtin:capture-most false --size 3 --system ${system} --out ${system}`);
    const page = await open(t, `file://${folder}/${system}/index.html`);
    assert.equal(await page.locator(".standings tr").count(), 6);
    await snap(page, system);
    await page.getByRole("link", { name: "1-000001" }).click();
    await page.locator("#boards canvas").waitFor();
  }
});
