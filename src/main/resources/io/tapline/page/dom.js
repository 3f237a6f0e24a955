// Users' text only ever goes into textContent, and so stays text.

export const pageData = JSON.parse(document.getElementById("data").textContent);

export function append(parent, tag, textContent = "", properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent, ...properties }));
}

/** Each column has a heading, and a function that gives a row's text or fills its cell. */
export function appendTable(parent, columns, rows) {
  const table = append(parent, "table");
  const head = table.createTHead().insertRow();
  for (const heading of Object.keys(columns)) append(head, "th", heading);
  const body = table.createTBody();
  for (const row of rows) {
    const line = body.insertRow();
    for (const [heading, fill] of Object.entries(columns)) {
      const cell = line.insertCell();
      cell.dataset.heading = heading;
      const text = fill(row, cell);
      if (typeof text === "string") cell.textContent = text;
    }
  }
}

/** Draws anew only when the content has changed, which spares the reader's focus and selection. */
export function redraw(parent, content, draw) {
  const drawn = JSON.stringify(content);
  if (parent.drawn === drawn) return;
  parent.drawn = drawn;
  const focused = parent.contains(document.activeElement) && document.activeElement.href;
  parent.replaceChildren();
  draw(parent);
  [...parent.querySelectorAll("a")].find((link) => link.href === focused)?.focus({ preventScroll: true });
}
