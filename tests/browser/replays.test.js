// Replays, the live view, and the pages of tournaments and grades.
import assert from "node:assert/strict";
import { closeSync, openSync, writeFileSync, writeSync } from "node:fs";
import { test } from "node:test";
import { PHONE, PHONE_ON_ITS_SIDE, assertAccessible, assertInView, folder, open, point, serve, shell, snap } from "./support.js";

const says = (page, selector, text) => page.locator(selector, { hasText: text }).waitFor();
const DEVICES = { desktop: {}, upright: PHONE, sideways: PHONE_ON_ITS_SIDE };

writeFileSync(`${folder}/bot.sh`, "echo '</script><h3>boo' >&2; echo random; read -r _; seq 200 >&2; echo 1 1; sleep 0.2; seq 300 >&2; echo 11 1");
writeFileSync(`${folder}/bot.toml`, "command = 'sh bot.sh'\nname = '</script><h3>me'");
shell("referee play battleship --p1 . --seed 1 --log fault.jsonl | visualizer --speed 3 --html replay.html");

test("a replay's address follows the move and the view, and names stay text", async (t) => {
  const page = await open(t, `file://${folder}/replay.html?utm=1#move=1&x=y`, { permissions: ["clipboard-read", "clipboard-write"] });
  const picture = () => page.locator("#boards canvas").first().evaluate((canvas) => canvas.toDataURL());
  assert.match(await page.textContent("#app"), /<\/script><h3>me.*<\/script><h3>boo/s);
  assert.equal(await page.inputValue("#speed"), "3");
  const everything = await picture();
  await page.selectOption("#viewer", { label: "Player 2's view" });
  assert.notEqual(await picture(), everything);
  await page.click("#forward");
  await page.keyboard.press("ArrowRight");
  await page.click("#copy");
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /\?utm=1#move=3&view=2$/);
  await page.waitForURL(/#move=3&view=2$/);
  await page.reload();
  await says(page, "#place", "3 / 5");
  assert.equal(await page.inputValue("#viewer"), "2");
  assert.equal(await page.locator("h3").count(), 0);
});

test("a fault's reason and the end of its stderr are seen together", async (t) => {
  for (const [device, settings] of Object.entries(DEVICES)) {
    const page = await open(t, `file://${folder}/replay.html#move=0`, settings);
    await page.click("#fault");
    await says(page, "#caption", "off the board");
    await snap(page, `fault-${device}`);
    await assertInView(page, "#caption", "#last-words", "#boards");
    assert.ok(await page.locator("#last-words").evaluate((pre) => pre.textContent.endsWith("300") && pre.scrollTop + pre.clientHeight > pre.scrollHeight - 2));
    await assertAccessible(page);
  }
});

test("the end of a live game goes on following it, and a pause keeps what is being read", async (t) => {
  const lines = shell("cat fault.jsonl").split(/(?<=\n)/);
  shell("mkfifo live");
  const pipe = openSync(`${folder}/live`, "r+");
  t.after(() => closeSync(pipe));
  const arrive = () => writeSync(pipe, lines.shift());
  arrive();
  arrive();
  const page = await open(t, (await serve(t, "visualizer --web < live"))[0]);
  await says(page, "#place", "1 / 1");
  await page.click("#details pre");
  await page.locator("#details pre").evaluate((pre) => getSelection().selectAllChildren(pre));
  arrive();
  await says(page, "#status", "Paused, 1 behind");
  assert.match(await page.evaluate(() => String(getSelection())), /boo/);
  await snap(page, "paused");
  for (const [move, toTheEnd] of [[3, () => page.click("#live")], [4, () => page.keyboard.press("End")], [5, () => page.locator("#scrubber").fill("4")]]) {
    await page.click("#first");
    await toTheEnd();
    await says(page, "#status", "Live");
    arrive();
    await says(page, "#place", `${move} / ${move}`);
  }
});

test("every game's replay fits every screen, in both themes", async (t) => {
  const games = {
    battleship: "referee play battleship --seed 2",
    reversi: "referee play reversi --p1 builtin:random --seed 2",
    bytebattles: "referee play bytebattles --p1 builtin:random --seed 5",
    filler: "filler_vm -f pillars -p1 builtin:heatmap -p2 builtin:random -s 2",
  };
  for (const [game, command] of Object.entries(games)) {
    shell(`${command} | visualizer --html ${game}.html`);
    for (const [device, settings] of Object.entries(DEVICES)) {
      const page = await open(t, `file://${folder}/${game}.html#move=0`, settings);
      await page.locator("#scrubber").fill(String(Math.floor(0.7 * (await page.getAttribute("#scrubber", "max")))));
      await snap(page, `replay-${game}-${device}`);
      await assertInView(page, "#boards", "#caption", "#toggle");
      const paper = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      assert.equal(paper, settings.colorScheme === "dark" ? "rgb(16, 22, 31)" : "rgb(244, 241, 234)");
      await page.close();
    }
  }
});

test("a tournament leads from a name to its games and back, and fits a phone", async (t) => {
  const long = "a-student-with-a-very-long-name-indeed_".repeat(2);
  shell(`mkdir -p 'class/${long}' && printf 'command = "false"\nname = "${"W".repeat(60)}"' > 'class/${long}/bot.toml'`);
  for (const system of ["round-robin", "swiss", "knockout"]) {
    shell(`referee tournament reversi builtin:random builtin:corners builtin:minmax builtin:capture-most class/* --size 3 --system ${system} --out ${system} --public`);
    for (const device of ["desktop", "upright"]) {
      const page = await open(t, `file://${folder}/${system}/public/index.html`, DEVICES[device]);
      await assertInView(page, ".standings th:text('Points')", ".standings th:text('Faults')", ".standings th:text('Elo')");
      await assertAccessible(page);
      await snap(page, `${system}-${device}`, true);
      await page.fill("#filter", "minmax");
      assert.equal(await page.locator(".standings tbody tr:visible").count(), 1);
      await page.locator(".standings a:visible").click();
      await snap(page, `entry-${system}-${device}`, true);
      await assertAccessible(page);
      await page.goBack();
      await page.waitForFunction(() => document.querySelectorAll(".standings tbody tr:not([hidden])").length === 1);
      await page.goForward();
      await page.getByRole("link", { name: /^\d-0/ }).first().click();
      await page.locator("#boards canvas").waitFor();
      await page.getByRole("link", { name: "Standings" }).click();
      await says(page, "h1", "Standings");
      await page.close();
    }
  }
});

test("a student's feedback plays its games from the one file", async (t) => {
  writeFileSync(`${folder}/rubric.toml`, "[[item]]\nname = 'Protocol'\ncheck = 'all'\npoints = 20\n[[item]]\nname = 'Random'\nagainst = 'builtin:random'\npoints = 80");
  shell("referee new reversi --lang c pupil && referee grade reversi pupil false --size 3 --rubric rubric.toml --out grades");
  for (const [id, device] of [["pupil", "desktop"], ["false", "upright"]]) {
    const page = await open(t, `file://${folder}/grades/feedback/${id}.html`, DEVICES[device]);
    const game = page.frameLocator("iframe").first();
    await game.locator("#boards canvas").first().hover();
    assert.match(await game.locator("#place").textContent(), /^0 /);
    const top = await page.evaluate(() => scrollY);
    await page.mouse.wheel(0, -200);
    await page.waitForFunction((before) => scrollY < before, top);
    await game.locator("#last").click();
    await game.locator("#result").waitFor();
    await assertAccessible(page);
    await snap(page, `feedback-${device}`, true);
  }
});

test("a bot's drawings are shown by layer, with the value under the pointer", async (t) => {
  writeFileSync(`${folder}/artist.sh`, "printf '@heat <b>h\\n1 2\\n3 .\\n@mark 1 2 <h3>here\\n@value mood 7\\n' >&2; echo random; sleep 0.3; echo 1 1");
  shell("referee play battleship --p1 'sh artist.sh' --size 2x2 --fleet 1 --shots 1 | visualizer --html art.html");
  const page = await open(t, `file://${folder}/art.html#move=1`);
  await says(page, "#layer", "Player 1: <b>h");
  await point(page, "move", 1, [0, 1]);
  await says(page, "#readout", "Row 1, column 2: 2 <h3>here");
  await page.selectOption("#charted", "@value mood");
  await says(page, "#charted-now", "7");
  await assertAccessible(page);
  await page.selectOption("#viewer", { label: "Player 2's view" });
  assert.ok((await page.isHidden("#legend")) && !(await page.textContent("#charted")).includes("mood"));
  shell("referee play filler --map map01 --p1 builtin:heatmap:draw --p2 builtin:champion --seed 1 | visualizer --html heat.html");
  const heat = await open(t, `file://${folder}/heat.html#move=41`);
  assert.equal(await heat.inputValue("#charted"), "Territory");
  await point(heat, "move", 0, [3, 30]);
  await snap(heat, "heat");
});

test("a review opens on its costliest move", async (t) => {
  shell("referee play reversi --size 3 --p1 builtin:random --seed 2 --log lost.jsonl");
  const [worst, second] = JSON.parse(shell("referee review lost.jsonl --seat 1 --json --html review.html")).moves;
  const page = await open(t, `file://${folder}/review.html`);
  await says(page, "#verdict-on-move", worst.text);
  assert.equal(await page.inputValue("#charted"), "Advantage of player 1");
  await snap(page, "review");
  await says(page, "#ask", worst.command);
  const board = await page.locator("#boards").boundingBox();
  await page.click("#forward");
  assert.deepEqual(await page.locator("#boards").boundingBox(), board);
  await page.locator("#costliest button").nth(1).click();
  await says(page, "#place", `${second.move} / `);
});

test("a review opens on a fault, and shows the piece that a move was made with", async (t) => {
  shell("referee review fault.jsonl --seat 1 --html faulty.html");
  await says(await open(t, `file://${folder}/faulty.html`), "#verdict-on-move", "made a fault");
  shell("referee play filler --p1 builtin:random --seed 2 --log piece.jsonl; referee review piece.jsonl --seat 1 --html piece.html");
  for (const device of ["desktop", "upright"]) {
    const page = await open(t, `file://${folder}/piece.html`, DEVICES[device]);
    const piece = () => page.locator("#inset canvas").evaluate((canvas) => canvas.toDataURL());
    await says(page, "#verdict-on-move", "Yours is red");
    await snap(page, `review-filler-${device}`);
    const judged = await piece();
    await page.click("#back");
    assert.equal(await piece(), judged);
  }
});

test("a filter for wins does not find a name", async (t) => {
  shell("referee new reversi --lang c darwin && referee tournament reversi darwin builtin:champion --size 3 --out named");
  const page = await open(t, `file://${folder}/named/index.html`);
  await page.locator(".standings a", { hasText: "champion" }).click();
  for (const word of ["win", "loss"]) {
    await page.fill("#filter", word);
    assert.equal(await page.locator(".games tbody tr:visible").count(), await page.locator(".outcome", { hasText: word }).count());
  }
});
