// SPDX-License-Identifier: GPL-2.0-or-later
// One node: its figures now, and its week.

import { askOfNodes } from "./api.js";
import { el, empty, facts, heading, link, panel, path } from "./dom.js";
import { redrawn } from "./live.js";
import { NODES_EVERY_SEC, badge, cpuUse } from "./map.js";
import {
  count, memory, moment, origin, percent, rate, rounded,
} from "./words.js";

const DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const HOURS = [...Array(24).keys()];
const SERIES = [
  ["measured", "Measured in the last 7 days"],
  ["learned", "Expected, from past weeks"],
  ["calendar", "Declared in its calendar"],
];

function figures(node) {
  const known = (figure, text) => figure && figure.source &&
    [text(figure.value), " ", el("small", origin(figure))];
  const rise = node.next_rise;
  return facts([
    ["Class", badge(node)],
    ["Load", known(node.busy, percent) || "no reading"],
    ["CPUs", `${cpuUse(node)}; ${count(node.jobs, "job")}`],
    ["Speed", known(node.speed, rounded) || rounded(node.speed.value)],
    ["Speed under load", rounded(node.effective_speed) +
      (node.slow ? "; it has become slow" : "")],
    ["Free memory", known(node.available_mb, memory)],
    ["Bandwidth", known(node.bandwidth_bps, rate)],
    ["Network use", known(node.network_used,
      (share) => `${percent(share)}, ${node.network_class}`)],
    ["File traffic", known(node.file_bps, rate)],
    ["Power", known(node.watts, (watts) => `${Math.round(watts)} W`)],
    ["Next rise", rise && `to ${percent(rise.busy)} on ${moment(rise.at)}`],
  ]);
}

function hourCell(share, isNow) {
  const attributes = { "aria-current": isNow && "time" };
  if (share === null) return el("td", attributes);
  return el(share > 0.6 ? "td.known.dark" : "td.known",
    { ...attributes, style: `--share:${share}` }, Math.round(share * 100));
}

const weekTable = (title, shares, now) =>
  el("div.wide", el("table.week", el("caption", title),
    el("tr", el("td"), HOURS.map((hour) => el("th", { scope: "col" }, hour))),
    DAYS.map((day, row) => el("tr", el("th", { scope: "row" }, day),
      HOURS.map((hour) => row * 24 + hour).map((at) =>
        hourCell(shares[at], at === now))))));

function weekTables(week) {
  const series = SERIES.filter(([key]) => week[key].some((v) => v !== null));
  if (!series.length) {
    return empty("Nothing is known of its week yet. ",
      "That takes some reports from its agent, or a calendar in lbhoa.conf.");
  }
  return [
    el("p.muted", "Load from outside Slurm in %, by the hour of the ",
      "controller's clock. The present hour is framed."),
    series.map(([key, title]) => weekTable(title, week[key], week.hour)),
  ];
}

export function nodeView(name) {
  const load = () => Promise.all([
    askOfNodes("nodes"), askOfNodes(path("nodes", name, "week")),
  ]);
  return [
    heading(`Node ${name}`, link("All nodes", "nodes")),
    redrawn(NODES_EVERY_SEC, load, ([{ nodes }, week]) => {
      const node = nodes.find((each) => each.name === week.node);
      return [
        panel("Now", node ? figures(node) : empty("No figures yet.")),
        panel("Its week", weekTables(week)),
      ];
    }),
  ];
}
