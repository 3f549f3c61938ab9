// Pieces of the page. Text only ever enters it as text nodes, so no name can become markup.

const byId = (id) => document.getElementById(id);

/** `element("td.number", {onclick}, "12")`. The attributes are optional; empty children are skipped. */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value !== null) node.setAttribute(name, value);
  }
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const badge = (verdict) => element(`span.badge.${verdict}`, VERDICTS[verdict]);

const unitLink = ({ unit_id, unit }) => element("a", { href: link({ unit: unit_id }) }, unit);

/** Show the first rows of a long list, with a button for the rest. `draw` makes a list or table. */
function showSome(node, rows, draw, { limit, noun, empty }) {
  if (!rows.length) return fill(node, element("p.note", { role: "status" }, empty));
  const list = draw(rows.slice(0, limit));
  if (rows.length <= limit) return fill(node, list);
  const showAll = () => {
    fill(node, draw(rows));
    const firstNew = node.querySelectorAll("tbody > tr, .entries > li")[limit];
    firstNew.tabIndex = -1;
    firstNew.focus({ preventScroll: true });
  };
  const count = element("span.note", `${whole(limit)} of ${counted(rows.length, noun)}`);
  return fill(
    node,
    list,
    element("div.more", count, element("button.quiet", { onclick: showAll }, "Show all")),
  );
}

const entries = (draw) => (rows) => element("ul.entries", rows.map(draw));

/** Each column has a `title` and a `cell` function, and may have a `style` of class names. */
function table(columns, rows, { rowStyle = () => "", heading = headingCell } = {}) {
  const cells = (row) => columns.map(({ style = "", cell }) => element(`td.${style}`, cell(row)));
  return element(
    "table",
    element("thead", element("tr", columns.map(heading))),
    element(
      "tbody",
      rows.map((row) => element(`tr.${rowStyle(row)}`, cells(row))),
    ),
  );
}

const headingCell = ({ title, style = "" }) => element(`th.${style}`, { scope: "col" }, title);

/** Buttons of which one is pressed: "All", whose value is null, and each title that some row has. */
function showChips(node, titles, values, chosen, choose) {
  const groups = Map.groupBy(values, (value) => value);
  const chip = (value, title, count) => {
    const onclick = () => {
      choose(value);
      node.querySelector('[aria-pressed="true"]').focus();
    };
    return element(
      "button",
      { "aria-pressed": value === chosen, onclick },
      `${title} ${whole(count)}`,
    );
  };
  const offered = Object.entries(titles).filter(([value]) => groups.has(value) || value === chosen);
  fill(
    node,
    chip(null, "All", values.length),
    offered.map(([value, title]) => chip(value, title, groups.get(value)?.length ?? 0)),
  );
}

/** A bar between two places from 0 to 1. */
function bar(from, to, style = "") {
  const place = `left: ${100 * Math.min(from, to)}%; width: ${100 * Math.abs(to - from)}%`;
  return element("div.track", element(`div.${style}`, { style: place }));
}
