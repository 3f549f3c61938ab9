// Units that the formula cannot price, and faults in the source data.

const GAPS_SHOWN = 8;
const NAMES_SHOWN = 6;

function startGaps() {
  return () => {
    const unpriced = report.units.filter((unit) => unit.verdict === "unpriced" && inFaction(unit));
    const reasons = [...Map.groupBy(unpriced, (unit) => unit.reason)].sort(
      ([, a], [, b]) => b.length - a.length,
    );
    showSome(
      byId("unpriced"),
      reasons,
      entries(([reason, units]) => element("li", reason, unitNames(units))),
      {
        limit: GAPS_SHOWN,
        noun: "reason",
        empty: "The formula prices every unit.",
      },
    );

    const faults = report.faults
      .map((fault) => ({
        ...fault,
        affected: fault.units.map((id) => unitsById.get(id)).filter(inFaction),
      }))
      .filter((fault) => fault.affected.length || !fault.units.length);
    showSome(byId("faults"), faults, entries(faultEntry), {
      limit: GAPS_SHOWN,
      noun: "fault",
      empty: "None was found.",
    });
  };
}

function unitNames(units) {
  const mixed = new Set(units.map((unit) => unit.faction)).size > 1;
  const links = element(
    "small",
    units.map((unit, at) => [at > 0 && ", ", unitLink(unit), mixed && ` (${unit.faction})`]),
  );
  if (units.length <= NAMES_SHOWN) return links;
  return element("details", element("summary.note", counted(units.length, "unit")), links);
}

function faultEntry({ file, field, text, problem, correction, corrected, affected }) {
  const reading = [
    text && element("p", "says ", element("code", text)),
    corrected && element("p", correction ? ["read as ", element("code", correction)] : "corrected"),
  ];
  return element(
    "li.change",
    element(
      "div",
      element("b", field ?? file),
      field && element("small", file),
      unitNames(affected),
    ),
    element("div", problem),
    element("div.note", reading),
  );
}
