// What changed since the version that the report is compared with, and why.

const CHANGES_SHOWN = 12;
const CAUSES_SHOWN = 4;
const STATUSES = {
  new: "Newly flagged",
  flipped: "Flipped",
  resolved: "Resolved",
  changed: "Changed",
  added: "Added",
  removed: "Removed",
  persisting: "Still flagged",
};

function comparedWith() {
  const { version, formula } = report.changes;
  return formula === report.about.formula ? version : `${version} under ${formula}`;
}

function startChanges() {
  fill(byId("changes-title"), `What changed since ${comparedWith()}`);
  fill(
    byId("changes-note"),
    "A number in brackets is what a change did to the computed cost.",
    report.fit && " Units that only drifted with the fit, and kept their verdict, are not listed.",
  );
  let status = null;
  return function show() {
    const rows = report.changes.rows.filter(inFaction);
    showChips(
      byId("statuses"),
      STATUSES,
      rows.map((row) => row.status),
      status,
      (chosen) => {
        status = chosen;
        show();
      },
    );
    const listed = rows.filter((row) => status === null || row.status === status);
    showSome(byId("change-list"), listed, entries(changeEntry), {
      limit: CHANGES_SHOWN,
      noun: "unit",
      empty: "No unit changed.",
    });
  };
}

function changeEntry(row) {
  const name = row.status === "removed" ? element("b", row.unit) : unitLink(row);
  const about = element(
    "div",
    name,
    element("small", `${row.faction} · ${STATUSES[row.status].toLowerCase()}`),
  );
  return element("li.change", about, movement(row), causesOf(row, CAUSES_SHOWN));
}

/** A unit's verdict and costs, before and after. */
function movement(row) {
  const sides = { added: ["after"], removed: ["before"] }[row.status] ?? ["before", "after"];
  const moved = (name, write) => [...new Set(sides.map((side) => write(row[`${name}_${side}`])))];
  const verdicts = moved("verdict", String).map((verdict, at) => [at > 0 && " → ", badge(verdict)]);
  const costs = ["published", "computed"].map(
    (name) => `${name} ${moved(name, whole).join(" → ")}`,
  );
  return element("div", verdicts, element("small", costs.join(", ")));
}

function causesOf({ causes, changes }, limit = Infinity) {
  const list = (texts) =>
    element(
      "ul",
      texts.map((text) => element("li", text.replaceAll(" -> ", " → "))),
    );
  const rest = changes.length > limit + 1 ? changes.slice(limit) : [];
  return element(
    "div.causes",
    causes.map((cause) => [element("span.tag", cause), " "]),
    list(changes.slice(0, changes.length - rest.length)),
    rest.length > 0 && element("details", element("summary", `${rest.length} more`), list(rest)),
  );
}
