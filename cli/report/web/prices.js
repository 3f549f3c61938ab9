// A fitted formula's price list, and how well it fits each army.

function startPrices() {
  const { fit } = report;
  const spec = report.charts.prices;
  const price = (value) => signedTenths(value) + (fit.scale === "log" && value !== null ? "%" : "");
  fill(byId("fit-note"), fitInWords(fit));
  fill(
    byId("prices-note"),
    `All else being equal. Each line is a ${percent(fit.coverage_stated)} range, and a hollow dot’s range includes zero.`,
  );

  const chart = mountChart(byId("price-chart"), spec, { adapt: placeLabels });
  const everything = byId("every-price");
  everything.checked = spec.params.find((each) => each.name === "everything").value;
  everything.onchange = () => chart.set("everything", everything.checked);

  const prices = spec.datasets.prices;
  const columns = [
    {
      title: "Feature",
      cell: (row) => [
        row.feature,
        element("small", `${row.step} · ${counted(row.carriers, "unit")}`),
      ],
    },
    { title: "Price", style: "number", cell: (row) => price(row.price) },
    {
      title: "Range",
      style: "number",
      cell: (row) => `${signedTenths(row.low)} to ${price(row.high)}`,
    },
    prices.some((row) => row.stated !== null) && {
      title: "Stated",
      style: "number.wide",
      cell: (row) => price(row.stated),
    },
  ];
  fill(byId("price-table"), table(columns.filter(Boolean), prices));

  const levels = fit.armies.some((army) => army.level !== null);
  fill(
    byId("armies-note"),
    "The error is in points. R² is the share of the variation in an army’s prices that the fit explains; a small army has none.",
    levels && " The level is what the army pays over the average.",
  );
  const armyColumns = [
    { title: "Army", cell: (army) => army.faction },
    { title: "Units", style: "number.wide", cell: (army) => whole(army.units) },
    levels && { title: "Level", style: "number", cell: (army) => price(army.level) },
    { title: "Median error", style: "number", cell: (army) => whole(army.median_error) },
    { title: "R²", style: "number", cell: (army) => percent(army.r2) },
  ];
  const rowStyle = (army) => (army.faction === address.faction ? "chosen" : "");
  return () => fill(byId("armies"), table(armyColumns.filter(Boolean), fit.armies, { rowStyle }));
}

/** On a phone there is no room beside a range, so its name goes above it. */
function placeLabels({ encoding, params, width }) {
  encoding.y.axis.labelLimit = 0.45 * width;
  if (width >= 480) return;
  Object.assign(encoding.y.axis, {
    labelAlign: "left",
    labelPadding: 0,
    labelOffset: -13,
    labelLimit: width - 60,
    zindex: 1,
    grid: false,
  });
  encoding.y.scale.padding = 0.8;
  params.find((each) => each.name === "row").value = 34;
}

function fitInWords(fit) {
  if (fit.r2_held_out === null)
    return `All ${counted(fit.units, "unit")} cost the same, so there is nothing to explain.`;
  const what = `${fit.scale === "log" ? "log points" : "points"}${fit.armies_pooled ? " within armies" : ""}`;
  return [
    `Over ${counted(fit.units, "unit")}, ${counted(fit.features, "feature")} explain ${percent(fit.r2_held_out)} of the variation in ${what},`,
    `on ${fit.held_out_by === "faction" ? "armies" : "units"} that the fit never saw.`,
    `The median error is ${counted(Math.round(fit.median_error_points), "point")},`,
    `and the ${percent(fit.coverage_stated)} range held ${percent(fit.coverage_held_out)} of their prices.`,
  ].join(" ");
}
