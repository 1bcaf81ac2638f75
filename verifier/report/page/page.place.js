// Where the reader is, kept in the address so that it survives a reload and can be linked to.
"use strict";

const MOST_WRITES = 60;  // in ten seconds; browsers refuse many more

const place = new URLSearchParams(location.hash.slice(1));
/** As it was when the page opened. */
const linkedPlace = new URLSearchParams(place);
let recentWrites = 0;

function writePlace() {
  if (recentWrites >= MOST_WRITES || location.hash === `#${place}`) return;
  history.replaceState(null, "", `#${place}`);
  ++recentWrites;
  setTimeout(() => {
    --recentWrites;
    writePlace();
  }, 10000);
}

/** @param {Record<string, string | number | null>} entries null removes one */
function remember(entries) {
  for (const [key, value] of Object.entries(entries)) {
    if (value === null) place.delete(key);
    else place.set(key, String(value));
  }
  writePlace();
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

window.addEventListener("hashchange", () => location.reload());
