// Sorts and filters the leaderboard. Without scripts it is a plain table in order of rank.
"use strict";

const table = document.getElementById("board");
const filters = document.getElementById("filters");
const rows = [...table.tBodies[0].rows];
const headers = [...table.tHead.rows[0].cells];
const alphabet = new Intl.Collator("en", { numeric: true });

function sortBy(header) {
  const numeric = header.classList.contains("number");
  const current = header.getAttribute("aria-sort");
  const descending = current ? current === "ascending" : "highFirst" in header.dataset;
  const valueOf = (row) => {
    const cell = row.cells[header.cellIndex];
    return numeric ? cell.dataset.value : cell.textContent;
  };
  const sorted = [...rows].sort((a, b) => {
    const [x, y] = [valueOf(a), valueOf(b)];
    if (!x || !y) return !x - !y; // what is undefined comes last in either direction
    const order = numeric ? x - y : alphabet.compare(x, y);
    return descending ? -order : order;
  });
  table.tBodies[0].append(...sorted);
  headers.forEach((other) => other.removeAttribute("aria-sort"));
  header.setAttribute("aria-sort", descending ? "descending" : "ascending");
}

function filter() {
  const words = filters.elements.site.value.trim().toLowerCase();
  const cohort = filters.elements.cohort?.value;
  for (const row of rows) {
    row.hidden = !row.dataset.site.includes(words) || Boolean(cohort && row.dataset.cohort !== cohort);
  }
  filters.elements.shown.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} shown`;
}

for (const header of headers) {
  const button = document.createElement("button");
  button.append(...header.childNodes);
  button.addEventListener("click", () => sortBy(header));
  header.append(button);
}
filters.addEventListener("input", filter);
filters.addEventListener("submit", (event) => event.preventDefault());
window.addEventListener("pageshow", filter); // going back restores the fields but not the rows
filters.hidden = false;
