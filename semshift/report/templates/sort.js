for (const button of document.querySelectorAll("table.sortable th button")) {
  button.addEventListener("click", () => {
    const heading = button.parentElement, body = heading.closest("table").tBodies[0];
    const numeric = heading.classList.contains("number");
    const descending = heading.ariaSort ? heading.ariaSort === "ascending" : numeric;
    for (const other of heading.parentElement.cells) other.ariaSort = null;
    heading.ariaSort = descending ? "descending" : "ascending";
    const value = row => row.cells[heading.cellIndex].dataset.value ?? row.cells[heading.cellIndex].textContent;
    const order = (a, b) => (numeric ? a - b : a.localeCompare(b, "ru")) * (descending ? -1 : 1);
    // Empty cells stay last either way.
    body.append(...[...body.rows].sort((a, b) => !value(a) - !value(b) || order(value(a), value(b))));
  });
}
