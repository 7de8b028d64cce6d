import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PHONE, assertAccessible, folder, open, serve, shell, snap } from "./support.js";

test("two students upload: one is ranked and watches a replay, and the other is told why it failed", async (t) => {
  shell("referee new battleship --lang c good && cp -r good broken && echo 'int oops(' >> broken/bot.c");
  shell("python3 -m zipfile -c good.zip good && python3 -m zipfile -c broken.zip broken");
  shell("referee ladder init league battleship --map pond && referee ladder retire league builtin:champion");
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
  await good.locator("#games tr", { hasText: "unrated" }).first().waitFor();
  const teacher = await open(t, new URL(shell("referee ladder invite league --teacher").trim(), site).href);
  await teacher.getByRole("button", { name: "Pause play" }).click();
  await teacher.getByRole("button", { name: "Resume play" }).waitFor();
  await teacher.fill("[type=datetime-local]", "2099-01-31T23:59");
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
  await good.locator("#games a").first().click();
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
