// The chosen faction and the open unit live in the address, as in #faction=Eldar&unit=ID.

const address = { faction: null, unit: null };

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const faction = given.get("faction");
  address.faction = report.factions.some((each) => each.faction === faction) ? faction : null;
  address.unit = given.get("unit");
}

/** The present address with some parts changed. */
function link(changes) {
  const parts = Object.entries({ ...address, ...changes }).filter(([, value]) => value !== null);
  return `#${new URLSearchParams(parts).toString().replaceAll("%2F", "/")}`;
}

/** Unlike setting `location.hash`, this never scrolls. */
function go(changes) {
  history.pushState(null, "", link(changes));
  dispatchEvent(new PopStateEvent("popstate"));
}

const inFaction = (row) => address.faction === null || row.faction === address.faction;
