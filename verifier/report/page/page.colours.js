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
 * Of a meeting that has no effect.
 * @param {Theme} theme
 */
function paleOf(theme) {
  return mix([theme.paper, theme.faint], 0.55);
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
