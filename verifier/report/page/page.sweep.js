// A sweep as heat maps. A vector has more dimensions than a page, so a cell may stand for several cases.
"use strict";

const ALL_PROPERTIES = "all properties";

/**
 * What matters most in a vector is how the base station compares with the fastest of the others.
 * @param {SweepCase} sample
 * @returns {[Axis, Axis]} the rows and the columns
 */
function coverAxes({ base, agents }) {
  if (!base) {
    return [{ title: "cover time of the fastest agent", of: ({ cover }) => Math.min(...cover) },
      { title: "cover time of the slowest agent", of: ({ cover }) => Math.max(...cover) }];
  }
  return [{ title: "cover time of the base station", of: ({ cover }) => cover[0] }, {
    title: `cover time of the ${agents > 2 ? "fastest " : ""}mobile agent`,
    of: ({ cover }) => Math.min(...cover.slice(1)),
  }];
}

/**
 * One map for each choice of parameters and number of agents. If each has one case, those are the axes.
 * @param {SweepCase[]} cases
 * @returns {{title: string, cases: SweepCase[], axes: [Axis, Axis]}[]}
 */
function mapsOf(cases) {
  const groups = groupBy(cases, ({ parameters, agents }) =>
    `${agents} agents${parameters && ", "}${parameters}`);
  if (groups.size < cases.length) {
    return [...groups].map(([title, group]) => ({ title, cases: group, axes: coverAxes(group[0]) }));
  }
  const rows = { title: "", of: (/** @type {SweepCase} */ item) => item.parameters };
  return [{ title: "", cases, axes: [rows, { title: "agents", of: (item) => item.agents }] }];
}

/**
 * @param {SweepCase} item
 * @param {string} property
 * @returns {{verdict: string, figure?: number} | undefined}
 */
function outcomeOf(item, property) {
  if (property === ALL_PROPERTIES) return item;
  const row = item.rows.find(({ name }) => name === property);
  // The stabilization time has no verdict of its own.
  return row && { verdict: row.verdict || item.verdict, figure: row.figure };
}

/**
 * The greatest exact bound among the cases, or -1.
 * @param {SweepCase[]} cases
 * @param {string} property
 */
function greatestFigure(cases, property) {
  return cases.map((item) => outcomeOf(item, property)).reduce((most, outcome) =>
    (outcome && outcome.figure !== undefined ? Math.max(most, outcome.figure) : most), -1);
}

class SweepView {
  /**
   * @param {SweepCase[]} cases
   * @param {Element} parent
   */
  constructor(cases, parent) {
    this.cases = cases;
    this.property = ALL_PROPERTIES;
    this.greatest = -1;
    this.maps = html("div", { class: "maps" });
    this.selection = html("div", { class: "selection" });
    const names = distinct(cases.flatMap(({ rows }) => rows.map(({ name }) => name)));
    const select = picker("property", [ALL_PROPERTIES, ...names], (name) => this.draw(name));
    const key = [["good", "holds (a number is the greatest bound)"], ["bad some", "some cases violated"],
      ["bad", "violated"], ["open", "inconclusive"], ["none", "no case"]];
    const toolbar = html("div", { class: "toolbar" }, html("label", {}, "Show ", select),
      ...key.map(([tone, text]) =>
        html("span", { class: "key" }, html("i", { class: `cell ${tone}` }), text)));
    parent.append(html("section", { class: "card" }, toolbar, this.maps,
      html("p", { class: "faint" }, "A lower cover time is a faster agent. Choose a cell to see its cases.")),
    this.selection, plotsOf(cases));
    const linked = { property: recall("show") || "", item: cases[parseInt(recall("case") || "", 10)] };
    this.draw(select.value = names.includes(linked.property) ? linked.property : ALL_PROPERTIES);
    if (linked.item) this.showCases([linked.item]);
  }

  /** @param {string} property */
  draw(property) {
    this.property = property;
    this.greatest = greatestFigure(this.cases, property);
    this.selection.replaceChildren();
    remember({ show: property === ALL_PROPERTIES ? null : property, case: null, trace: null, step: null });
    this.maps.replaceChildren(...mapsOf(this.cases).map(({ title, cases, axes }) =>
      html("figure", { class: "map" }, html("h3", {}, title), this.mapOf(cases, axes))));
  }

  /**
   * @param {SweepCase[]} cases
   * @param {[Axis, Axis]} axes
   */
  mapOf(cases, [down, across]) {
    const ordered = (/** @type {(string | number)[]} */ keys) =>
      keys.sort((a, b) => (typeof a === "number" && typeof b === "number" ? a - b : 0));
    const columns = ordered(distinct(cases.map(across.of)));
    const rows = groupBy(cases, down.of);
    const table = html("table", {},
      html("tr", {}, html("td"), ...columns.map((key) => html("th", { scope: "col" }, String(key)))));
    for (const key of ordered([...rows.keys()])) {
      const cells = groupBy(rows.get(key) || [], across.of);
      table.append(html("tr", {}, html("th", { scope: "row" }, String(key)),
        ...columns.map((column) => html("td", {}, this.cellOf(cells.get(column) || [])))));
    }
    return html("div", { class: "axes" },
      html("span", { class: "across" }, across.title), html("span", { class: "down" }, down.title), table);
  }

  /** @param {SweepCase} item */
  verdictOf(item) {
    const outcome = outcomeOf(item, this.property);
    return outcome ? outcome.verdict : "";
  }

  /** @param {SweepCase[]} all */
  cellOf(all) {
    const cases = all.filter((item) => this.verdictOf(item));
    if (cases.length === 0) return html("span", { class: "cell none" });
    const byVerdict = groupBy(cases, (item) => this.verdictOf(item));
    const violated = (byVerdict.get("violated") || []).length;
    // One case whose bound is not known exactly may have the greatest.
    const isExact = cases.every((item) => greatestFigure([item], this.property) >= 0);
    const figure = isExact ? greatestFigure(cases, this.property) : -1;
    // The text says what the colour says, for readers who cannot tell the colours apart.
    let [tone, text, heat] = ["good", "", 0];
    if (violated === cases.length) [tone, text] = ["bad", "✕"];
    else if (violated > 0) [tone, text] = ["bad some", `${violated}/${cases.length}`];
    else if (byVerdict.has("inconclusive")) [tone, text] = ["open", "?"];
    else if (figure >= 0) [text, heat] = [shortly(figure), figure / Math.max(1, this.greatest)];
    const title = [...byVerdict].map(([verdict, group]) => {
      const names = group.slice(0, 6).map(caseName).join(" ");
      return `${verdict}: ${names}${group.length > 6 ? ` and ${group.length - 6} more` : ""}`;
    }).join("\n");
    const attributes = { class: `cell ${tone}`, style: `--heat: ${heat}`, title, "aria-label": title };
    const cell = button(text, attributes, () => {
      press(this.maps, cell);
      this.showCases(cases);
    });
    return cell;
  }

  /** @param {SweepCase[]} cases */
  showCases(cases) {
    const detail = html("div");
    const list = html("div", { class: "chips" });
    const chips = cases.map((item) => {
      const chip = button(caseName(item), { class: `badge ${toneOf(this.verdictOf(item))}` }, () => {
        press(list, chip);
        detail.replaceChildren(html("h2", {}, item.system));
        const where = { case: this.cases.indexOf(item) };
        remember({ ...where, trace: null, step: null });
        const show = showRows(item.rows, detail, where);
        const shown = this.property === ALL_PROPERTIES ? null : this.property;
        bringIntoView(show(recall("trace") || shown) || detail);
      });
      return chip;
    });
    list.append(...chips);
    this.selection.replaceChildren(list, detail);
    chips[Math.max(0, cases.findIndex((item) => this.verdictOf(item) === "violated"))].click();
    
  }
}

/** @param {SweepCase} item */
function caseName({ cover, agents }) {
  return cover.length > 0 ? `(${cover.join(",")})` : `${agents} agents`;
}
