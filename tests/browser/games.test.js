// Each game, played from its page alone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, PHONE_ON_ITS_SIDE, assertAccessible, assertInView, centreOf, feedOf, folder } from "./support.js";
import { nextPrompt, open, play, point, serve, shell, snap, throughCable, watchMoves } from "./support.js";

shell("printf 'O...........\\n............\\n............\\n...........X\\n' > small");
const says = (page, selector, text) => page.locator(selector, { hasText: text }).waitFor();
const press = (page, name) => page.getByRole("button", { name }).click();

/** Takes the lowest choice of the first tool on every turn, then checks the result. */
async function playToTheEnd(page, name, turn = 0, how = "click") {
  for (let prompt; (prompt = await nextPrompt(page, turn)); turn = prompt.turn) {
    const [tool] = prompt.tools;
    if (prompt.can_finish || prompt.is_complete) {
      await press(page, /finish|Ready/);
      continue;
    }
    const deepest = tool.choices.reduce((best, choice) => (choice.cells.at(-1)[0] >= best.cells.at(-1)[0] ? choice : best));
    // A press so soon after the last, and so near it, would be taken for a double one.
    const pause = () => page.waitForTimeout(510);
    for (const cell of deepest.cells) await point(page, how, tool.board, cell);
    const phase = () => page.evaluate(() => ({ ...document.querySelector("#hand").dataset }));
    if (prompt.turn === 3) await snap(page, name);
    for (let now; (now = await phase()).turn === String(prompt.turn) && now.phase !== "sending"; ) {
      if (await page.isVisible("#tools .primary")) {
        await page.keyboard.press("Enter");
      } else {
        await pause();
        await page.keyboard.press("Escape");
        for (const cell of deepest.cells) await point(page, how, tool.board, cell);
      }
    }
  }
  await says(page, "#verdict", /You win|You lose|A draw/);
  await assertInView(page, "#result", "#boards");
  await snap(page, `${name}-end`);
}

test("Battleship: a refusal, taking a ship back, firing, and then a stronger opponent", async (t) => {
  const [page] = await play(t, "battleship --p1 human --size 6x6 --fleet 3,2 --log sea.jsonl");
  await nextPrompt(page);
  await point(page, "click", 0, [0, 5]);
  await says(page, "#advice.refused", "leaves the board");
  await page.keyboard.press("r");
  await page.keyboard.press("Enter");
  await nextPrompt(page, 1);
  await point(page, "click", 0, [5, 0]);
  assert.ok((await nextPrompt(page, 2)).is_complete);
  await snap(page, "battleship-ready");
  await press(page, "Take back");
  assert.equal((await nextPrompt(page, 3)).drafted.length, 3);
  await point(page, "click", 0, [3, 0]);
  await nextPrompt(page, 4);
  await press(page, "Ready");
  await nextPrompt(page, 5);
  assert.equal(await page.locator("#tools button").count(), 0, "no button that does nothing");
  await point(page, "click", 1, [0, 0]);
  await says(page, "#earlier", "(you) fires at (1,1)");
  await says(page, "#caption", "Player 2 fires");
  assert.deepEqual(await page.locator("#boards canvas").evaluateAll((all) => all.map((one) => one.ariaLabel)), ["Your waters", "The enemy's waters"]);
  await assertAccessible(page);
  await playToTheEnd(page, "battleship", 6);
  assert.match(shell("grep -c '\"4 1 right' sea.jsonl; grep -c '\"6 1 right' sea.jsonl || true"), /^1\n0/);
  for (const [link, file] of [["Save the log", "saved.jsonl"], ["Save the replay", "saved.html"]]) {
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: link }).click()]);
    await download.saveAs(`${folder}/${file}`);
  }
  shell("cmp saved.jsonl sea.jsonl && referee verify saved.jsonl && grep -q 'data-source=.inline' saved.html");
  await assertAccessible(page);
  await press(page, "Next: champion");
  await says(page, "#players", "champion");
  await press(page, "Place the rest at random");
  await says(page, "#advice", "enemy's waters");
  shell("grep -q champion sea-1.jsonl && referee verify sea.jsonl");
});

test("ByteBattles: a card is read before it is played, and a download is confirmed", async (t) => {
  const [page] = await play(t, "bytebattles --p1 human --ability1 MFDSP");
  await nextPrompt(page);
  const sent = await watchMoves(page);
  await page.getByRole("button", { name: "MoveTwice" }).dblclick();
  await says(page, "#advice", "two moves");
  assert.deepEqual(await sent(), []);
  await page.keyboard.press("Escape");
  await press(page, "Firewall");
  await point(page, "click", 0, [2, 3]);
  await says(page, "#caption", "plays Firewall on 2 3");
  await nextPrompt(page, 1);
  for (const cell of [[1, 3], [2, 3]]) await point(page, "click", 0, cell);
  await nextPrompt(page, 2);
  assert.ok((await feedOf(page)).tracks[0].palette.some((cell) => cell.under));
  await says(page, "#players", "0 viruses");
  await press(page, "How to play");
  assert.match(await page.textContent("#rules"), /four data.*A firewall.*Polarize/s);
  await snap(page, "help");
  await assertAccessible(page);
  await page.keyboard.press("Escape");
  await playToTheEnd(page, "bytebattles", 2);
});

test("Filler: zoom and pan, one win rule, and finishing a game that is won", async (t) => {
  const [page] = await play(t, "filler --p1 human --p2 'sh -c \"exit 3\"' --map map02");
  const [cell] = (await nextPrompt(page)).tools[0].choices[0].cells;
  await press(page, "How to play");
  assert.doesNotMatch(await page.textContent("#rules"), /more cells/);
  await page.keyboard.press("Escape");
  await point(page, "move", 0, cell);
  // A turn of the wheel returns before the page has seen it, so each is waited for.
  for (let size; (size = (await centreOf(page, 0, cell))[2]) <= 18; ) {
    await page.mouse.wheel(0, -100);
    await page.waitForFunction((before) => JSON.parse(document.querySelector("#boards canvas").dataset.grid)[2] > before, size);
  }
  const [x, y] = await centreOf(page, 0, cell);
  const sent = await watchMoves(page);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 60, y + 40, { steps: 4 });
  await page.mouse.up();
  const [movedX, movedY] = await centreOf(page, 0, cell);
  assert.deepEqual([Math.round(movedX - x), Math.round(movedY - y), await sent()], [60, 40, []]);
  await point(page, "move", 0, cell);
  await snap(page, "filler-zoomed");
  await point(page, "click", 0, cell);
  await says(page, ".stopped", "turn 1: crash");
  await playToTheEnd(page, "filler", 1);
  const { ending, frames } = await feedOf(page);
  assert.ok(ending.winner === 1 && !frames.some((frame) => frame.seat === 1 && frame.fault));
});

test("on a phone either way up, each game is in view from its first move to its result", async (t) => {
  for (const [device, settings] of Object.entries({ upright: PHONE, sideways: PHONE_ON_ITS_SIDE })) {
    for (const game of ["battleship --shots 3", "filler --map small", "reversi --size 2", "bytebattles --turns 6"]) {
      const [page] = await play(t, `${game} --p1 human`, 1, settings);
      const name = `${game.split(" ")[0]}-${device}`;
      const [tool] = (await nextPrompt(page)).tools;
      await assertInView(page, "#boards", "#advice", "#status");
      assert.ok((await centreOf(page, tool.board, [0, 0]))[2] >= 18, `${name} has small cells`);
      await playToTheEnd(page, name, 0, "tap");
      await assertInView(page, "#caption", "#after");
      await page.close();
    }
  }
});

test("by touch, a new phase or card needs a new tap", async (t) => {
  const [page] = await play(t, "bytebattles --p1 human", 1, PHONE);
  await nextPrompt(page);
  const sent = await watchMoves(page);
  await point(page, "tap", 0, [0, 0]);
  await page.getByRole("button", { name: "Polarize" }).tap();
  await point(page, "tap", 0, [0, 0]);
  assert.deepEqual(await sent(), []);
  await snap(page, "polarize");
  await assertAccessible(page);
  await page.getByRole("button", { name: "Play Polarize" }).tap();
  await says(page, "#caption", "plays Polarize on a");
  await page.tap("#more");
  await snap(page, "more");
  await says(page, "#moves", "Polarize");
});

test("two people ride light cycles at once, and one that resigns leaves the other riding", async (t) => {
  const [first, second] = await play(t, "lightcycles --seats 4 --p1 human --p3 human", 2);
  const send = async (page, way) => {
    await page.fill("#typed input", way);
    await page.keyboard.press("Enter");
  };
  await nextPrompt(first);
  const before = (await feedOf(second)).tracks;
  assert.deepEqual(await first.locator("#tools button").allTextContents(), ["up↑", "down↓", "left←", "right→"]);
  await first.keyboard.press("ArrowDown");
  await nextPrompt(second);
  const { frames, tracks } = await feedOf(second);
  assert.deepEqual([frames.length, tracks], [1, before]);
  await says(first, "#status", "Waiting for the others");
  await send(second, "down");
  await says(first, "#caption", "1 goes down");
  await snap(first, "lightcycles");
  await assertAccessible(first);
  second.on("dialog", (dialog) => dialog.accept());
  await press(second, "Resign");
  await nextPrompt(first, 1);
  await send(first, "down");
  await says(first, "#caption", "3 crashes");
  await nextPrompt(first, 2);
  await send(first, "up");
  await says(second, "#verdict", "You came 4th");
  await says(first, "#players", "3rd");
});

test("eight players fit on a phone, each with its number", async (t) => {
  const game = `"${import.meta.dirname}/../fixtures/game-2"`;
  const [page] = await play(t, `${game} --seats 8 --steps 1 --p8 human`, 1, PHONE);
  await nextPrompt(page);
  await press(page, /^2$/);
  await says(page, "#verdict", "You win");
  assert.deepEqual(await page.locator("#players .number").allTextContents(), [..."12345678"]);
  await assertInView(page, "#boards", "#players", "#result");
  await snap(page, "eight-seats");
  await assertAccessible(page);
});

test("2048 is played with the arrow keys, and lists a repeated move each time", async (t) => {
  const [page] = await play(t, "2048 --p1 human");
  for (let turn = 0; turn < 6; turn++) {
    const { tools } = await nextPrompt(page, turn);
    const way = tools.some((tool) => tool.label === "left") ? "Left" : "Right";
    await page.keyboard.press(`Arrow${way}`);
  }
  await page.locator("#moves li").nth(5).waitFor();
  await snap(page, "2048");
  await assertAccessible(page);
});

test("Gomoku is played by picking any empty cell, although its rules list only a few moves", async (t) => {
  const [page] = await play(t, "gomoku --p1 human");
  await nextPrompt(page);
  await point(page, "click", 0, [3, 17]);
  await nextPrompt(page, 1);
  await snap(page, "gomoku");
  await says(page, "#moves", "17,3");
  await assertAccessible(page);
});

test("Planet Wars takes several orders on one typed line", async (t) => {
  const [page] = await play(t, "planets --map duel --p1 human");
  await nextPrompt(page);
  await page.fill("#typed input", String.raw`1 3 20\n1 4 20\ngo`);
  await page.keyboard.press("Enter");
  await nextPrompt(page, 1);
  await snap(page, "planets");
  await assertAccessible(page);
});

test("each click in the same column of Connect Four plays", async (t) => {
  const [page] = await play(t, "connect4 --p1 human");
  const sent = await watchMoves(page);
  for (let moves = 1, turn = 0; moves <= 3; moves++) {
    ({ turn } = await nextPrompt(page, turn));
    await point(page, "click", 0, [0, 0]);
    assert.equal((await sent()).length, moves);
    await page.waitForTimeout(600);
  }
});

test("a second tap where a card was opened does not play it, and a card with a target can be cancelled", async (t) => {
  const [page] = await play(t, "bytebattles --p1 human --p2 builtin:random --ability1 MLFSM", 1, PHONE);
  const { turn } = await nextPrompt(page);
  const sent = await watchMoves(page);
  for (const card of await page.locator("#tools button[aria-pressed=false]").all()) {
    const { x, y, width, height } = await card.boundingBox();
    const middle = [x + width / 2, y + height / 2];
    await page.touchscreen.tap(...middle);
    await page.getByRole("button", { name: "Cancel" }).waitFor();
    assert.ok(await page.evaluate((at) => !document.elementFromPoint(...at).closest(".primary"), middle));
    await snap(page, "card-opened");
    await page.waitForTimeout(400);
    await press(page, "Cancel");
  }
  assert.deepEqual(await sent(), []);
  await page.keyboard.press("1");
  await page.keyboard.press("Enter");
  const second = await nextPrompt(page, turn);
  await says(page, "#advice", "two moves");
  for (const cell of second.tools[0].choices[0].cells) await point(page, "tap", 0, cell);
  await says(page, "#advice", "one more move");
});

test("a game can be saved after the connection is lost", async (t) => {
  const cable = await throughCable(t, (await serve(t, "referee play reversi --size 2 --web --log kept.jsonl"))[0]);
  const page = await open(t, cable.address);
  await page.waitForFunction(() => performance.getEntriesByType("resource").filter(({ name }) => /game\.\w+$/.test(name)).length === 2);
  cable.cut();
  await says(page, "#after", "out of reach");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Save the log" }).click()]);
  await download.saveAs(`${folder}/offline.jsonl`);
  shell("cmp offline.jsonl kept.jsonl");
});

test("a key out of turn is answered, and a person is told that the opponent has left", async (t) => {
  const [first, second] = await play(t, "reversi --p1 human --p2 human", 2);
  await says(second, "#status", "Waiting");
  await second.keyboard.press("p");
  await says(second, "#advice", "not your turn");
  await first.close();
  await says(second, "#status", "Player 1 has left");
});

test("a rematch begins with the whole board in view", async (t) => {
  const [page] = await play(t, "filler --map map02 --p1 human --p2 builtin:random");
  await nextPrompt(page);
  const cellSize = async () => (await centreOf(page, 0, [0, 0]))[2];
  const whole = await cellSize();
  await page.click("#zoom-in");
  await page.click("#zoom-in");
  assert.ok((await cellSize()) > 2 * whole);
  page.on("dialog", (dialog) => dialog.accept());
  await press(page, "Resign");
  await press(page, "Rematch");
  await says(page, "#status", "Your turn");
  assert.equal(await cellSize(), whole);
});

test("a crash of the rules is told on the page", async (t) => {
  shell("referee new game frail && sed -i.old 's/answer = game.play(/answer = game.missing(/' frail/rules.py && ! cmp -s frail/rules.py frail/rules.py.old");
  const [page] = await play(t, "./frail --p1 human");
  await nextPrompt(page);
  await point(page, "click", 0, [0, 0]);
  await says(page, "#headline", "stopped by an error");
});
