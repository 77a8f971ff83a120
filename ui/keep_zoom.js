// Streamlit replaces a chart whenever its figure changes, which loses the zoom. This carries the
// zoom over to the new chart for as long as the figure's `uirevision` stays the same.
if (!window.lafitaKeepsZoom) {
  window.lafitaKeepsZoom = true;
  const watched = new WeakSet();
  let kept = {};

  const rangesOf = ({ layout }) => {
    const axes = Object.keys(layout).filter((key) => /^[xy]axis/.test(key)).sort();
    return JSON.stringify(Object.fromEntries(axes.map((key) => [`${key}.range`, layout[key].range])));
  };

  const restore = (chart) => {
    if (kept.view !== chart.layout.uirevision) kept = {};
    else if (kept.ranges !== rangesOf(chart)) window.Plotly.relayout(chart, JSON.parse(kept.ranges));
  };

  const watch = (chart) => {
    watched.add(chart);
    chart.on("plotly_relayout", (change) => {
      if (Object.keys(change).some((key) => key.includes("range"))) {
        kept = { view: chart.layout.uirevision, ranges: rangesOf(chart) };
      }
    });
    chart.on("plotly_react", () => restore(chart));
    restore(chart);
  };

  new MutationObserver(() => {
    for (const chart of document.querySelectorAll(".st-key-panels .js-plotly-plot")) {
      if (chart.on && chart.layout && !watched.has(chart)) watch(chart);
    }
  }).observe(document.body, { childList: true, subtree: true });
}
