// The table of every unit, which can be searched, filtered and sorted.

const UNITS_SHOWN = 25;
const collator = new Intl.Collator("en", { numeric: true });

/** For how many versions in a row, up to this one, a unit has been flagged as it is now. */
function streak({ verdict, history }) {
  if (!FLAGGED.includes(verdict)) return null;
  const broken = (_, at) =>
    history.verdict[at] !== verdict ||
    report.versions.length - history.index[at] !== history.index.length - at;
  return history.index.length - 1 - history.index.findLastIndex(broken);
}

function unitColumns() {
  const gap = (unit, text) =>
    element(`span.${unit.verdict}.${FLAGGED.includes(unit.verdict) ? "tone" : ""}`, text);
  const by = (name) => (unit) => unit[name];
  const verdict = (unit) => [
    badge(unit.verdict),
    unit.accepted && [" ", element("span.tag", "accepted")],
  ];
  const name = (unit) => [
    unitLink(unit),
    element("div.narrow", element("small", unit.faction), verdict(unit)),
  ];
  const computed = (unit) => [
    whole(unit.computed),
    unit.partial && element("span.star", { title: "Partial" }, "*"),
  ];
  const columns = [
    { title: "Unit", key: by("unit"), cell: name },
    { title: "Faction", style: "wide", key: by("faction"), cell: by("faction") },
    {
      title: "Published",
      style: "number",
      key: by("published"),
      cell: (unit) => whole(unit.published),
    },
    { title: "Computed", style: "number", key: by("computed"), cell: computed },
    { title: "Fair", style: "number.widest", key: by("fair_low"), cell: fairRange },
    {
      title: "Gap",
      style: "number",
      key: by("delta"),
      cell: (unit) => gap(unit, signed(unit.delta)),
    },
    {
      title: "Gap %",
      style: "number.wide",
      key: by("delta_pct"),
      cell: (unit) => gap(unit, signedPercent(unit.delta_pct)),
    },
    { title: "Verdict", style: "wide", key: by("verdict"), cell: verdict },
  ];
  const flaggedFor = (unit) => (streak(unit) ? counted(streak(unit), "version") : "–");
  if (report.versions.length > 2)
    columns.push({ title: "Flagged for", style: "number.widest", key: streak, cell: flaggedFor });
  return columns;
}

/** Units with no value come last, whichever the direction. */
function sorted(units, key, descending) {
  return units.toSorted((a, b) => {
    const [x, y] = [key(a), key(b)];
    if (x === null || y === null) return (x === null) - (y === null);
    return (descending ? -1 : 1) * (typeof x === "string" ? collator.compare(x, y) : x - y);
  });
}

function startUnits() {
  const columns = unitColumns();
  const node = byId("unit-table");
  const searchable = new Map(
    report.units.map((unit) => [unit, folded(`${unit.unit} ${unit.faction}`)]),
  );
  let [verdict, order, descending] = [null, null, false];

  const heading = (column, index) => {
    const onclick = () => {
      descending = column === order ? !descending : column.style?.includes("number");
      order = column;
      show();
      node.querySelectorAll("th button")[index].focus();
    };
    const cell = headingCell({ ...column, title: element("button", { onclick }, column.title) });
    if (column === order) cell.ariaSort = descending ? "descending" : "ascending";
    return cell;
  };

  function show() {
    const words = folded(byId("search").value).split(/\s+/);
    const found = report.units.filter(
      (unit) => inFaction(unit) && words.every((word) => searchable.get(unit).includes(word)),
    );
    showChips(
      byId("verdicts"),
      VERDICTS,
      found.map((unit) => unit.verdict),
      verdict,
      (chosen) => {
        verdict = chosen;
        show();
      },
    );
    const units = found.filter((unit) => verdict === null || unit.verdict === verdict);
    showSome(
      node,
      order ? sorted(units, order.key, descending) : units,
      (rows) => table(columns, rows, { heading }),
      {
        limit: UNITS_SHOWN,
        noun: "unit",
        empty: `No unit matches${address.faction === null ? "" : ` in ${address.faction}`}.`,
      },
    );
  }

  byId("search").oninput = show;
  byId("partial-key").hidden = !report.units.some((unit) => unit.partial);
  node.onclick = ({ target }) => {
    if (!target.closest("a") && getSelection().isCollapsed)
      target.closest("tbody tr")?.querySelector("a").click();
  };
  return show;
}
