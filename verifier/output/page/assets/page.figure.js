// The diagram as a file of its own, laid out for a printed page whatever the window and its theme.
"use strict";

const FIGURE_MILLIMETRES = 122;
const FIGURE_WIDTH = 480;  // so that the smallest text, of 10 units, is 7.2 pt
const FIGURE_HEIGHT = 740;  // 188 mm, which fits a page of LNCS
const FIGURE_PITCHES = [12, 10, 8, 7, 6, 5, 4];  // the widest at which the figure fits a page is taken
const LETTER_PITCH = 7;  // at any less, the letters of two actions in a row would run into each other
const MOST_FIGURE_PITCH = 44;
const MOST_LANES = 20;

/**
 * The scene with each run of minor steps as one, and for each of its moments the one that it was.
 * @param {Scene} scene
 * @param {boolean} folds or else it stays as it is
 */
function foldScene(scene, folds) {
  const end = endOf(scene);
  const isMinor = (/** @type {number} */ moment) => folds && moment > 0 && moment <= end &&
    scene.panels.every(({ steps, offset }) =>
      moment !== offset && (steps[moment - offset - 1] || { minor: true }).minor);
  const all = Array.from({ length: end + 1 }, (_, moment) => moment);
  const kept = all.filter((moment) => !isMinor(moment) || !isMinor(moment + 1));
  const places = new Map(kept.map((moment, i) => [moment, i]));
  const panels = scene.panels.map((panel) => {
    const offset = places.get(panel.offset) || 0;
    const moved = (/** @type {number} */ moment) => (places.get(panel.offset + moment) || 0) - offset;
    const refit = (/** @type {Variable} */ variable) => ({
      ...variable,
      runs: variable.runs.map(([moment, value]) => /** @type {[number, string]} */ ([moved(moment), value])),
    });
    const steps = panel.steps
      .map((step, i) => ({ ...step, number: i + 1, fold: !places.has(panel.offset + i) }))
      .filter(({ number }) => places.has(panel.offset + number));
    return {
      ...panel,
      offset,
      steps,
      agents: panel.agents.map((agent) => ({ ...agent, variables: agent.variables.map(refit) })),
      shown: panel.shown.map(refit),
      // A step that is folded away keeps its place in the count.
      counted: panel.counted.map((step) => (isMinor(panel.offset + step + 1) ? -2 : moved(step + 1) - 1)),
      marks: panel.marks.map((mark) => ({ ...mark, at: moved(mark.at) })),
      brackets: panel.brackets.map((one) => ({ ...one, begin: moved(one.begin), end: moved(one.end) })),
    };
  });
  return { folded: { ...scene, panels }, kept };
}

/**
 * As wide as the names need.
 * @param {Scene} scene
 */
function gutterOnPaper(scene) {
  const widths = scene.panels.flatMap(({ agents, counted, shown }) => [counted.length > 0 ? 42 : 22,
    ...shown.map(({ name }) => widthOf(name)).filter((width) => width < 60),
    ...agents.map(({ name, note }) => widthOf(name, "bold 13px") + (note ? widthOf(note) + 5 : 0))]);
  return Math.min(Math.ceil(Math.max(...widths)) + 10, FIGURE_WIDTH / 3);
}

/**
 * The agents that have a lane in a row. Of too many, those are the base station, those with a note and
 * those that take a step.
 * @param {Panel} panel
 * @param {number} first
 * @param {number} last
 */
function lanesOnPaper({ agents, steps }, first, last) {
  const active = new Set(steps.slice(Math.max(0, first - 1), Math.max(0, last))
    .flatMap(({ pair, fold }) => (fold ? [] : pair)));
  const lanes = [...agents.keys()]
    .filter((i) => agents.length <= MOST_LANES || agents[i].base || agents[i].note || active.has(i));
  return lanes.length > 0 ? lanes : [0];
}

/**
 * How many of the agents that have no lane have each value, the commonest first.
 * @param {Panel} panel
 * @param {number[]} lanes
 * @param {string} name of the variable
 * @param {number} moment
 * @param {number} width
 */
function describeOthers(panel, lanes, name, moment, width) {
  const others = panel.agents.filter((_, i) => !lanes.includes(i));
  const census = groupBy(others, (agent) => stretchesOf(variableOf(agent, name), moment, moment)[0].value);
  let left = others.length;
  let [text, gap] = [`${left} other agent${left === 1 ? "" : "s"}`, ", at the end of this row: "];
  for (const [value, { length }] of name ? [...census].sort((a, b) => b[1].length - a[1].length) : []) {
    const longer = `${text}${gap}${length} × ${value}`;
    if (widthOf(`${longer}, and 1000 more`) > width) return `${text}, and ${left} more`;
    [text, gap, left] = [longer, ", ", left - length];
  }
  return text;
}

/**
 * The moments from `first` to `last`, in rows that are about equally full. A panel begins with a row.
 * @param {Scene} scene
 * @param {Part} part
 * @param {number} least pitch
 * @returns {View[]}
 */
function rowsOf(scene, { first, last }, least) {
  const late = scene.panels.find(({ offset }) => first < offset && offset <= last);
  if (late) {
    return [{ first, last: late.offset - 1 }, { first: late.offset, last }]
      .flatMap((part) => rowsOf(scene, part, least));
  }
  const room = FIGURE_WIDTH - gutterOnPaper(scene) - 2;
  const tail = last === endOf(scene) ? TAIL : 0;
  const columns = last - first + 1 + Math.ceil(tail / least);
  const span = Math.ceil(columns / Math.ceil(columns / Math.floor(room / least)));
  /** @type {View[]} */
  const rows = [];
  for (let begin = first; begin <= last; begin = rows[rows.length - 1].last + 1) {
    const fits = (/** @type {number} */ end) => (end < last || (end - begin + 1) * least + tail <= room) &&
      scene.panels.every((panel) =>
        lanesOnPaper(panel, begin - panel.offset, end - panel.offset).length <= MOST_LANES);
    let end = Math.min(last, begin + span - 1);
    while (end > begin && !fits(end)) --end;
    const pitch = Math.min((room - (end === last ? tail : 0)) / (end - begin + 1), MOST_FIGURE_PITCH);
    rows.push({ first: begin, last: end, pitch });
  }
  return rows;
}

/**
 * The diagram as SVG. It is drawn as densely as it must and can be to fit a page.
 * @param {Scene} scene as it is drawn
 * @param {Part} part
 * @param {Scales} scales
 * @param {boolean} inPages whether one that still does not fit becomes several
 */
function figuresOf(scene, part, scales, inPages) {
  const draw = (/** @type {View[]} */ rows, most = Infinity) => {
    const diagram = new Diagram(scene, scales, LIGHT, FIGURE_WIDTH, true);
    const isDrawn = rows.every((row) => {
      diagram.drawRow(row);
      return diagram.y <= most;
    });
    const root = diagram.finish();
    return isDrawn && Number(root.getAttribute("height")) <= most ? [root] : [];
  };
  const actor = (/** @type {Step} */ { pair, fold }) => (!fold && pair[0] === pair[1] ? pair[0] : NaN);
  const isCrowded = scene.panels.some(({ steps }) =>
    steps.slice(1).some((step, i) => actor(step) === actor(steps[i])));
  /** @type {View[]} */
  let rows = [];
  for (const pitch of FIGURE_PITCHES.filter((one) => !isCrowded || one >= LETTER_PITCH)) {
    const fitted = draw(rows = rowsOf(scene, part, pitch), FIGURE_HEIGHT);
    if (fitted.length > 0) return fitted;
  }
  if (!inPages) return draw(rows);
  const pages = [];
  while (rows.length > 0) {
    let count = 1;
    while (count < rows.length && draw(rows.slice(0, count + 1), FIGURE_HEIGHT).length > 0) ++count;
    pages.push(...draw(rows.splice(0, count)));
  }
  return pages;
}

/**
 * Offers a drawing as a file, on white and at the scale of all figures.
 * @param {SVGSVGElement} root
 * @param {string} name
 */
function saveFigure(root, name) {
  for (const side of ["width", "height"]) {
    const length = Number(root.getAttribute(side)) * FIGURE_MILLIMETRES / FIGURE_WIDTH;
    root.setAttribute(side, `${Number(length.toFixed(1))}mm`);
  }
  root.prepend(svg("rect", { width: "100%", height: "100%", fill: LIGHT.paper }));
  const text = `<?xml version="1.0" encoding="UTF-8"?>\n${new XMLSerializer().serializeToString(root)}\n`;
  const href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  html("a", { href, download: `${name}.svg` }).click();
  // The browser reads the blob some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
