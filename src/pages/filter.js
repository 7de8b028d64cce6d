const RESULTS = ["win", "draw", "loss"];
const box = document.querySelector("#filter");

/** @param {Element} row */
function textOf(row) {
  return [...row.children].map((cell) => cell.textContent).join(" ").toLowerCase();
}

/**
 * Whether a row has a word. In a table of results, "win" finds the wins, and not a player called Darwin.
 * @param {Element} row
 * @param {string} word
 */
function has(row, word) {
  if (!RESULTS.includes(word) || !row.closest("table")?.querySelector(".outcome")) return textOf(row).includes(word);
  return Boolean(row.querySelector(".outcome")?.textContent?.startsWith(word));
}

if (box instanceof HTMLInputElement) {
  const apply = () => {
    const words = box.value.toLowerCase().split(/\s+/);
    for (const row of document.querySelectorAll(".filtered tbody tr")) row.toggleAttribute("hidden", !words.every((word) => has(row, word)));
  };
  box.oninput = () => {
    // The browser's history keeps the text, so that Back returns to the same rows.
    if (history.state?.filter !== box.value) history.replaceState({ filter: box.value }, "");
    apply();
  };
  box.value = history.state?.filter ?? "";
  if (box.value) apply();
}
