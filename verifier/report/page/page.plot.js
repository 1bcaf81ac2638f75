// How the bounds and times of a sweep grow.
"use strict";

const PLOT = { width: 380, height: 230, left: 52, right: 14, top: 24, bottom: 38 };

/** @type {Record<string, (item: SweepCase) => number>} */
const ABSCISSAS = {
  "agents": ({ agents }) => agents,
  "greatest cover time": ({ cover }) => Math.max(0, ...cover),
  "least cover time": ({ cover }) => (cover.length > 0 ? Math.min(...cover) : 0),
};

/** @param {number} figure */
function shortly(figure) {
  return String(Number.isInteger(figure) ? figure : Number(figure.toPrecision(4)));
}

/**
 * A few round whole numbers that enclose these.
 * @param {number} low
 * @param {number} high
 */
function ticksFor(low, high) {
  let gap = 1;
  for (let i = 0; (high - low) / gap > 6; ++i) gap *= i % 3 === 1 ? 2.5 : 2;
  const first = Math.floor(low / gap);
  return Array.from({ length: Math.max(1, Math.ceil(high / gap) - first) + 1 }, (_, i) => (first + i) * gap);
}

/**
 * The greatest figure at each x, in stretches that end where it is infinite or not known.
 * @param {Point[]} points
 */
function greatestOf(points) {
  /** @type {[number, number][][]} */
  const stretches = [[]];
  for (const [x, all] of [...groupBy(points, ({ x }) => x)].sort(([a], [b]) => a - b)) {
    const greatest = Math.max(...all.map(({ low }) => low || 0));
    const isKnown = greatest < Infinity && all.every(({ high }) => high !== null && high <= greatest);
    if (isKnown) stretches[stretches.length - 1].push([x, greatest]);
    else stretches.push([]);
  }
  return stretches.filter((stretch) => stretch.length > 1);
}

/**
 * A dot for each figure and a bar for each range. In each series, a line joins the greatest figures.
 * @param {Point[]} points
 * @param {string} across
 */
function drawPlot(points, across) {
  const { width, height, left, right, top, bottom } = PLOT;
  const xs = ticksFor(Math.min(...points.map(({ x }) => x)), Math.max(...points.map(({ x }) => x)));
  const ys = ticksFor(0, Math.max(0, ...points.map(({ low, high }) => Math.max(low || 0, high || 0))
    .filter(Number.isFinite)));
  const xOf = (/** @type {number} */ x) =>
    left + (x - xs[0]) / (xs[xs.length - 1] - xs[0]) * (width - left - right);
  const yOf = (/** @type {number} */ y) => height - bottom - y / ys[ys.length - 1] * (height - top - bottom);
  const root = svg("svg", { width, height, role: "img" },
    ...ys.flatMap((y) => [svg("path", { class: "rule", d: `M${left} ${yOf(y)}H${width - right}` }),
      svg("text", { x: left - 6, y: yOf(y) + 4, "text-anchor": "end" },
        y < 1e6 ? String(y) : y.toExponential(1))]),
    ...xs.map((x) => svg("text", { x: xOf(x), y: height - bottom + 16, "text-anchor": "middle" }, String(x))),
    svg("text", { x: (left + width - right) / 2, y: height - 4, "text-anchor": "middle" }, across));
  const series = groupBy(points, ({ item }) =>
    [across === "agents" ? "" : `${item.agents} agents`, item.parameters].filter(Boolean).join(", "));
  const key = html("p", { class: "series" });
  [...series].forEach(([name, own], i) => {
    const style = `color: hsl(${(215 + 137 * i) % 360} 60% var(--series))`;
    const lines = greatestOf(own).map((stretch) =>
      svg("polyline", { points: stretch.map(([x, y]) => `${xOf(x)},${yOf(y)}`).join(" ") }));
    const known = own.filter(({ low, high }) => low !== null || high !== null);
    const marks = known.map(({ x, low, high, item }) => {
      if (low === Infinity) {
        return svg("text", { class: "infinite", x: xOf(x), y: 12, "text-anchor": "middle" }, "∞",
          svg("title", {}, `${caseName(item)} ${item.parameters}`));
      }
      const figure = low === high ? shortly(low || 0) : `from ${low || 0} to ${high === null ? "?" : high}`;
      const title = svg("title", {}, `${caseName(item)} ${item.parameters}: ${figure}`);
      return low === high ? svg("circle", { cx: xOf(x), cy: yOf(low || 0), r: 3 }, title)
        : svg("path", { class: "range", d: `M${xOf(x)} ${yOf(low || 0)}V${high === null ? 0 : yOf(high)}` },
          title);
    });
    // Or equal series would hide each other.
    const transform = `translate(${(i - (series.size - 1) / 2) * Math.min(4, 16 / series.size)} 0)`;
    root.append(svg("g", { style, transform }, ...lines, ...marks));
    if (series.size > 1) key.append(html("span", { style }, `● ${name}`));
  });
  return [root, key];
}

/**
 * Nothing if no figure has anything to vary with.
 * @param {SweepCase[]} cases
 */
function plotsOf(cases) {
  const options = Object.keys(ABSCISSAS).filter((name) => distinct(cases.map(ABSCISSAS[name])).length > 1);
  const points = cases.flatMap((item) => item.rows.map(({ name, figure, range, infinite }) => {
    const known = infinite ? Infinity : figure;
    const [low, high] = known === undefined ? range || [null, null] : [known, known];
    return { name, low, high, item };
  }));
  const isUnknown = (/** @type {typeof points[0]} */ { low, high }) => low === null && high === null;
  const byName = groupBy(points, ({ name }) => name);
  const figures = new Map([...byName].filter(([, all]) => !all.every(isUnknown)));
  if (options.length === 0 || figures.size === 0) return "";
  const plots = html("div", { class: "maps" });
  const draw = (/** @type {string} */ across) => plots.replaceChildren(...[...figures].map(([name, all]) => {
    const lacking = all.filter(isUnknown).length;
    return html("figure", { class: "plot" }, html("h3", {}, name),
      ...drawPlot(all.map((one) => ({ ...one, x: ABSCISSAS[across](one.item) })), across),
      html("p", { class: "faint" },
        lacking > 0 ? `Unknown, and not drawn: ${lacking} of ${cases.length}.` : ""));
  }));
  draw(options[0]);
  return html("section", { class: "card" },
    html("div", { class: "toolbar" }, html("label", {}, "Plot against ", picker("across", options, draw))),
    plots,
    html("p", { class: "faint" },
      "A dot is the figure of a case, and a bar its range. A line joins the greatest, where that is known."));
}
