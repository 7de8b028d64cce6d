import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PHONE, assertAccessible, folder, open, serve, shell, snap } from "./support.js";

test("two students upload: one is ranked and watches a replay, and the other is told why it failed", async (t) => {
  shell("referee new battleship --lang c good && cp -r good broken && echo 'int oops(' >> broken/bot.c");
  shell("python3 -m zipfile -c good.zip good && python3 -m zipfile -c broken.zip broken");
  shell("referee ladder init league battleship --map pond --public-names ids && referee ladder retire league builtin:champion");
  shell("printf 'id\\nZoë <b>\\nsecond\\nabsent\\n' > class.csv");
  const [first, second] = JSON.parse(shell("referee ladder invite league class.csv --json")).map((row) => row.link);
  const [site] = await serve(t, "referee ladder serve league --port 0 --jobs 1");
  const standings = await open(t, site);
  const [good, broken] = [await open(t, new URL(first, site).href), await open(t, new URL(second, site).href, PHONE)];
  const askedFor = [];
  good.on("request", (request) => askedFor.push(request.url()));

  const dropped = await good.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], "good.zip"));
    return transfer;
  }, [...readFileSync(join(folder, "good.zip"))]);
  await good.dispatchEvent("#drop", "drop", { dataTransfer: dropped });
  await broken.setInputFiles("#file", join(folder, "broken.zip"));
  await broken.locator("#versions pre", { hasText: /bot\.c:\d+.*error/s }).waitFor({ timeout: 90000 });
  await good.locator(".rating").waitFor({ timeout: 90000 });
  await standings.locator("tr", { hasText: /Zoë <b>\s*-?\d+/ }).waitFor();
  assert.equal(await standings.getByText("second").count(), 0);

  await good.selectOption("select", "builtin:hunter");
  await good.getByRole("button", { name: "Play" }).dblclick();
  await good.locator("#unrated a", { hasText: "Game" }).waitFor();
  assert.equal(await good.locator("#unrated li").count(), 1);
  const teacher = await open(t, new URL(shell("referee ladder invite league --teacher").trim(), site).href);
  await teacher.getByRole("button", { name: "Pause play" }).click();
  await teacher.getByRole("button", { name: "Resume play" }).waitFor();
  await teacher.fill("#deadline input", "2099-01-31T23:59");
  await teacher.getByRole("button", { name: "Set" }).click();
  await standings.getByText(/Uploads close on Jan 31, 2099.*11:59/).waitFor();
  assert.match(await teacher.textContent("#failures"), /second, version 1/);
  assert.match(await teacher.textContent("#silent"), /absent.*second/s);

  for (const [name, page] of Object.entries({ standings, good, broken, teacher })) {
    for (const width of [1280, 390]) {
      await page.setViewportSize({ width, height: 800 });
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} fits ${width}`);
      await snap(page, `ladder-${name}-${width}`, true);
    }
    await assertAccessible(page);
  }
  await good.locator("#games td a").first().click();
  await good.getByRole("button", { name: "Go to the end" }).click();
  await good.locator("#headline", { hasText: "wins" }).waitFor();
  await good.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await good.setViewportSize({ width: 1280, height: 800 });
  await good.locator("#copy").click();
  await good.locator("#copy", { hasText: "Copied" }).waitFor();
  const copied = new URL(await good.evaluate(() => navigator.clipboard.readText()));
  assert.match(copied.pathname + copied.hash, /^\/games\/\d+#move=\d+$/);
  await good.getByRole("link", { name: "Your page" }).click();
  await good.locator("#drop").waitFor();
  assert.ok(askedFor.length > 3);
  assert.deepEqual(askedFor.filter((address) => address.includes(first.slice("/s/".length))), []);
});

/** Starts a ladder of Reversi in the folder `name`, whose entries all have the same bot. Returns its address and links. */
async function reversiLadder(t, name, entries) {
  shell(`printf 'while read -r word rest; do [ "$word" = go ] && echo pass; done' > passer.sh && referee new reversi --lang c ${name}-bot`);
  shell(`referee ladder init ${name} reversi --size 3 && referee ladder retire ${name} builtin:champion`);
  shell(`(echo id; seq -f 'student_%g' ${entries}) > ${name}.csv`);
  const links = JSON.parse(shell(`referee ladder invite ${name} ${name}.csv --json`)).map((row) => row.link);
  shell(`for id in $(tail -n +2 ${name}.csv); do referee ladder add ${name} ${name}-bot --id $id; done`);
  const [site] = await serve(t, `referee ladder serve ${name} --port 0 --jobs 1`);
  const teacher = shell(`referee ladder invite ${name} --teacher`).trim();
  return { site, links: links.map((link) => new URL(link, site).href), teacher: new URL(teacher, site).href };
}

test("a student's page follows a return to an earlier version, the deadline and a revoked link", async (t) => {
  const { links, teacher: teachersLink } = await reversiLadder(t, "term", 2);
  const [page, teacher] = [await open(t, links[0], {}, /404/), await open(t, teachersLink, { timezoneId: "Asia/Tokyo" })];
  await page.locator(".rating").waitFor();
  await page.setInputFiles("#file", join(folder, "passer.sh"));
  await page.locator("#versions .card", { hasText: /Version 2.*playing.*Elo/s }).waitFor({ timeout: 60000 });
  await page.getByRole("button", { name: "Go back to version 1" }).click();
  await page.locator("#figures", { hasText: "Games of version 1" }).waitFor();
  await page.locator(".plot span").first().filter({ hasText: "v1" }).waitFor();
  const { history, standing } = await page.evaluate(async () => (await fetch("api/me")).json());
  assert.deepEqual([history.at(-1).version, history.at(-1).elo], [1, standing.elo]);

  // A refresh leaves alone what the student has chosen, closed and focused.
  await page.setInputFiles("#file", { name: "bad.c", mimeType: "text/plain", buffer: Buffer.from("int main( {") });
  await page.locator("details[open] summary", { hasText: "Why it failed" }).click();
  await page.selectOption("select", "builtin:random");
  await page.getByRole("button", { name: "Play" }).focus();
  shell("referee ladder add term passer.sh --id aaa 2> /dev/null; echo >> passer.sh; referee ladder add term passer.sh --id student_1");
  await page.locator("#versions", { hasText: "Version 4" }).waitFor();
  await page.waitForFunction(() => document.querySelectorAll("option").length === 4);
  assert.equal(await page.inputValue("select"), "builtin:random");
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "Play");
  assert.equal(await page.locator("details[open]").count(), 0);
  await snap(page, "ladder-student-1280", true);

  const field = teacher.locator("#deadline input");
  await field.fill("2020-01-31T23:59");
  await teacher.getByRole("button", { name: "Set" }).click();
  await page.locator("#upload", { hasText: "Uploads closed" }).waitFor();
  await teacher.reload();
  assert.equal(await field.inputValue(), "2020-01-31T23:59");
  await field.fill("20201-01-31T23:59");
  await teacher.getByRole("button", { name: "Set" }).click();
  await teacher.selectOption("#extension select", "student_1");
  await teacher.fill("#extension input", "2099-01-01T12:00");
  await teacher.getByRole("button", { name: "Extend" }).click();
  await page.locator("#drop").waitFor();
  assert.match(await teacher.textContent("#state"), /closed on Jan 31, 2020/);
  await snap(teacher, "ladder-deadlines-1280", true);
  await teacher.getByRole("button", { name: "No deadline" }).click();
  await teacher.waitForFunction(() => document.querySelector("#deadline input").value === "");

  await page.goto(new URL("games/abc", page.url()).href);
  await page.getByRole("link", { name: "Go to your page" }).click();
  await page.locator("#drop").waitFor();
  shell("referee ladder invite term --revoke student_1 2> /dev/null");
  await page.locator("#offline", { hasText: "revoked" }).waitFor();
  assert.equal(await page.locator("#drop").isVisible(), false);
});

test("the chosen opponent stays chosen when a refresh changes the list", async (t) => {
  const { links } = await reversiLadder(t, "order", 2);
  const page = await open(t, links[0]);
  await page.locator(".rating").waitFor();
  await page.waitForFunction(() => document.querySelectorAll("option").length === 3);
  // Aliases are random, so the test sets the list itself: a newcomer comes first, and then the order is reversed.
  let order = await page.locator("option").evaluateAll((options) => options.map((option) => option.value));
  await page.route(page.url(), async (route) => {
    const options = order.map((value) => `<option value="${value}">${value}</option>`).join("");
    await route.fulfill({ body: (await (await route.fetch()).text()).replace(/<option.*<\/option>/s, options) });
  });
  const chosen = order[2];
  await page.selectOption("select", chosen);
  for (const next of [["newcomer", ...order], [...order].reverse()]) {
    order = next;
    await page.waitForFunction((wanted) => [...document.querySelectorAll("option")].map((option) => option.value).join() === wanted, order.join());
    assert.equal(await page.inputValue("select"), chosen);
  }
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a class of 27 fits on a projector, and every page fits a phone", async (t) => {
  const { site, links } = await reversiLadder(t, "room", 25);
  const page = await open(t, `${site}projector`, { viewport: { width: 1920, height: 1080 } });
  await page.waitForFunction(() => [...document.querySelectorAll("li strong")].every((rating) => rating.textContent !== "new"), null, { timeout: 60000 });
  assert.equal(await page.locator("li").count(), 27);
  assert.ok(await page.evaluate(() => document.documentElement.scrollHeight <= innerHeight));
  await snap(page, "ladder-projector");
  shell("printf '# Week 2\\n\\nThe board has **grown**.' > notes.md && referee ladder set room --size 4 --page notes.md 2> /dev/null");
  await page.goto(links[0]);
  const home = page.url();
  for (const path of ["game", "protocol", "notes", "standings", "seasons/1", "entries/student_1/games?season=1", "projector"]) {
    await page.goto(home + path);
    for (const width of [1280, 390]) {
      await page.setViewportSize({ width, height: 800 });
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${path} fits ${width}`);
      await snap(page, `ladder-${path.split("/")[0]}-page-${width}`, path !== "protocol");
    }
    await assertAccessible(page);
  }
});
