// The bounds and times of a sweep's cases.
"use strict";

/**
 * @param {Measure} measure
 * @param {number} place of the case
 * @returns {Ends}
 */
function endsOf(measure, place) {
  const [low, high] = (measure.figures[place] || ["", ""]).map((end) => (end ? Number(end) : null));
  return [low, high];
}

/**
 * Where the least or the greatest of several figures lies.
 * @param {Ends[]} all
 * @param {boolean} least
 * @returns {Ends}
 */
function extremeOf(all, least) {
  const pick = (/** @type {0 | 1} */ end) => {
    const known = all.flatMap((ends) => (ends[end] === null ? [] : [Number(ends[end])]));
    // One that is not known may be the extreme.
    if (known.length === 0 || (known.length < all.length && least === (end === 0))) return null;
    return least ? Math.min(...known) : Math.max(...known);
  };
  return pick(0) === Infinity ? [Infinity, Infinity] : [pick(0), pick(1) === Infinity ? null : pick(1)];
}

/** @param {number} figure */
function shortly(figure) {
  return String(Number.isInteger(figure) ? figure : Number(figure.toPrecision(4)));
}

/**
 * @param {Ends} ends
 * @param {(figure: number) => string} show
 */
function showEnds([low, high], show = shortly) {
  if (low === Infinity) return "∞";
  if (low === null) return high === null ? "?" : `≤${show(high)}`;
  if (high === null) return `≥${show(low)}`;
  return low === high ? show(low) : `${show(low)}–${show(high)}`;
}

/**
 * With all its digits, and its note.
 * @param {Measure} measure
 * @param {number} place of the case
 */
function describeFigure(measure, place) {
  return showEnds(endsOf(measure, place), String) + (measure.note && ` (${measure.note})`);
}
