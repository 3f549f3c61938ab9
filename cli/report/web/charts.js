// Vega-Lite charts that fit their place on the page, and their tooltips.

const EMBEDDING = {
  mode: "vega-lite",
  renderer: "svg",
  actions: false,
  defaultStyle: false,
  tooltip: showTooltip,
};

/** Draw a spec, and again whenever its place changes width. `adapt` fits a copy of it to a width. */
function mountChart(node, spec, { adapt, onclick } = {}) {
  const params = structuredClone(spec.params);
  let drawing, width;
  const erase = () => drawing?.then((drawn) => drawn.finalize());
  const draw = async () => {
    if (!node.clientWidth || node.clientWidth === width) return;
    width = node.clientWidth;
    const fitted = structuredClone({ ...spec, width, params });
    adapt?.(fitted);
    erase();
    drawing = vegaEmbed(node, fitted, EMBEDDING);
    (await drawing).view.addEventListener(
      "click",
      (_, item) => item?.tooltip && onclick?.(item.datum),
    );
  };
  // Drawing changes the node's height, which an observer may not do while it is being told.
  const observer = new ResizeObserver(() => setTimeout(draw));
  observer.observe(node);
  return {
    set(name, value) {
      params.find((each) => each.name === name).value = value;
      drawing?.then(({ view }) => view.signal(name, value).resize().runAsync());
    },
    remove() {
      observer.disconnect();
      erase();
    },
  };
}

function showTooltip(_handler, event, _item, fields) {
  const tooltip = byId("tooltip");
  if (!fields) return hideTooltip();
  const [[, title], ...rest] = Object.entries(fields);
  const facts = rest.map(([name, value]) => [
    element("dt", name),
    element("dd", element("b", value)),
  ]);
  fill(tooltip, element("b", title), element("dl.about", facts)).togglePopover(true);
  const beside = (at, size, room) =>
    `${Math.max(4, at + size + 18 > room ? at - size - 14 : at + 14)}px`;
  tooltip.style.left = beside(event.clientX, tooltip.offsetWidth, innerWidth);
  tooltip.style.top = beside(event.clientY, tooltip.offsetHeight, innerHeight);
}

const hideTooltip = () => byId("tooltip").togglePopover(false);
