// Questions about a trace.
"use strict";

/**
 * The scene's last moment.
 * @param {Scene} scene
 */
function endOf(scene) {
  return Math.max(...scene.panels.map((panel) => panel.offset + panel.steps.length));
}

/**
 * @param {Agent} agent
 * @param {string} name
 */
function variableOf(agent, name) {
  return agent.variables.find((variable) => variable.name === name);
}

/**
 * The place in `variable.runs` of the value at that moment.
 * @param {Variable} variable
 * @param {number} moment
 */
function runAt(variable, moment) {
  let [low, high] = [0, variable.runs.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (variable.runs[middle][0] <= moment) low = middle;
    else high = middle - 1;
  }
  return low;
}

/**
 * The stretches of one value each that make up the moments from `first` to `last`. `end` is past a stretch.
 * @param {Variable | undefined} variable
 * @param {number} first
 * @param {number} last
 */
function stretchesOf(variable, first, last) {
  if (!variable) return [{ begin: first, end: last + 1, value: "" }];
  const runs = variable.runs.slice(runAt(variable, first), runAt(variable, last) + 1);
  return runs.map(([moment, value], i) => ({
    begin: Math.max(moment, first),
    end: i + 1 < runs.length ? runs[i + 1][0] : last + 1,
    value,
  }));
}

/**
 * The variables of the base station, or of the mobile agents: one entry for each agent that has it.
 * @param {Scene} scene
 * @param {boolean} base
 */
function variablesOf(scene, base) {
  const agents = scene.panels.flatMap((panel) => panel.agents).filter((agent) => agent.base === base);
  return groupBy(agents.flatMap((agent) => agent.variables), (variable) => variable.name);
}

/**
 * The values that occur.
 * @param {Variable[]} variables
 */
function valuesOf(variables) {
  return distinct(variables.flatMap((variable) => variable.runs.map((run) => run[1])));
}

/**
 * The moments of the scene, in order, at which one of the variables that colour the lanes changes.
 * @param {Scene} scene
 * @param {Choice} choice
 */
function changesOf(scene, choice) {
  const moments = scene.panels.flatMap((panel) => panel.agents.flatMap((agent) => {
    const variable = variableOf(agent, agent.base ? choice.base : choice.mobile);
    return variable ? variable.runs.map((run) => panel.offset + run[0]) : [];
  }));
  return distinct(moments).sort((a, b) => a - b);
}

/**
 * For each pair, the meetings since its own last one, and its deadline (0 without cover times).
 * @param {Panel} panel
 * @param {number} moment
 */
function agesAt(panel, moment) {
  const { agents } = panel;
  const lastMet = new Map();
  let meetings = 0;
  for (const { pair: [a, b] } of panel.steps.slice(0, moment)) {
    if (a !== b) lastMet.set(a * agents.length + b, ++meetings);
  }
  const edges = panel.edges || agents.flatMap((_, a) => agents.slice(a + 1).map((_, i) => [a, a + 1 + i]));
  return edges.map(([a, b]) => ({
    name: `${agents[a].name}${panel.ordered && !agents[a].base ? "→" : "–"}${agents[b].name}`,
    age: meetings - (lastMet.get(a * agents.length + b) || 0),
    deadline: Math.min(agents[a].cover || 0, agents[b].cover || 0),
  }));
}
