// The strip under the diagram of a trace that is too long to be seen at once.
"use strict";

/**
 * The whole scene in a strip, measured in moments and lanes, which the page stretches to fit.
 * @param {Scene} scene
 * @param {Scales} scales
 * @param {Theme} theme
 */
function drawOverview(scene, scales, theme) {
  const root = svg("svg", { preserveAspectRatio: "none" });
  const line = { fill: "none", "stroke-width": 3, "vector-effect": "non-scaling-stroke" };
  let y = 0;
  for (const { agents, steps, offset, marks, brackets } of scene.panels) {
    const top = y;
    for (const agent of agents) {
      const scale = agent.base ? scales.base : scales.mobile;
      const stretches = stretchesOf(variableOf(agent, scale.name), 0, steps.length);
      for (const [value, alike] of groupBy(stretches, (stretch) => stretch.value)) {
        const d = alike.map(({ begin, end }) => `M${offset + begin} ${y}h${end - begin}v1h${begin - end}z`);
        root.append(svg("path", { d: d.join(""), fill: scale.colours.get(value) || theme.blank }));
      }
      ++y;
    }
    for (const { at, tone } of marks) {
      const d = `M${offset + at + 0.5} ${top}V${y}`;
      root.append(svg("path", { ...line, d, stroke: theme.tones[tone] }));
    }
    for (const { begin, end, tone } of brackets) {
      const d = `M${offset + begin + 0.5} ${y + 0.2}H${offset + end + 0.5}`;
      root.append(svg("path", { ...line, d, stroke: theme.tones[tone] }));
    }
    y += 0.5;
  }
  return furnish(root, { viewBox: `0 0 ${endOf(scene) + 1} ${y}`, height: clamp(y * 5, 26, 80) }, []);
}
