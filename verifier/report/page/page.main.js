// Lays out the report.
"use strict";

/**
 * A table of verdicts, and under it the trace of the row that the reader picks.
 * @param {Row[]} rows
 * @param {Element} parent
 * @param {boolean} open whether to show a trace at once: the first counterexample, or else the first
 */
function showRows(rows, parent, open) {
  if (rows.length === 0) return;
  const table = html("table", { class: "rows" });
  const holder = html("div");
  parent.append(html("div", { class: "card" }, table), holder);
  const openers = rows.map(({ name, verdict, detail, scene }) => {
    const opener = scene && button("Show trace", { class: "opener" }, (event) => {
      for (const other of document.querySelectorAll(".opener")) other.removeAttribute("aria-pressed");
      if (opener) opener.setAttribute("aria-pressed", "true");
      const { stage } = new Player(scene, holder);
      if (event.isTrusted) stage.scrollIntoView({ block: "nearest" });  // but not as the page opens
    });
    table.append(html("tr", {}, html("td", {}, badge(verdict)), html("th", { scope: "row" }, name),
      html("td", { class: "detail" }, detail), html("td", {}, opener || "")));
    return opener;
  });
  const first = [...openers.filter((_, i) => toneOf(rows[i].verdict) === "bad"), ...openers].find(Boolean);
  if (open && first) first.click();
}

/**
 * The surprises come first, unfolded.
 * @param {GateCase[]} cases
 * @param {Element} parent
 */
function showGate(cases, parent) {
  for (const wanted of ["failed", "undecided", "passed"]) {
    for (const { name, detail, verdict, rows } of cases.filter((item) => item.verdict === wanted)) {
      const entry = html("details", { class: "case" },
        html("summary", {}, badge(verdict), html("b", {}, name), html("span", { class: "faint" }, detail)));
      entry.open = verdict !== "passed";
      parent.append(entry);
      showRows(rows, entry, !currentPlayer);
    }
  }
}

/** @param {PageReport} report */
function showReport(report) {
  const main = html("main");
  document.body.append(
    html("header", {}, html("span", { class: "brand" }, "popcheck"), html("h1", {}, report.title),
      badge(report.verdict)),
    main, html("footer", {}, ...report.notes.map((note) => html("p", {}, note))));
  if (report.story.length > 0) main.append(html("div", { class: "story" }, ...report.story.map(prose)));
  connectPlayers();
  switch (report.kind) {
    case "check": showRows(report.rows, main, true); break;
    case "trace": new Player(report.scene, main); break;
    case "sweep": new SweepView(report.cases, main); break;
    case "gate": showGate(report.cases, main); break;
  }
}

// By then every file of the script has run, so their order does not matter.
document.addEventListener("DOMContentLoaded", () => {
  const data = /** @type {HTMLScriptElement} */ (document.getElementById("report"));
  showReport(JSON.parse(data.text));
});
