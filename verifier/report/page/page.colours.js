// The diagram's colours. They are plain values and not CSS, so that an exported SVG needs no style sheet.
"use strict";

/** @type {Theme} */
const LIGHT = {
  paper: "#ffffff",
  ink: "#1c2430",
  faint: "#667182",
  blank: "#e9ecf1",
  tones: { bad: "#c62f35", good: "#17794a", plain: "#3559c7" },
  hues: ["#fbe29a", "#a6d1f5", "#f59b72", "#9fdcc0", "#d6b8ee", "#f6b9d2", "#cfdc8a", "#8fd8e0", "#d9bfa0"],
  ramp: ["#e6f5ee", "#4fb8a8"],
  baseRamp: ["#eceefa", "#a3abe0"],
};

/** @type {Theme} */
const DARK = {
  paper: "#181c24",
  ink: "#e8ecf2",
  faint: "#98a3b4",
  blank: "#2c333f",
  tones: { bad: "#ff8589", good: "#62d39a", plain: "#93b0ff" },
  hues: ["#7a6414", "#245e94", "#b0481c", "#1c6e50", "#6a4598", "#93386a", "#56681c", "#17697a", "#70533a"],
  ramp: ["#1f3538", "#177f72"],
  baseRamp: ["#292d47", "#5860ad"],
};

const DARK_QUERY = window.matchMedia("(prefers-color-scheme: dark)");

/**
 * @param {[string, string]} ends
 * @param {number} share from 0 to 1
 */
function mix(ends, share) {
  const channel = (/** @type {number} */ at) => {
    const [from, to] = ends.map((end) => parseInt(end.slice(at, at + 2), 16));
    return Math.round(from + (to - from) * share).toString(16).padStart(2, "0");
  };
  return `#${channel(1)}${channel(3)}${channel(5)}`;
}

/**
 * Orders numbers, and also stamps (never, t1, t2) and agents (base, a1, a2).
 * @param {string} value
 */
function rankOf(value) {
  return Number(value.replace(/^[a-z]+/, ""));
}

/**
 * A named value keeps its colour from trace to trace. The first is grey, since it usually means "idle".
 * @param {Variable[]} variables
 * @param {Theme} theme
 * @param {boolean} apart whether to keep clear of the colours of another scale
 */
function coloursOf(variables, theme, apart) {
  const values = valuesOf(variables);
  const names = distinct(variables.flatMap((variable) => variable.names));
  const named = values.every((value) => names.includes(value));
  const order = named ? names : values.sort((a, b) => rankOf(a) - rankOf(b));
  const occurring = new Set(values);
  /** @type {Map<string, string>} */
  const colours = new Map();
  order.forEach((value, i) => {
    if (!occurring.has(value)) return;
    if (named && !apart) colours.set(value, i === 0 ? theme.blank : theme.hues[(i - 1) % theme.hues.length]);
    else colours.set(value, mix(apart ? theme.baseRamp : theme.ramp, i / Math.max(1, order.length - 1)));
  });
  return colours;
}

/**
 * Both roles share one scale if they show the same variable.
 * @param {Scene} scene
 * @param {Choice} choice
 * @param {Theme} theme
 * @returns {Scales}
 */
function scalesOf(scene, choice, theme) {
  const mobile = variablesOf(scene, false).get(choice.mobile) || [];
  const base = variablesOf(scene, true).get(choice.base) || [];
  const name = choice.mobile;
  if (choice.base === name) {
    const shared = { name, title: name, colours: coloursOf([...mobile, ...base], theme, false) };
    return { mobile: shared, base: shared };
  }
  return {
    mobile: { name, title: name, colours: coloursOf(mobile, theme, false) },
    base: { name: choice.base, title: `base.${choice.base}`, colours: coloursOf(base, theme, true) },
  };
}

/**
 * The variable that is likely to tell most. An enum does even if it never changes, since it then says where
 * an agent is stuck. Failing that, one with few values.
 * @param {Map<string, Variable[]>} variables
 */
function mostTelling(variables) {
  let best = { name: "", score: -1 };
  for (const [name, all] of variables) {
    const count = valuesOf(all).length;
    const isEnum = all[0].names.length > 0 && all[0].names[0] !== "false";
    const score = isEnum ? 10 + count : count < 2 ? 0 : count <= 3 ? count : 1;
    if (score > best.score) best = { name, score };
  }
  return best.name;
}
