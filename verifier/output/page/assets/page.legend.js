// The key under a diagram.
"use strict";

/**
 * Draws below what the diagram has so far, and gives its height.
 * @param {Diagram} diagram
 */
function drawLegend(diagram) {
  const { scene, scales, theme } = diagram;
  const [legend, symbols] = [svg("g", { class: "legend" }), svg("g", { class: "symbols" })];
  diagram.root.append(legend, symbols);
  const line = diagram.onPaper ? 16 : ROW;
  let [x, y] = [4, diagram.y];
  const claim = (/** @type {number} */ width) => {
    if (x > 4 && x + width > diagram.width) [x, y] = [4, y + line];
    return (x += width) - width;
  };
  /**
   * @param {SVGElement} group
   * @param {SVGElement} symbol 12 high
   * @param {string} meaning
   */
  const add = (group, symbol, meaning, width = 12) => {
    const at = claim(widthOf(meaning) + width + 16);
    group.append(svg("g", { transform: `translate(${at} ${y + 4})` }, symbol),
      diagram.text(meaning, at + width + 4, y + 14));
  };

  // A value may have no room in its lane, and paper has no tooltips.
  const shown = (diagram.onPaper ? scene.panels : []).flatMap(({ label, shown: variables }) =>
    variables.map((one) =>
      ({ title: `${label} ${one.name}`.trim(), ...coloursOf([one], theme, true) })));
  for (const { title, colours, continuous } of [...distinct([scales.mobile, scales.base]), ...shown]) {
    if (colours.size === 0) continue;
    const left = claim(widthOf(title, "bold 11px") + 10);
    legend.append(diagram.text(title, left, y + 14, { "font-weight": "bold" }));
    const entries = [...colours];
    if (continuous) {
      const last = entries.length - 1;
      const bar = Array.from({ length: 25 }, (_, i) =>
        svg("rect", { x: 4 * i, width: 4.3, height: 12, fill: entries[Math.floor(i * last / 24)][1] }));
      add(legend, svg("g", {}, ...bar),
        `${entries.length} values in order, from ${entries[0][0]} to ${entries[last][0]}`, 100);
    }
    for (const [value, fill] of continuous ? [] : entries) {
      add(legend, svg("rect", { width: 12, height: 12, rx: 2, fill }), value);
    }
    x += 20;
  }

  const notes = [...scene.key];
  if (diagram.view.pitch < LINK_PITCH) {
    notes.unshift("Meetings and actions are left out at this scale; zoom in to see them");
  } else {
    const link = (/** @type {string} */ colour) => svg("g", { fill: colour },
      svg("path", { d: "M6 0V12", stroke: colour }),
      ...[1, 11].map((cy) => svg("circle", { cx: 6, cy, r: 2.5 })));
    add(symbols, link(theme.ink), "a meeting");
    add(symbols, link(paleOf(theme)), "one with no effect");
    if (scene.panels[0].ordered) {
      add(symbols, svg("circle", { cx: 6, cy: 6, r: 3, fill: theme.paper, stroke: theme.ink }),
        "its initiator");
    }
    add(symbols, svg("path", { d: "M6 1l5 5l-5 5l-5 -5z", fill: theme.ink }), "an action");
    if (scene.panels.some(({ faulty }) => faulty)) {
      add(symbols, link(theme.tones.bad), "the step with an error");
    }
    for (const [action, letter] of diagram.letters) {
      add(symbols, diagram.text(letter, 2, 10, { "font-style": "italic" }), action);
    }
    if (scene.panels.some(({ steps }) => steps.some(({ fold }) => fold))) {
      add(symbols, diagram.text("…", 0, 8), "steps that change nothing shown");
    }
  }
  if (diagram.onPaper) {
    if (scene.panels.some(({ agents }) => agents.length > MOST_LANES)) {
      notes.push("A row has lanes for the agents that take a step in it");
    }
    notes.push(...scene.panels.filter(({ label }) => label)
      .map(({ label, system }) => `${label} is ${system}`));
  }
  for (const words of notes.flatMap((note) => linesOf(`${note}.`, diagram.width - 8))) {
    symbols.append(diagram.text(words, claim(widthOf(words) + 12), y + 14));
  }
  return y + ROW - diagram.y;
}

/**
 * @param {string} text
 * @param {number} width
 */
function linesOf(text, width) {
  /** @type {string[]} */
  const lines = [];
  for (const word of text.split(" ")) {
    const longer = `${lines[lines.length - 1]} ${word}`;
    if (lines.length > 0 && widthOf(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}
