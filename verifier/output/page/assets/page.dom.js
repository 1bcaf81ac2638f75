// Making elements. A string always becomes a text node.
"use strict";

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} label
 * @param {Attributes} attributes
 * @param {(event: MouseEvent) => void} action
 */
function button(label, attributes, action) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

/**
 * @param {string} name
 * @param {string[]} options
 * @param {(option: string) => void} action
 */
function picker(name, options, action) {
  const select = html("select", { name }, ...options.map((value) => html("option", { value }, value)));
  select.addEventListener("change", () => action(select.value));
  // A list keeps the keys for itself, which only helps one who came to it by keyboard.
  select.addEventListener("pointerdown", () => select.toggleAttribute("data-by-pointer", true));
  select.addEventListener("blur", () => select.toggleAttribute("data-by-pointer", false));
  return select;
}

/**
 * Presses one button of a group, and releases the others.
 * @param {Element} group
 * @param {Element} pressed
 * @param {string} kind a selector, if the group has other buttons too
 */
function press(group, pressed, kind = "") {
  for (const other of group.querySelectorAll(`${kind}[aria-pressed=true]`)) {
    other.removeAttribute("aria-pressed");
  }
  pressed.setAttribute("aria-pressed", "true");
}

/** @param {string} verdict */
function toneOf(verdict) {
  if (["violated", "failed", "premise fails"].includes(verdict)) return "bad";
  return ["inconclusive", "undecided"].includes(verdict) ? "open" : "good";
}

/** @param {string} verdict */
function badge(verdict) {
  return html("span", verdict ? { class: `badge ${toneOf(verdict)}` } : {}, verdict);
}

/**
 * The text, with what is `quoted` in it as code.
 * @param {string} text
 */
function withCode(text) {
  // A line behind a bar is the model's own, or its caret.
  return text.split(/^/m).flatMap((line) => (/^ +\d* \|/.test(line) ? [line]
    : line.split(/`([^`]*)`/).map((part, i) => (i % 2 ? html("code", {}, part) : part))));
}

/** @param {string} text */
function prose(text) {
  return html(text.includes("\n") ? "pre" : "p", { class: "prose" }, ...withCode(text));
}

/**
 * @template T
 * @param {T[]} items
 */
function distinct(items) {
  return [...new Set(items)];
}

/**
 * @template T, K
 * @param {T[]} items
 * @param {(item: T) => K} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/**
 * @param {number} value
 * @param {number} low wins if it is above `high`
 * @param {number} high
 */
function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}
