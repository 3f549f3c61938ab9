// The top of the page: what was audited, the counts, the scatter and the factions.

const EXTREMES_SHOWN = 5;
const FACTIONS_IN_ONE_TABLE = 16;
const ROOMY = matchMedia("(width >= 70rem)");

function startSummary() {
  const { about } = report;
  const words = (...parts) =>
    parts
      .filter(Boolean)
      .join(" · ")
      .replace(/`(.*?)`/g, "“$1”");
  const named = (name, rest) => [element("b", name), rest && ` · ${rest}`];
  const facts = {
    Version: named(about.version, about.date),
    Formula: named(about.formula, words(about.formula_description, about.formula_source)),
    Source: words(about.source),
  };
  fill(
    byId("about"),
    Object.entries(facts).map(([title, fact]) => [element("dt", title), element("dd", fact)]),
  );
  fill(byId("rule"), fairnessRule());
  fill(byId("credit"), `Snapshot ${about.snapshot}. `, about.licence);

  ROOMY.onchange = showFactions;

  const spec = report.charts.scatter;
  byId("scatter-card").hidden = !spec;
  const scatter =
    spec &&
    mountChart(byId("scatter"), spec, {
      adapt: (fitted) => (fitted.height = Math.min(Math.round(fitted.width * 1.15), 600)),
      onclick: (unit) => go({ unit: unit.unit_id }),
    });

  return () => {
    const units = report.units.filter(inFaction);
    showTiles(units);
    fill(
      byId("extremes"),
      FLAGGED.map((verdict) => extremes(units, verdict)),
    );
    showFactions();
    scatter?.set("faction", address.faction);
  };
}

function fairnessRule() {
  const { step, tolerance, fitted, coverage } = report.rules;
  let fair = `that cost, rounded to the nearest ${step === 1 ? "point" : step}`;
  if (tolerance)
    fair = `within ${exact(tolerance)} point${tolerance === 1 ? "" : "s"} of that cost`;
  if (fitted && tolerance === null)
    fair = `in the range that the fit expects, which is drawn to hold about ${percent(coverage)} of prices`;
  return [
    `A formula computes each unit’s cost from its stats, and a published price is fair if it is ${fair}.`,
    fitted && " A gap is a question, not a verdict: it holds all that the fit cannot see.",
  ];
}

function showTiles(units) {
  const count = (verdict) => units.filter((unit) => unit.verdict === verdict).length;
  const [unpriced, unpublished] = [count("unpriced"), count("unpublished")];
  const judged = units.length - unpriced - unpublished;
  const why = [
    unpriced && `${whole(unpriced)} unpriced`,
    unpublished && `${whole(unpublished)} unpublished`,
  ];
  const tile = (style, title, figure, note) =>
    element(
      `div.card.tile.${style}`,
      element("p.tone", title),
      element("p.figure", whole(figure)),
      element("p.note", note),
    );
  const share = (verdict) =>
    judged ? `${percent(count(verdict) / judged)} of ${counted(judged, "price")}` : "";
  fill(
    byId("tiles"),
    ["underpriced", "fair", "overpriced"].map((verdict) =>
      tile(verdict, VERDICTS[verdict], count(verdict), share(verdict)),
    ),
    tile("unpriced", "Not judged", unpriced + unpublished, why.filter(Boolean).join(", ")),
  );
}

function extremes(units, verdict) {
  const worst = units
    .filter((unit) => unit.verdict === verdict && !unit.accepted)
    .slice(0, EXTREMES_SHOWN);
  const entry = (unit) =>
    element(
      "li",
      element("div.line", unitLink(unit), element("span.tone.number", signed(unit.delta))),
      element(
        "small",
        `${whole(unit.published)}, expected ${whole(unit.expected)}`,
        unit.partial && " (partial)",
        ` · ${unit.faction}`,
      ),
    );
  const list = worst.length ? entries(entry)(worst) : element("p.note", "None.");
  return element(`div.card.${verdict}`, element("h2", `Most ${verdict}`), list);
}

function showFactions() {
  const unjudged = (row) => row.unpriced + row.unpublished;
  const choose = ({ faction }) => {
    const chosen = faction === address.faction;
    const onclick = () => {
      go({ faction: chosen ? null : faction });
      [...byId("factions").querySelectorAll("button")]
        .find((each) => each.textContent === faction)
        .focus();
    };
    return element("button", { "aria-pressed": chosen, onclick }, faction);
  };
  const stack = (row) => {
    const parts = {
      underpriced: row.underpriced,
      fair: row.fair,
      overpriced: row.overpriced,
      unpriced: unjudged(row),
    };
    const present = Object.entries(parts).filter(([, count]) => count);
    return element(
      "div.stack",
      present.map(([style, count]) => element(`div.${style}`, { style: `flex: ${count}` })),
    );
  };
  const count = (title, verdict) => ({
    title: element(`span.tone.${verdict}`, title),
    style: "number",
    cell: (row) => whole(row[verdict]),
  });
  const columns = () => [
    { title: "Faction", cell: choose },
    { title: "Share", style: "share", cell: stack },
    count("▼\u00a0Under", "underpriced"),
    count("Fair", "fair"),
    count("▲\u00a0Over", "overpriced"),
    { title: "Not judged", style: "number.wide", cell: (row) => whole(unjudged(row)) },
  ];
  const rowStyle = (row) => (row.faction === address.faction ? "chosen" : "");
  const { factions } = report;
  const half = Math.ceil(factions.length / 2);
  const halves =
    ROOMY.matches && factions.length > FACTIONS_IN_ONE_TABLE
      ? [factions.slice(0, half), factions.slice(half)]
      : [factions];
  fill(
    byId("factions"),
    halves.map((rows) => table(columns(), rows, { rowStyle })),
  );
}
