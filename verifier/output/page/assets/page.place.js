// Where the reader is, kept in the address so that it survives a reload and can be linked to.
"use strict";

// Browsers refuse 200 writes in ten seconds. Past so many, a write waits until the reader pauses.
const MOST_WRITES = 120;
const PAUSE = 150;  // milliseconds

const place = new URLSearchParams(location.hash.slice(1));
/** What the link says, and nobody has yet asked for. */
let linkedPlace = new URLSearchParams(place);
let isFollowing = false;
let recentWrites = 0;
let lateWrite = 0;

function writePlace() {
  if (location.hash === `#${place}`) return;
  try {
    history.replaceState(null, "", `#${place}`);
  } catch {  // Safari allows fewer, and throws
    lateWrite = setTimeout(writePlace, 1000);
    return;
  }
  ++recentWrites;
  setTimeout(() => --recentWrites, 10000);
}

/** Once the page is laid out, the link has no more to say, and the address follows the reader. */
function followReader() {
  linkedPlace = new URLSearchParams();
  isFollowing = true;
}

/** @param {Record<string, string | number | null>} entries null removes one */
function remember(entries) {
  for (const [key, value] of Object.entries(entries)) {
    if (value === null) place.delete(key);
    else place.set(key, String(value));
  }
  if (!isFollowing) return;
  clearTimeout(lateWrite);
  if (recentWrites < MOST_WRITES) writePlace();
  else lateWrite = setTimeout(writePlace, PAUSE);
}

/**
 * What the link says, to the first who asks.
 * @param {string} key
 */
function recall(key) {
  const value = linkedPlace.get(key);
  linkedPlace.delete(key);
  return value;
}

/**
 * @param {string} key
 * @param {number} otherwise
 */
function recallNumber(key, otherwise) {
  const number = parseFloat(recall(key) || "");
  return Number.isFinite(number) ? number : otherwise;
}

window.addEventListener("hashchange", () => location.reload());
