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
  spectrum: ["#fdf3b0", "#b5e08a", "#4fc4b0", "#6fa8f0"],
  baseSpectrum: ["#fde3d0", "#f7a8a8", "#e08fd8", "#a39bf0"],
  wheel: [[222, 32], [200, 52], [178, 72]],
  series: ["#2959a3", "#a3293a", "#1f7a2e", "#7a29a3", "#8f7400", "#0f7b8a", "#b3541e", "#555f6d"],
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
  spectrum: ["#4a4410", "#2f6b1e", "#127a72", "#2559b0"],
  baseSpectrum: ["#4a2c1a", "#963838", "#8a3585", "#5048b8"],
  wheel: [[46, 28], [62, 40], [78, 52]],
  series: ["#85abe0", "#e08591", "#7fd68d", "#c48fe6", "#dcc75e", "#66cbd9", "#eba273", "#aab3c0"],
};

const MOST_SHADES = 8;  // of one hue, that can be told apart
const MOST_NUMBERS_LISTED = 40;

const DARK_QUERY = window.matchMedia("(prefers-color-scheme: dark)");

/** @param {(channel: number) => number} levelOf red, green and blue are 0, 1 and 2 */
function colourWith(levelOf) {
  return `#${[0, 1, 2].map((i) => Math.round(levelOf(i)).toString(16).padStart(2, "0")).join("")}`;
}

/**
 * @param {string[]} stops
 * @param {number} share from 0 to 1
 */
function mix(stops, share) {
  const along = share * (stops.length - 1);
  const stop = Math.min(Math.floor(along), stops.length - 2);
  return colourWith((i) => {
    const [from, to] = stops.slice(stop).map((end) => parseInt(end.slice(2 * i + 1, 2 * i + 3), 16));
    return from + (to - from) * (along - stop);
  });
}

/**
 * For more names than there are hues. Neighbours differ in lightness too.
 * @param {Theme} theme
 * @param {number} place
 * @param {number} angle from 0 to 1
 */
function onWheel(theme, place, angle) {
  const [mean, swing] = theme.wheel[place % theme.wheel.length];
  return colourWith((i) => mean + swing * Math.cos(2 * Math.PI * (angle - i / 3)));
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
 * A value of a short enum keeps its colour from trace to trace. The first is grey, since it usually means
 * "idle". Numbers that are too many to list are `continuous`.
 * @param {Variable[]} variables
 * @param {Theme} theme
 * @param {boolean} apart whether to keep clear of the colours of another scale
 */
function coloursOf(variables, theme, apart) {
  const values = valuesOf(variables);
  const names = distinct(variables.flatMap((variable) => variable.names));
  const named = values.every((value) => names.includes(value));
  const occurring = new Set(values);
  const hues = [theme.blank, ...theme.hues];
  const order = !named ? values.sort((a, b) => rankOf(a) - rankOf(b))
    : names.filter((name) => names.length <= hues.length || occurring.has(name));
  const shades = order.length > MOST_SHADES ? [theme.spectrum, theme.baseSpectrum]
    : [theme.ramp, theme.baseRamp];
  const colourAt = (/** @type {number} */ i) => {
    if (named && order.length > hues.length) return onWheel(theme, i, (i + (apart ? 0.5 : 0)) / order.length);
    return named && !apart ? hues[i] : mix(shades[apart ? 1 : 0], i / Math.max(1, order.length - 1));
  };
  /** @type {Map<string, string>} */
  const colours = new Map();
  order.forEach((value, i) => occurring.has(value) && colours.set(value, colourAt(i)));
  return { colours, continuous: !named && order.length > MOST_NUMBERS_LISTED };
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
    const shared = { name, title: name, ...coloursOf([...mobile, ...base], theme, false) };
    return { mobile: shared, base: shared };
  }
  return {
    mobile: { name, title: name, ...coloursOf(mobile, theme, false) },
    base: { name: choice.base, title: `base.${choice.base}`, ...coloursOf(base, theme, true) },
  };
}
