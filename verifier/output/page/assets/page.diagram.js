// The space-time diagram. Time runs to the right: moment k is a column, and step k is on its left edge.
// Only the moments in view are drawn, so a long trace costs no more than a short one.
"use strict";

const GUTTER = 88;  // for the agents' names
const MARGIN = 16;
const TAIL = 64;  // the last moment goes on for this long, so that its values can be read
const BAND = { screen: 20, paper: 15 };  // the height of a lane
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
   * @param {Scales} scales
   * @param {Theme} theme
   * @param {number} width
   * @param {boolean} onPaper where nothing moves, so that no room need be kept for what is out of view
   */
  constructor(scene, scales, theme, width, onPaper) {
    this.scene = scene;
    this.scales = scales;
    this.theme = theme;
    this.width = width;
    this.onPaper = onPaper;
    this.gutter = onPaper ? gutterOnPaper(scene) : GUTTER;
    this.band = onPaper ? BAND.paper : BAND.screen;
    /** @type {View} */
    this.view = { first: 0, last: 0, pitch: 1 };
    this.y = 4;
    /** @type {Map<string, string>} on paper, the letters for actions whose names have no room */
    this.letters = new Map();
    this.root = svg("svg", { class: "diagram", role: "img", "font-family": FONT, "font-size": 11 });
    this.root.append(svg("title", {}, scene.heading));
  }

  /** @param {View} view */
  drawRow(view) {
    this.view = view;
    for (const panel of this.scene.panels) this.drawPanel(panel);
  }

  finish() {
    const { width } = this;
    const height = this.y + drawLegend(this);
    return furnish(this.root, { width, height, viewBox: `0 0 ${width} ${height}` }, []);
  }

  /**
   * The left edge of a moment of the scene.
   * @param {number} moment
   */
  x(moment) {
    return Math.round((this.gutter + (moment - this.view.first) * this.view.pitch) * 100) / 100;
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
    // In the panel's own moments.
    const first = Math.max(0, this.view.first - panel.offset);
    const last = Math.min(panel.steps.length, this.view.last - panel.offset);
    if (this.onPaper && first > last) return;
    const group = svg("g", { class: "panel" });
    this.root.append(group);
    if (panel.label && !this.onPaper) {
      group.append(this.text(panel.label, 4, this.y + 16, { "font-size": 15, "font-weight": "bold" }),
        this.text(panel.system, GUTTER, this.y + 15, { "font-size": 12, fill: this.theme.faint }));
      this.y += ROW + 2;
    }
    const flags = this.placeFlags(panel, first, last);
    this.drawAxis(group, panel, first, last);
    const lanes = this.onPaper ? lanesOnPaper(panel, first, last) : [...panel.agents.keys()];
    const inView = panel.steps.slice(Math.max(0, first - 1), last);
    // An action's name stands above its lane.
    const acting = new Set((this.onPaper ? inView : panel.steps)
      .filter(({ pair, fold }) => !fold && pair[0] === pair[1]).map(({ pair }) => pair[0]));
    if (acting.has(lanes[0])) this.y += 8;
    const top = this.y;
    const spacing = lanes.length > 12 ? 28 : lanes.length > 4 ? 36 : 48;
    /** @type {number[]} by agent */
    const tops = [];
    lanes.forEach((agent, i) => {
      const tight = acting.has(agent) ? 29 : 23;
      tops[agent] = i === 0 ? top : tops[lanes[i - 1]] + (this.onPaper ? tight : spacing);
    });
    const bottom = tops[lanes[lanes.length - 1]] + this.band;
    // Links pass behind the lanes in between, and only their ends are drawn on top.
    const [links, ends] = this.stepsOf(panel, first, last, tops);
    group.append(...flags.map((flag) => this.flagOf(panel, flag, top, bottom)), links);
    for (const i of lanes) group.append(this.laneOf(panel, panel.agents[i], first, last, tops[i]));
    group.append(ends);
    this.y = bottom + (this.onPaper ? 5 : 8);
    for (const variable of panel.shown) this.drawShown(group, panel, variable, first, last);
    this.drawCounts(group, panel, first, last);
    this.drawBrackets(group, panel, first, last);
    if (lanes.length === panel.agents.length) return;
    const others = describeOthers(panel, lanes, this.scales.mobile.name, last, this.width - 8);
    group.append(this.text(others, 4, this.y + 6, { class: "others", fill: this.theme.faint }));
    this.y += 14;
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
    const marks = panel.marks.filter(({ at }) => !this.onPaper || (first <= at && at <= last));
    const flags = marks.map((mark) => {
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
        fill: mix([this.theme.paper, colour], 0.25),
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
    const numberOf = (/** @type {number} */ step) => String(panel.steps[step - 1].number || step);
    const room = widthOf(last > 0 ? numberOf(panel.steps.length) : "") + 12;
    let every = 1;
    for (let i = 0; every * this.view.pitch < room; ++i) every *= i % 3 === 1 ? 2.5 : 2;
    const title = this.onPaper ? `${panel.label} step`.trim() : "step";
    group.append(this.text(title, 4, this.y + 11, style));
    for (let step = Math.ceil(Math.max(1, first) / every) * every; step <= last; step += every) {
      while (step < last && panel.steps[step - 1].fold) ++step;
      if (panel.steps[step - 1].fold) break;
      const [x, half] = [this.x(panel.offset + step), widthOf(numberOf(step), "10px") / 2];
      if (x - half < 6 + widthOf(title, "10px") || x + half > this.width) continue;
      group.append(this.text(numberOf(step), x, this.y + 11, { ...style, "text-anchor": "middle" }));
    }
    this.y += this.onPaper ? 17 : 28;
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
      this.text(agent.name, 4, top + this.band / 2 + 4, { "font-size": 13, "font-weight": "bold" }),
      this.text(agent.note, this.gutter - (this.onPaper ? 5 : 10), top + this.band / 2 + 4,
        { fill: this.theme.tones.plain, "text-anchor": "end" }));
    const scale = agent.base ? this.scales.base : this.scales.mobile;
    const band = { variable: variableOf(agent, scale.name), colours: scale.colours, owner: `${agent.name}.` };
    lane.append(...this.bandOf(panel, band, first, last, top));
    return lane;
  }

  /**
   * @param {Panel} panel
   * @param {{variable: Variable | undefined, colours: Map<string, string>, owner: string}} band
   * @param {number} first
   * @param {number} last
   * @param {number} top
   */
  bandOf(panel, { variable, colours, owner }, first, last, top) {
    const height = this.band;
    return (first > last ? [] : stretchesOf(variable, first, last)).flatMap(({ begin, end, value }) => {
      const x = this.x(panel.offset + begin);
      const right = this.x(panel.offset + end) + (end > panel.steps.length ? TAIL : 0);
      const width = Math.min(right, this.width - 1) - x;
      const fill = colours.get(value) || this.theme.blank;
      const box = svg("rect", { x, y: top, width: width > 6 ? width - 1 : width, height, rx: 2, fill },
        svg("title", {}, variable ? `${owner}${variable.name} = ${value}` : ""));
      return width > 12 && widthOf(value) + 7 <= width
        ? [box, this.text(value, x + 5, top + height / 2 + 4)] : [box];
    });
  }

  /**
   * @param {SVGElement} group
   * @param {Panel} panel
   * @param {Variable} variable
   * @param {number} first
   * @param {number} last
   */
  drawShown(group, panel, variable, first, last) {
    const name = this.text(variable.name, 4, this.y + this.band / 2 + 4, { "font-style": "italic" });
    if (widthOf(variable.name) > this.gutter - 8) this.y += this.band + 4;
    const band = { variable, ...coloursOf([variable], this.theme, true), owner: "" };
    group.append(svg("g", { class: "shown" }, name, ...this.bandOf(panel, band, first, last, this.y)));
    this.y += this.band + 6;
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
    const r = clamp(pitch / 4, 1, this.onPaper ? 2.2 : 3.2);
    for (let number = Math.max(1, first); number <= last && pitch >= LINK_PITCH; ++number) {
      const { pair, code, fold } = panel.steps[number - 1];
      const x = this.x(panel.offset + number);
      if (fold) {
        const style = { class: "fold", fill: this.theme.faint, "text-anchor": "middle" };
        const above = this.onPaper ? 3 : 7;
        ends.append(...Object.values(tops).slice(1).map((top) => this.text("…", x + 2, top - above, style)));
        continue;
      }
      const [upper, lower] = [tops[Math.min(...pair)], tops[Math.max(...pair)]];
      const hasError = panel.faulty && number === panel.steps.length;
      const colour = hasError ? this.theme.tones.bad : code.length ? this.theme.ink : paleOf(this.theme);
      if (pair[0] === pair[1]) {
        const d = r * 1.5;
        ends.append(svg("path",
          { class: "step action", d: `M${x} ${upper - d}l${d} ${d}l${-d} ${d}l${-d} ${-d}z`, fill: colour }));
        const { name } = panel.code[code[0]];
        // The name may reach the next steps, unless one of them has a name at this height too.
        const crowded = [panel.steps[number - 2], panel.steps[number]].some((other) =>
          other && !other.fold && other.pair.every((agent) => agent === pair[0]));
        const fits = widthOf(name, "10px") + 2 <= pitch * (crowded ? 1 : 2);
        if (fits || this.onPaper) {
          ends.append(this.text(fits ? name : this.letterFor(name), x, upper - (this.onPaper ? 5 : 7),
            { "font-size": 10, "font-style": "italic", "text-anchor": "middle" }));
        }
        continue;
      }
      links.append(svg("path", {
        class: "step meeting", d: `M${x} ${upper + this.band}V${lower}`, stroke: colour,
        "stroke-width": hasError ? 2.2 : code.length && pitch >= 10 ? 1.4 : 1,
      }));
      for (const cy of [upper + this.band, lower]) ends.append(svg("circle", { cx: x, cy, r, fill: colour }));
      if (panel.ordered && !panel.agents[pair[0]].base) {
        const cy = pair[0] < pair[1] ? upper + this.band : lower;
        ends.append(svg("circle", { class: "initiator", cx: x, cy, r,
          fill: this.theme.paper, stroke: colour }));
      }
    }
    return [links, ends];
  }

  /** @param {string} action */
  letterFor(action) {
    const { letters } = this;
    const next = letters.size < 26 ? String.fromCharCode(65 + letters.size) : String(letters.size + 1);
    if (!letters.has(action)) letters.set(action, next);
    return letters.get(action) || "";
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
    const [drop, line] = this.onPaper ? [4, 17] : [7, ROW + 4];
    for (const { begin, end, label, tone } of panel.brackets) {
      const width = widthOf(label, "bold 11px");
      const [from, to] = [begin, end].map((moment) => this.x(panel.offset + moment + 0.5));
      const hidden = first > last || end < first || begin > last;
      if (hidden && this.onPaper) continue;
      // An end that is out of view has no tick.
      const left = begin < first ? this.x(panel.offset + first) : from;
      const right = end > last ? this.x(panel.offset + last + 1) : to;
      const x = clamp((left + right - width) / 2, 2, this.width - width - 2);
      const overhang = Math.max(0, width + 8 - (to - from)) / 2;
      const y = this.y + line * (this.onPaper
        ? findRow(rows, Math.min(left, x - 4), Math.max(right, x + width + 4))
        : findRow(rows, from - overhang, to + overhang));
      if (hidden) continue;
      const d = `M${left} ${begin < first ? y + drop : y}V${y + drop}H${right}V${end > last ? y + drop : y}`;
      const colour = this.theme.tones[tone];
      group.append(svg("g", { class: "bracket" },
        svg("path", { d, fill: "none", stroke: colour, "stroke-width": 1.5 }),
        this.text(label, x, y + (this.onPaper ? 14 : 20), { fill: colour, "font-weight": "bold" })));
    }
    this.y += line * rows.length + 4;
  }

  /** @param {number} moment */
  drawCursor(moment) {
    if (moment < this.view.first || moment > this.view.last) return;
    const [x, width] = [this.x(moment), Math.max(2, this.view.pitch)];
    this.root.prepend(svg("rect", { class: "cursor", x, y: 0, width, height: this.y, rx: 3 }));
  }
}
