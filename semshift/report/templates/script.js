const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function sortBy(heading, descending) {
  const table = heading.closest("table"), numeric = heading.matches(".number, .ordered");
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = descending ? "descending" : "ascending";
  const value = body => (cell => cell.dataset.value ?? cell.textContent)(body.rows[0].cells[heading.cellIndex]);
  const order = (a, b) => (numeric ? a - b : a.localeCompare(b, "ru")) * (descending ? -1 : 1);
  // Empty cells stay last either way.
  table.append(...[...table.tBodies].sort((a, b) => !value(a) - !value(b) || order(value(a), value(b))));
}

for (const heading of all("table.sortable th[data-name]")) {
  const name = heading.dataset.name, address = new URL(location), sort = address.searchParams.get("sort");
  if (sort === name || sort === `-${name}`) sortBy(heading, sort !== name);
  heading.querySelector("button").addEventListener("click", () => {
    const greatestFirst = heading.matches(".number") && !["p", "q"].includes(name);
    const descending = heading.ariaSort ? heading.ariaSort === "ascending" : greatestFirst;
    sortBy(heading, descending);
    address.searchParams.set("sort", (descending ? "-" : "") + name);
    history.replaceState(null, "", address);
  });
}

for (const button of all("button.copy")) {
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.dataset.copy);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

for (const select of all("form.mark select")) {
  select.addEventListener("change", () => {
    const name = select.value || prompt("A name for the new sense");
    if (!name) return select.form.reset();
    select.form.elements.name.value = name;
    select.form.submit();
  });
}

addEventListener("submit", event => {
  if (event.target.method === "post" && document.body.ariaBusy) return event.preventDefault();
  if (event.target.method === "post") document.body.ariaBusy = "true";
  // Empty fields would only clutter the address.
  else for (const field of event.target.elements) if (field.name && !field.value) field.disabled = true;
});
addEventListener("pageshow", () => {
  document.body.ariaBusy = null;
  for (const field of all("form :disabled")) field.disabled = false;
});

if (document.querySelector(".review")) {
  addEventListener("keydown", event => {
    if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
    // By the key's place, so that a Russian layout works too.
    const target = document.querySelector(`[data-key="${event.code.replace(/^(Key|Digit|Numpad)/, "").toLowerCase()}"]`);
    if (!target) return;
    event.preventDefault();
    target.matches("input") ? target.focus() : target.click();
  });
}

for (const waiting of all("[data-job]")) {
  const poll = async () => {
    const state = await (await fetch(`${waiting.dataset.job}?state=1`)).json();
    if (state.ended) return location.replace(waiting.dataset.job);
    waiting.querySelector("[role=status]").textContent = state.step;
    const bar = waiting.querySelector("progress");
    state.share === null ? bar.removeAttribute("value") : (bar.value = state.share);
    setTimeout(poll, 300);
  };
  poll();
}

addEventListener("beforeprint", () => all("article details:not(.correct)").forEach(details => (details.open = true)));
