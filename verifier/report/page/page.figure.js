// The diagram as a file of its own, laid out for a printed page whatever the window and its theme.
"use strict";

const FIGURE_MILLIMETRES = 122;
const FIGURE_WIDTH = 480;  // so that the smallest text, of 10 units, is 7.2 pt
const FIGURE_PITCH = { least: 12, most: 44 };

/**
 * The scene with each run of minor steps as one, and for each of its moments the one that it was.
 * @param {Scene} scene
 */
function foldScene(scene) {
  const isMinor = (/** @type {number} */ moment) => scene.folds && moment > 0 && moment <= endOf(scene) &&
    scene.panels.every(({ steps, offset }) =>
      moment !== offset && (steps[moment - offset - 1] || { minor: true }).minor);
  const all = Array.from({ length: endOf(scene) + 1 }, (_, moment) => moment);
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
 * The moments from `first` to `last`, in rows that are about equally full.
 * @param {Scene} scene
 * @param {{first: number, last: number}} part
 * @param {Choice} choice
 */
function exportDiagram(scene, part, choice) {
  const { folded, kept } = foldScene(scene);
  const [first, last] = [part.first, part.last].map((moment) => kept.findIndex((other) => other >= moment));
  const room = FIGURE_WIDTH - GUTTER - TAIL - 2;
  const rows = Math.ceil((last - first + 1) / Math.floor(room / FIGURE_PITCH.least));
  const span = Math.ceil((last - first + 1) / rows);
  const pitch = Math.min(room / span, FIGURE_PITCH.most);
  const diagram = new Diagram(folded, scalesOf(scene, choice, LIGHT), LIGHT, FIGURE_WIDTH, true);
  for (let begin = first; begin <= last; begin += span) {
    diagram.drawRow({ first: begin, last: Math.min(last, begin + span - 1), pitch });
  }
  const root = diagram.finish();
  const height = Number(root.getAttribute("height")) * FIGURE_MILLIMETRES / FIGURE_WIDTH;
  furnish(root, { width: `${FIGURE_MILLIMETRES}mm`, height: `${height.toFixed(1)}mm` }, []);
  root.prepend(svg("rect", { width: "100%", height: "100%", fill: LIGHT.paper }));
  return `<?xml version="1.0" encoding="UTF-8"?>\n${new XMLSerializer().serializeToString(root)}\n`;
}
