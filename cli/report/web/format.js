// The report's data, and how its numbers and verdicts are written.

const report = JSON.parse(document.getElementById("data").textContent);
const unitsById = new Map(report.units.map((unit) => [unit.unit_id, unit]));

const FLAGGED = ["underpriced", "overpriced"];
const VERDICTS = {
  underpriced: "▼ Underpriced",
  fair: "● Fair",
  overpriced: "▲ Overpriced",
  unpublished: "Unpublished",
  unpriced: "Unpriced",
};

/** A function that writes a number in this style, and a dash for none. */
function numberStyle(options) {
  const style = new Intl.NumberFormat("en", { signDisplay: "negative", ...options });
  return (value) => (value === null ? "–" : style.format(value).replace("-", "−"));
}

const whole = numberStyle({ maximumFractionDigits: 0 });
const exact = numberStyle({ maximumFractionDigits: 2 });
const signed = numberStyle({ maximumFractionDigits: 2, signDisplay: "exceptZero" });
const signedTenths = numberStyle({
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
  signDisplay: "exceptZero",
});
const percent = numberStyle({ style: "percent" });
const signedPercent = numberStyle({
  style: "unit",
  unit: "percent",
  maximumFractionDigits: 0,
  signDisplay: "exceptZero",
});

const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

/** The whole prices that are fair for a unit. */
function fairRange(unit) {
  if (unit.fair_low === null) return "–";
  const [low, high] = [Math.ceil(Math.max(unit.fair_low, 0)), Math.floor(unit.fair_high)];
  return low >= high ? whole(high) : `${whole(low)}–${whole(high)}`;
}

/** Text for searching: no case, accents or punctuation. */
const folded = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}\p{P}]/gu, "");
