// One unit, opened over the page: its verdict, its terms as a waterfall, and its history.

function startUnit() {
  const dialog = byId("unit");
  const title = document.title;
  let chart;
  dialog.onclose = () => address.unit !== null && !dialog.open && go({ unit: null });
  dialog.onclick = ({ target }) => target === dialog && dialog.close();

  return () => {
    chart?.remove();
    hideTooltip();
    document.title = title;
    if (address.unit === null) return dialog.close();
    const unit =
      unitsById.get(address.unit) ??
      report.units.find((each) => folded(each.unit) === folded(address.unit));
    const line = element("div.chart", {
      role: "img",
      "aria-label": "Published and computed cost in each version",
    });
    const missing = "This report has no such unit. The link may be for another version.";
    const parts = unit
      ? [
          unitHeading(unit.unit, unit.faction),
          verdictOn(unit),
          waterfall(unit),
          latestChange(unit),
          historyOf(unit, line),
        ]
      : [unitHeading(address.unit, missing)];
    fill(dialog, element("div", parts));
    if (unit) document.title = `${unit.unit} · ${title}`;
    if (line.isConnected) chart = mountChart(line, historyChart(unit));
    dialog.showModal();
    dialog.scrollTop = 0;
  };
}

function unitHeading(name, note) {
  const copy = async ({ target }) => {
    try {
      await navigator.clipboard.writeText(location.href);
      target.textContent = "Copied";
    } catch {
      target.textContent = "Copy it from the address bar";
    }
  };
  return element(
    "div.masthead",
    element("div", element("h2", { id: "unit-name" }, name), element("p.note", note)),
    element("button.quiet", { onclick: copy, "aria-live": "polite" }, "Copy link"),
    element("button.quiet", { onclick: () => byId("unit").close(), autofocus: "" }, "Close"),
  );
}

function verdictOn(unit) {
  const figure = (title, ...value) =>
    element("div", element("dt.note", title), element("dd.figure", value));
  const callout = (title, text) => text && element("p.callout", element("b", `${title}: `), text);
  const share = unit.delta_pct ? ` (${signedPercent(unit.delta_pct)})` : "";
  const versions = streak(unit) > 1 && ` for ${counted(streak(unit), "version")} in a row`;
  return [
    element("p", badge(unit.verdict), element("span.note", versions)),
    element(
      "dl.costs",
      figure("Published", whole(unit.published)),
      figure("Computed", exact(unit.computed)),
      figure("Fair", fairRange(unit)),
      figure(
        unit.expected === null ? "Gap" : `Gap from ${whole(unit.expected)}`,
        signed(unit.delta),
        share,
      ),
    ),
    callout("Accepted", unit.accepted),
    callout(unit.partial ? "Partial" : "No cost", unit.reason),
  ];
}

function waterfall(unit) {
  if (!unit.terms.length) return null;
  let sum = 0;
  const steps = unit.terms.map(({ term, input, points }) => ({
    term,
    input,
    written: signed(points),
    from: sum,
    to: (sum += points),
    style: points < 0 ? "down" : "",
  }));
  const total = (term, to, style) => ({
    term,
    written: exact(to),
    from: 0,
    to,
    style,
    total: true,
  });
  steps.push(total("Computed", unit.computed, "sum"));
  if (unit.published !== null) steps.push(total("Published", unit.published, unit.verdict));
  const ends = [0, ...steps.map((step) => step.to)];
  const [least, most] = [Math.min(...ends), Math.max(...ends)];
  const place = (points) => (points - least) / (most - least || 1);
  const columns = [
    { title: "Term", cell: (step) => [step.term, " ", element("small", step.input)] },
    { title: "Points", style: "number", cell: (step) => step.written },
    {
      title: "Running total",
      style: "share",
      cell: (step) => step.from !== step.to && bar(place(step.from), place(step.to), step.style),
    },
  ];
  return [
    element("h3", "What it pays for"),
    element(
      "div.waterfall",
      table(columns, steps, { rowStyle: (step) => (step.total ? "total" : "") }),
    ),
  ];
}

function latestChange(unit) {
  const row = report.changes?.rows.find(
    (each) => each.unit_id === unit.unit_id && each.status !== "removed",
  );
  return (
    row && [
      element("h3", `Since ${comparedWith()}: ${STATUSES[row.status].toLowerCase()}`),
      movement(row),
      causesOf(row),
    ]
  );
}

/** A row for each version from the unit's first, with no costs while it was away. */
function historyRows({ history }) {
  return report.versions.slice(history.index[0]).map((version, after) => {
    const at = history.index.indexOf(history.index[0] + after);
    const row = Object.fromEntries(
      Object.entries(history).map(([name, values]) => [name, values[at] ?? null]),
    );
    return { ...row, version, written: whole(row.computed) };
  });
}

function historyChart(unit) {
  const { published, computed, fair_low, fair_high } = unit.history;
  const costs = [...published, ...computed, ...fair_low, ...fair_high].filter(
    (cost) => cost !== null,
  );
  const spec = structuredClone(report.charts.history);
  // The margin keeps a drift of a point or two from looking like a cliff.
  const margin = Math.max(1, 0.1 * Math.max(...costs));
  spec.encoding.y.scale = {
    domain: [Math.min(...costs) - margin, Math.max(...costs) + margin],
    zero: false,
  };
  return { ...spec, datasets: { history: historyRows(unit) } };
}

function historyOf(unit, line) {
  const rows = historyRows(unit);
  if (rows.length < 2) return null;
  const turns = rows.filter(
    (row, at) => row.published !== rows[at - 1]?.published || row.verdict !== rows[at - 1].verdict,
  );
  const columns = [
    { title: "From", cell: (row) => row.version },
    { title: "Published", style: "number", cell: (row) => whole(row.published) },
    { title: "Computed", style: "number", cell: (row) => row.written },
    { title: "Verdict", cell: (row) => (row.verdict ? badge(row.verdict) : "not listed") },
  ];
  const plottable = rows.some((row) => row.published !== null || row.computed !== null);
  return [
    element("h3", "History"),
    plottable && line,
    element(
      "details",
      element("summary", "Each change of price or verdict"),
      table(columns, turns),
    ),
  ];
}
