// Start each section, and keep them in step with the address.

const starters = {
  summary: startSummary,
  units: startUnits,
  changes: report.changes && startChanges,
  prices: report.fit && startPrices,
  gaps: startGaps,
};

/** For each section, a function that shows it for the chosen faction. */
const sections = Object.entries(starters).flatMap(([id, start]) => {
  const section = byId(id);
  section.hidden = !start;
  if (!start) return [];
  section.tabIndex = -1;
  const onclick = () => {
    section.scrollIntoView();
    section.focus({ preventScroll: true });
  };
  document.querySelector("nav").append(element("button", { onclick }, section.dataset.title));
  return start();
});
const showUnit = startUnit();
let shown = { unit: null };

function follow() {
  readAddress();
  const before = shown;
  shown = { ...address };
  if (address.faction !== before.faction) {
    byId("faction").value = address.faction ?? "";
    for (const show of sections) show();
  }
  if (address.unit !== before.unit) showUnit();
}

byId("faction").append(...report.factions.map(({ faction }) => new Option(faction, faction)));
byId("faction").hidden = report.factions.length < 2;
byId("faction").onchange = ({ target }) => go({ faction: target.value || null });

byId("theme").onclick = () => {
  const { style } = document.documentElement;
  const dark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
};

addEventListener("popstate", follow);
addEventListener("scroll", hideTooltip, { capture: true, passive: true });
follow();
