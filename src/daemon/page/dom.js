// SPDX-License-Identifier: GPL-2.0-or-later
// Builds elements. A string always becomes text, never markup.

const present = (value) => ![null, undefined, false].includes(value);

function setAttribute(element, name, value) {
  // The content security policy forbids the attribute, but not the property.
  if (name === "style") element.style.cssText = value;
  else element.setAttribute(name, value === true ? "" : value);
}

// el("a.big", {href}, "text", [more]). The attributes are optional.
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  if (children[0] && children[0].constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (typeof value === "function") element.addEventListener(name, value);
      else if (present(value)) setAttribute(element, name, value);
    }
  }
  element.append(...children.flat(Infinity).filter(present));
  return element;
}

function copyChildren(target, source) {
  const fresh = [...source.childNodes];
  while (target.childNodes.length > fresh.length) target.lastChild.remove();
  const olds = [...target.childNodes];
  fresh.forEach((node, index) => {
    const old = olds[index];
    if (!old) target.append(node);
    else if (old.isEqualNode(node)) return;
    else if (!node.tagName || old.tagName !== node.tagName) {
      old.replaceWith(node);
    } else {
      for (const name of old.getAttributeNames()) {
        if (!node.hasAttribute(name)) old.removeAttribute(name);
      }
      for (const { name, value } of node.attributes) {
        setAttribute(old, name, value);
      }
      copyChildren(old, node);
    }
  });
}

// Changes only what differs, so that the focus, a selection and the scrolling
// survive. Listeners and typed values are not carried over.
export function update(target, ...children) {
  const { href } = document.activeElement;
  const hadFocus = href && target.contains(document.activeElement);
  copyChildren(target, el("div", children));
  if (hadFocus && document.activeElement.href !== href) {
    const links = [...target.querySelectorAll("a")];
    const moved = links.find((a) => a.href === href);
    if (moved) moved.focus({ preventScroll: true });
  }
}

export const path = (...parts) => parts.map(encodeURIComponent).join("/");

export const link = (text, ...parts) =>
  el("a", { href: `#/${path(...parts)}` }, text);

export const heading = (text, ...beside) =>
  el("div.heading", el("h1", { tabindex: -1 }, text), beside);

export const empty = (...text) => el("p.empty", text);

export const panel = (title, ...content) =>
  el("section.panel", el("h2", title), content);

// Rows of [title, value]. Those without a value are left out.
export const facts = (rows) =>
  el("dl", rows.filter(([, value]) => value).map(([title, value]) =>
    [el("dt", title), el("dd", value)]));

// For a cell whose text may be of any length, such as a list of nodes.
export const boxed = (text) => el("div.boxed", text);

export const table = (titles, rows) =>
  el("div.wide", el("table.list",
    el("thead", el("tr", titles.map((title) => el("th", title)))),
    el("tbody", rows.map((row) =>
      el("tr", row.map((cell) => el("td", [cell])))))));

export const field = (title, input, hint) =>
  el("label.field", el("span", title), input, hint && el("small", hint));
