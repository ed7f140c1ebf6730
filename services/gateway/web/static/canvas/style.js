// How nodes and edges look, in the page's own colours.

/** @returns {import("cytoscape").StylesheetJson} */
export function style() {
  const css = getComputedStyle(document.documentElement);
  const colour = (/** @type {string} */ name) => css.getPropertyValue("--" + name).trim();
  /** @type {(selector: string, name: string) => import("cytoscape").StylesheetJsonBlock} */
  const tone = (selector, name) => ({ selector, style: { "background-color": colour(name + "-soft"), "border-color": colour(name) } });
  /** @type {(selector: string, name: string) => import("cytoscape").StylesheetJsonBlock} */
  const line = (selector, name) => ({ selector, style: { "line-color": colour(name), "target-arrow-color": colour(name) } });
  // Text too small to read is not drawn, which is most of what keeps a large drawing smooth.
  const text = { color: colour("ink"), "font-family": "sans-serif", "font-size": 13, "min-zoomed-font-size": 6 };
  return [
    {
      selector: "node",
      style: {
        ...text, label: "data(text)", shape: "round-rectangle", width: 164, height: 42, "text-valign": "center", "text-wrap": "wrap", "line-height": 1.3,
        "background-color": colour("sunk"), "border-width": 1, "border-color": colour("muted"),
      },
    },
    { selector: "node.transaction", style: { shape: "rectangle", width: 104, height: 34, "font-size": 12, "background-color": colour("card") } },
    { selector: "node.named", style: { width: 164 } },
    tone("node.focus", "warn"), tone("node.illicit", "bad"), tone("node.mixer", "mixer"), tone("node.service", "accent"),
    { selector: "node.bold", style: { "border-width": 4 } },
    { selector: "node.folded", style: { "background-color": colour("card"), "border-style": "dashed", "border-width": 2 } },
    { selector: "node.noted", style: { "border-style": "double", "border-width": 6 } },
    { selector: "node.chosen", style: { "outline-width": 3, "outline-offset": 2, "outline-color": colour("ink") } },
    {
      selector: "edge",
      style: {
        ...text, "font-size": 12, width: "data(width)", "curve-style": "bezier", "target-arrow-shape": "triangle", "arrow-scale": 0.7,
        "source-endpoint": "0 50%", "target-endpoint": "0 -50%",
        "target-label": "data(above)", "target-text-margin-y": -20, "source-label": "data(below)", "source-text-margin-y": 16,
        "text-background-color": colour("card"), "text-background-opacity": 1, "text-background-padding": "1px",
      },
    },
    { selector: "edge.bent", style: { "curve-style": "segments", "edge-distances": "node-position", "segment-weights": "data(along)", "segment-distances": "data(off)" } },
    line("edge", "bad"), line("edge.backward", "accent"), line("edge.guess", "mixer"),
    { selector: "edge.guess", style: { "line-style": "dashed" } },
  ];
}
