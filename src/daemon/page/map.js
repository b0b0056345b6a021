// SPDX-License-Identifier: GPL-2.0-or-later
// The live map: a card for each node, or on a large cluster a small tile.

import { askOfNodes } from "./api.js";
import { el, empty, facts, field, heading, path, update } from "./dom.js";
import { live } from "./live.js";
import {
  byName, memory, origin, percent, rounded, sourceName,
} from "./words.js";

export const NODES_EVERY_SEC = 2;
const MOST_CARDS = 48;
const CLASSES = ["light", "medium", "heavy", "unknown", "asleep", "offline"];

// With no reading, the scheduler takes a node for idle. We do not say it is.
export function classOf(node) {
  if (node.offline) return "offline";
  if (node.asleep) return "asleep";
  return node.busy.source ? node.class : "unknown";
}

export const badge = (node) => el(`span.badge.${classOf(node)}`, classOf(node));

export const cpuUse = (node) =>
  `${node.held_cpus} of ${node.cpus} in use` +
  (node.allowed_cpus < node.cpus ? `, ${node.allowed_cpus} allowed` : "");

const load = (node) => (node.busy.source ? percent(node.busy.value) : "–");

const summary = (node) =>
  `${node.name}: ${classOf(node)}, ` +
  (node.busy.source ? `${load(node)} load ` : "") +
  `${origin(node.busy)}. CPUs: ${cpuUse(node)}.`;

function cpuBar({ cpus, held_cpus: held, allowed_cpus: allowed }) {
  const part = (kind, number) =>
    el(`span.${kind}`, { style: `width:${(100 * number) / cpus}%` });
  return el("div.cpus", part("held", held),
    part("withheld", cpus - Math.max(held, allowed)));
}

const card = (node, attributes) =>
  el(`a.card.node.${classOf(node)}`, attributes,
    el("div.title", el("strong", node.name), badge(node)),
    el("div.load", load(node)),
    el("small", node.busy.source && "load ", origin(node.busy)),
    cpuBar(node),
    facts([
      ["CPUs", cpuUse(node)],
      ["Speed", rounded(node.effective_speed) + (node.slow ? ", slow" : "")],
      ["Memory", `${memory(node.available_mb.value)} free`],
    ]));

const tile = (node, attributes) =>
  el(`a.tile.node.${classOf(node)}`,
    { ...attributes, "aria-label": summary(node) },
    load(node).replace("%", ""), cpuBar(node));

function totals(nodes) {
  const sum = (of) => nodes.reduce((total, node) => total + of(node), 0);
  const figure = (number, text) =>
    el("div", el("strong", number.toLocaleString("en")), text);
  const withheld = (n) => n.cpus - Math.max(n.held_cpus, n.allowed_cpus);
  return [
    figure(nodes.length, "nodes"),
    figure(sum((node) => node.cpus), "CPUs"),
    figure(sum((node) => node.held_cpus), [el("i.key.held"), "in use by jobs"]),
    figure(sum(withheld), [el("i.key.withheld"), "withheld for other load"]),
  ];
}

// The choice stays on offer when its last node has left it.
function offer(select, values, name) {
  const chosen = select.value;
  const counts = new Map(chosen ? [[chosen, 0]] : []);
  for (const value of values) counts.set(value, (counts.get(value) || 0) + 1);
  update(select, el("option", { value: "" }, "Any"),
    [...counts.keys()].sort().map((value) =>
      el("option", { value }, `${name(value)} (${counts.get(value)})`)));
  select.value = chosen;
}

// The map is one stop for Tab, and the arrow keys move inside it.
function moveFocus(event) {
  const links = [...event.currentTarget.children];
  const row = links.filter((a) => a.offsetTop === links[0].offsetTop).length;
  const at = links.indexOf(event.target);
  const next = links[{
    ArrowLeft: at - 1, ArrowRight: at + 1, ArrowUp: at - row,
    ArrowDown: at + row, Home: 0, End: links.length - 1,
  }[event.key]];
  if (!next || event.altKey) return;
  event.preventDefault();
  next.focus();
}

export function mapView() {
  let nodes = [];
  let entry = null; // the node at which Tab enters the map
  let pointed = null;
  const name = el("input", { type: "search", name: "name", input: draw });
  const kind = el("select", { name: "class", input: draw });
  const source = el("select", { name: "source", input: draw });
  const top = el("div");
  const readout = el("p.readout");
  const map = el("div.map", {
    role: "group", "aria-label": "Nodes; the arrow keys move between them",
    keydown: moveFocus, focusin: point, mouseover: point,
  });
  const sourceOf = (node) => node.busy.source || "none";

  function point({ type, target }) {
    const link = target.closest("a");
    if (!link) return;
    pointed = link.dataset.name;
    if (type === "focusin") {
      entry = pointed;
      map.querySelector("[tabindex='0']").tabIndex = -1;
      link.tabIndex = 0;
    }
    describe();
  }

  function describe() {
    const node = nodes.find((each) => each.name === pointed);
    update(readout, node ? summary(node)
      : "Numbers are load in %. For more, point at a node or narrow the map.");
  }

  function draw() {
    const text = name.value.trim().toLowerCase();
    const shown = nodes.filter((node) =>
      node.name.toLowerCase().includes(text) &&
      ["", classOf(node)].includes(kind.value) &&
      ["", sourceOf(node)].includes(source.value));
    const first = shown.find((node) => node.name === entry) || shown[0];
    const dense = shown.length > MOST_CARDS;
    map.classList.toggle("dense", dense);
    readout.hidden = !dense;
    describe();
    update(map, shown.map((node) => (dense ? tile : card)(node, {
      href: `#/${path("nodes", node.name)}`,
      tabindex: node === first ? 0 : -1,
      "data-name": node.name,
    })), !first && empty(nodes.length ? "No node matches." : "No nodes yet."));
  }

  const content = el("div", top,
    el("div.filters", field("Name", name), field("Class", kind),
      field("Source of load", source),
      el("div.legend", CLASSES.map((each) => el(`span.badge.${each}`, each)))),
    readout, map);
  return [
    heading("Nodes", el("p", "Load is CPU use from outside Slurm. ",
      "The more a node has, the fewer of its CPUs go to jobs.")),
    live(content, NODES_EVERY_SEC, () => askOfNodes("nodes"), (answer) => {
      nodes = answer.nodes.sort((a, b) => byName(a.name, b.name));
      update(top, el("div.totals", totals(nodes)), answer.mode === "advise" &&
        el("p.note", "Advice only: no CPU is really withheld (Mode=advise)."));
      offer(kind, nodes.map(classOf), String);
      offer(source, nodes.map(sourceOf),
        (value) => sourceName(value === "none" ? null : value));
      draw();
    }),
  ];
}
