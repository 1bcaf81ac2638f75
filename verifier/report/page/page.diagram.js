// The space-time diagram. Time runs to the right: moment k is a column, and step k is on its left edge.
// Only the moments in view are drawn, so a long trace costs no more than a short one.
"use strict";

const GUTTER = 88;  // for the agents' names
const MARGIN = 16;
const BAND = 20;  // the height of a lane
const ROW = 22;  // of flags, brackets or the legend
const LINK_PITCH = 3;  // links that are any closer would be a blot, and are left out
const FONT = "Helvetica, Arial, sans-serif";
const RULER = document.createElement("canvas").getContext("2d");

/**
 * @param {string} text
 * @param {string} font its weight and size
 */
function widthOf(text, font = "11px") {
  if (!RULER) return text.length * 7;
  RULER.font = `${font} ${FONT}`;
  return RULER.measureText(text).width;
}

/**
 * Puts each interval in the first row that has room for it, and gives that row.
 * @param {[number, number][][]} rows
 * @param {number} left
 * @param {number} right
 */
function findRow(rows, left, right) {
  let row = rows.findIndex((taken) => taken.every(([from, to]) => right <= from || to <= left));
  if (row < 0) row = rows.push([]) - 1;
  rows[row].push([left, right]);
  return row;
}

/** Draws from the top down. */
class Diagram {
  /**
   * @param {Scene} scene
   * @param {View} view
   * @param {Scales} scales
   * @param {Theme} theme
   * @param {number} width
   */
  constructor(scene, view, scales, theme, width) {
    this.view = view;
    this.scales = scales;
    this.theme = theme;
    this.width = width;
    this.y = 4;
    this.root = svg("svg", { class: "diagram", role: "img", "font-family": FONT, "font-size": 11 });
    this.root.append(svg("title", {}, scene.heading));
    for (const panel of scene.panels) this.drawPanel(panel);
    this.bottom = this.y;
    this.drawLegend();
    furnish(this.root, { width, height: this.y, viewBox: `0 0 ${width} ${this.y}` }, []);
  }

  /**
   * The left edge of a moment of the scene.
   * @param {number} moment
   */
  x(moment) {
    return Math.round((GUTTER + (moment - this.view.first) * this.view.pitch) * 100) / 100;
  }

  /**
   * @param {string} words
   * @param {number} x
   * @param {number} y
   * @param {Attributes} more
   */
  text(words, x, y, more = {}) {
    return svg("text", { x, y, fill: this.theme.ink, ...more }, words);
  }

  /** @param {Panel} panel */
  drawPanel(panel) {
    const group = svg("g", { class: "panel" });
    this.root.append(group);
    // In the panel's own moments.
    const first = Math.max(0, this.view.first - panel.offset);
    const last = Math.min(panel.steps.length, this.view.last - panel.offset);
    if (panel.label) {
      group.append(this.text(panel.label, 4, this.y + 16, { "font-size": 15, "font-weight": "bold" }),
        this.text(panel.system, GUTTER, this.y + 15, { "font-size": 12, fill: this.theme.faint }));
      this.y += ROW + 2;
    }
    const flags = this.placeFlags(panel, first, last);
    this.drawAxis(group, panel, first, last);
    const spacing = panel.agents.length <= 4 ? 48 : panel.agents.length <= 12 ? 36 : 28;
    const top = this.y;
    const tops = panel.agents.map((_, agent) => top + agent * spacing);
    const bottom = tops[tops.length - 1] + BAND;
    // Links pass behind the lanes in between, and only their ends are drawn on top.
    const [links, ends] = this.stepsOf(panel, first, last, tops);
    group.append(links);
    panel.agents.forEach((agent, i) => group.append(this.laneOf(panel, agent, first, last, tops[i])));
    for (const flag of flags) group.append(this.flagOf(panel, flag, top, bottom));
    group.append(ends);
    this.y = bottom + 8;
    this.drawCounts(group, panel, first, last);
    this.drawBrackets(group, panel, first, last);
  }

  /**
   * Flags and brackets get their rows whether or not they are in view, so that lanes stay put as one steps.
   * @param {Panel} panel
   * @param {number} first
   * @param {number} last
   */
  placeFlags(panel, first, last) {
    /** @type {[number, number][][]} */
    const rows = [];
    const flags = panel.marks.map((mark) => {
      const width = widthOf(mark.label, "bold 11px") + 14;
      const middle = this.x(panel.offset + mark.at + 0.5);
      const shown = first <= mark.at && mark.at <= last;
      const left = shown ? clamp(middle - width / 2, 2, this.width - width - 2) : middle - width / 2;
      return { mark, left, width, shown, top: this.y + ROW * findRow(rows, left - 2, left + width + 2) };
    });
    this.y += ROW * rows.length;
    return flags.filter((flag) => flag.shown);
  }

  /**
   * @param {Panel} panel
   * @param {{mark: Mark, left: number, width: number, top: number}} flag
   * @param {number} lanesTop
   * @param {number} lanesBottom
   */
  flagOf(panel, { mark, left, width, top }, lanesTop, lanesBottom) {
    const colour = this.theme.tones[mark.tone];
    const x = this.x(panel.offset + mark.at);
    const middle = x + this.view.pitch / 2;
    return svg("g", { class: `mark ${mark.tone}` },
      svg("path", { d: `M${middle} ${top + 18}V${lanesTop - 5}`, stroke: colour }),
      svg("rect", {
        x, y: lanesTop - 5, width: Math.max(1, this.view.pitch), height: lanesBottom - lanesTop + 10, rx: 3,
        fill: "none", stroke: colour, "stroke-width": mark.tone === "plain" ? 1 : 2,
      }),
      svg("rect", { x: left, y: top, width, height: 18, rx: 9, fill: colour }),
      this.text(mark.label, left + width / 2, top + 13,
        { fill: this.theme.paper, "font-weight": "bold", "text-anchor": "middle" }));
  }

  /**
   * @param {SVGElement} group
   * @param {Panel} panel
   * @param {number} first
   * @param {number} last
   */
  drawAxis(group, panel, first, last) {
    const style = { fill: this.theme.faint, "font-size": 10 };
    const room = widthOf(String(panel.steps.length)) + 12;
    let every = 1;
    for (let i = 0; every * this.view.pitch < room; ++i) every *= i % 3 === 1 ? 2.5 : 2;
    group.append(this.text("step", 4, this.y + 11, style));
    for (let step = Math.ceil(Math.max(1, first) / every) * every; step <= last; step += every) {
      group.append(this.text(String(step), this.x(panel.offset + step), this.y + 11,
        { ...style, "text-anchor": "middle" }));
    }
    this.y += 28;
  }

  /**
   * @param {Panel} panel
   * @param {Agent} agent
   * @param {number} first
   * @param {number} last
   * @param {number} top
   */
  laneOf(panel, agent, first, last, top) {
    const lane = svg("g", { class: "lane" },
      this.text(agent.name, 4, top + 14, { "font-size": 13, "font-weight": "bold" }),
      this.text(agent.note, GUTTER - 10, top + 14, { fill: this.theme.tones.plain, "text-anchor": "end" }));
    if (first > last) return lane;
    const scale = agent.base ? this.scales.base : this.scales.mobile;
    for (const { begin, end, value } of stretchesOf(variableOf(agent, scale.name), first, last)) {
      const x = this.x(panel.offset + begin);
      const width = this.x(panel.offset + end) - x;
      const fill = scale.colours.get(value) || this.theme.blank;
      lane.append(svg("rect", { x, y: top, width: width > 6 ? width - 1 : width, height: BAND, rx: 2, fill },
        svg("title", {}, value && `${agent.name}.${scale.name} = ${value}`)));
      if (width > 12 && widthOf(value) + 9 <= width) lane.append(this.text(value, x + 6, top + 14));
    }
    return lane;
  }

  /**
   * A meeting is a link with a dot on each of its lanes, pale if it has no effect. An action is a diamond.
   * @param {Panel} panel
   * @param {number} first
   * @param {number} last
   * @param {number[]} tops
   */
  stepsOf(panel, first, last, tops) {
    const [links, ends] = [svg("g"), svg("g")];
    const { pitch } = this.view;
    const r = clamp(pitch / 4, 1, 3.2);
    for (let number = Math.max(1, first); number <= last && pitch >= LINK_PITCH; ++number) {
      const { pair, code } = panel.steps[number - 1];
      const x = this.x(panel.offset + number);
      const [upper, lower] = [tops[Math.min(...pair)], tops[Math.max(...pair)]];
      const colour = code.length ? this.theme.ink : mix([this.theme.paper, this.theme.faint], 0.55);
      if (pair[0] === pair[1]) {
        const d = r * 1.5;
        ends.append(svg("path",
          { class: "step action", d: `M${x} ${upper - d}l${d} ${d}l${-d} ${d}l${-d} ${-d}z`, fill: colour }));
        const { name } = panel.code[code[0]];
        // The name may reach the next steps, unless one of them has a name at this height too.
        const crowded = [panel.steps[number - 2], panel.steps[number]].some((other) =>
          other && other.pair.every((agent) => agent === pair[0]));
        if (widthOf(name, "10px") + 4 <= pitch * (crowded ? 1 : 2)) {
          ends.append(this.text(name, x, upper - 7,
            { "font-size": 10, "font-style": "italic", "text-anchor": "middle" }));
        }
        continue;
      }
      links.append(svg("path", {
        class: "step meeting", d: `M${x} ${upper + BAND}V${lower}`, stroke: colour,
        "stroke-width": code.length && pitch >= 10 ? 1.4 : 1,
      }));
      for (const cy of [upper + BAND, lower]) ends.append(svg("circle", { cx: x, cy, r, fill: colour }));
    }
    return [links, ends];
  }

  /**
   * Numbers the steps that count towards a bound.
   * @param {SVGElement} group
   * @param {Panel} panel
   * @param {number} first
   * @param {number} last
   */
  drawCounts(group, panel, first, last) {
    if (panel.counted.length === 0) return;
    const fill = this.theme.tones.plain;
    const fits = widthOf(String(panel.counted.length)) + 4 <= this.view.pitch;
    group.append(this.text("counted", 4, this.y + 10, { fill, "font-size": 10 }));
    panel.counted.forEach((step, i) => {
      if (step + 1 < first || step + 1 > last) return;
      const x = this.x(panel.offset + step + 1);
      group.append(fits
        ? this.text(String(i + 1), x, this.y + 10, { fill, "font-weight": "bold", "text-anchor": "middle" })
        : svg("rect", { x: x - 1, y: this.y + 2, width: 2, height: 8, fill }));
    });
    this.y += 16;
  }

  /**
   * @param {SVGElement} group
   * @param {Panel} panel
   * @param {number} first
   * @param {number} last
   */
  drawBrackets(group, panel, first, last) {
    /** @type {[number, number][][]} */
    const rows = [];
    for (const { begin, end, label, tone } of panel.brackets) {
      const width = widthOf(label, "bold 11px");
      const [from, to] = [begin, end].map((moment) => this.x(panel.offset + moment + 0.5));
      const overhang = Math.max(0, width + 8 - (to - from)) / 2;
      const y = this.y + (ROW + 4) * findRow(rows, from - overhang, to + overhang);
      if (first > last || end < first || begin > last) continue;
      // An end that is out of view has no tick.
      const left = begin < first ? this.x(panel.offset + first) : from;
      const right = end > last ? this.x(panel.offset + last + 1) : to;
      const d = `M${left} ${begin < first ? y + 7 : y}V${y + 7}H${right}V${end > last ? y + 7 : y}`;
      const colour = this.theme.tones[tone];
      group.append(svg("g", { class: "bracket" },
        svg("path", { d, fill: "none", stroke: colour, "stroke-width": 1.5 }),
        this.text(label, clamp((left + right - width) / 2, 2, this.width - width - 2), y + 20,
          { fill: colour, "font-weight": "bold" })));
    }
    this.y += (ROW + 4) * rows.length + 4;
  }

  drawLegend() {
    const legend = svg("g", { class: "legend" });
    this.root.append(legend);
    let x = 4;
    const claim = (/** @type {number} */ width) => {
      if (x > 4 && x + width > this.width) [x, this.y] = [4, this.y + ROW];
      return (x += width) - width;
    };
    for (const { title, colours } of distinct([this.scales.mobile, this.scales.base])) {
      if (colours.size === 0) continue;
      const left = claim(widthOf(title, "bold 11px") + 10);
      legend.append(this.text(title, left, this.y + 14, { "font-weight": "bold" }));
      const entries = [...colours];
      const stride = Math.ceil(entries.length / 12);
      for (const [value, fill] of entries.filter((_, i) => i % stride === 0 || i === entries.length - 1)) {
        const at = claim(widthOf(value) + 28);
        legend.append(svg("rect", { x: at, y: this.y + 4, width: 12, height: 12, rx: 2, fill }),
          this.text(value, at + 16, this.y + 14));
      }
      x += 20;
    }
    this.y += ROW;
  }

  /** @param {number} moment */
  drawCursor(moment) {
    if (moment < this.view.first || moment > this.view.last) return;
    const [x, width] = [this.x(moment), Math.max(2, this.view.pitch)];
    this.root.prepend(svg("rect", { class: "cursor", x, y: 0, width, height: this.bottom, rx: 3 }));
  }
}

/**
 * The diagram as a file of its own: dark on white, whatever the screen's theme.
 * @param {Scene} scene
 * @param {View} view
 * @param {Choice} choice
 */
function exportDiagram(scene, view, choice) {
  const titles = scene.panels.map((panel) => (panel.label ? widthOf(panel.system, "12px") : 0));
  const lanes = (view.last - view.first + 1) * view.pitch;
  const width = Math.ceil(GUTTER + Math.max(240, lanes, ...titles) + MARGIN);
  const { root } = new Diagram(scene, view, scalesOf(scene, choice, LIGHT), LIGHT, width);
  root.prepend(svg("rect", { width: "100%", height: "100%", fill: LIGHT.paper }));
  return `<?xml version="1.0" encoding="UTF-8"?>\n${new XMLSerializer().serializeToString(root)}\n`;
}
