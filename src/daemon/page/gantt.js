// SPDX-License-Identifier: GPL-2.0-or-later
// An array's first plan beside what ran: for each node, a band of each.

import { el, facts } from "./dom.js";
import { byName, count, duration } from "./words.js";

const TICKS_SEC = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600,
  7200, 14400, 43200];
const MOST_TICKS = 8;
const MOST_ROOMY_LANES = 80;
// Slurm keeps whole seconds, so tasks that follow each other seem to overlap.
const OVERLAP_SEC = 1;

const latest = (bars, least) => Math.max(least, ...bars.map((bar) => bar.end));

// Times become seconds from the making of the plan.
function barsOf(plan, kind) {
  return plan.tasks.filter((task) => task[kind] && task[kind].start)
    .map((task) => ({
      task, kind, node: task[kind].node,
      start: Math.max(0, task[kind].start - plan.planned_at),
      end: Math.max(0, (task[kind].end || plan.now) - plan.planned_at),
    }));
}

function lanesOf(bars) {
  const lanes = [];
  for (const bar of bars.sort((a, b) => a.start - b.start || a.end - b.end)) {
    const slack = bar.kind === "ran"
      ? Math.min(OVERLAP_SEC, (bar.end - bar.start) / 2) : 1e-3;
    const free = lanes.find((lane) =>
      lane[lane.length - 1].end <= bar.start + slack);
    if (free) free.push(bar);
    else lanes.push([bar]);
  }
  return lanes;
}

const strayed = ({ planned, ran }) =>
  planned && ran && planned.node !== ran.node;

function look({ kind, task }) {
  if (kind === "planned") return "planned";
  if (task.failed) return "failed";
  return strayed(task) ? "strayed" : "ran";
}

function caption({ task, kind, node, start, end }, timed) {
  const from = kind === "ran" || timed
    ? ` from ${duration(start)} to ${duration(end)}` : "";
  return `Task ${task.index} ${kind === "ran" ? "ran" : "was planned"} on ` +
    node + from + (kind === "ran" && task.failed ? ", and failed" : "");
}

function axis(spanSec, tickSec) {
  // The last twelfth has no room for a label.
  const ticks = [...Array(Math.ceil((spanSec * 11) / 12 / tickSec)).keys()];
  return el("div.row.axis", el("span"), el("div.lane", ticks.map((tick) =>
    el("span", { style: `left:${(100 * tick * tickSec) / spanSec}%` },
      duration(tick * tickSec)))));
}

function outcome(plan) {
  const after = (sec) => `${duration(sec - plan.planned_at)} after the plan`;
  const started = plan.tasks.filter((task) => task.ran);
  const kept = started.filter((task) => task.planned && !strayed(task));
  return facts([
    ["Tasks", plan.total.toLocaleString("en") + (plan.total > plan.tasks.length
      ? `, of which the first ${plan.tasks.length} are drawn` : "")],
    ["Predicted end", plan.timed && plan.predicted_end
      ? after(plan.predicted_end)
      : "not known: the planned bars are only in proportion to each other"],
    ["Real end", plan.ended ? after(plan.ended) : "not yet"],
    ["As first planned", started.length &&
      `${kept.length} of ${count(started.length, "started task")}. ` +
      (plan.enforced ? "The plan is remade whenever the facts change."
        : "The plan is only advice here.")],
  ]);
}

export function gantt(plan) {
  const planned = barsOf(plan, "planned");
  const ran = barsOf(plan, "ran");
  if (!plan.timed) {
    const scale = latest(ran, 1) / latest(planned, 1e-9);
    for (const bar of planned) {
      bar.start *= scale;
      bar.end *= scale;
    }
  }
  const spanSec = latest([...planned, ...ran], 1);
  const tickSec = TICKS_SEC.find((sec) => spanSec / sec <= MOST_TICKS) ||
    Math.ceil(spanSec / MOST_TICKS / 86400) * 86400;
  const share = (sec) => `${(100 * sec) / spanSec}%`;

  const nodes = new Map();
  for (const bar of [...planned, ...ran]) {
    if (!nodes.has(bar.node)) nodes.set(bar.node, { planned: [], ran: [] });
    nodes.get(bar.node)[bar.kind].push(bar);
  }
  const rows = [...nodes].sort(([a], [b]) => byName(a, b)).map(([name, bars]) =>
    [name, [...lanesOf(bars.planned), ...lanesOf(bars.ran)]]);
  const dense = rows.flatMap(([, lanes]) => lanes).length > MOST_ROOMY_LANES;

  const draw = (bar) => el(`span.bar.${look(bar)}`, {
    style: `left:${share(bar.start)};width:${share(bar.end - bar.start)}`,
    title: caption(bar, plan.timed), role: "img",
  }, bar.task.index);
  const key = (kind, text) => el("span", el(`i.key.${kind}`), text);
  return [
    outcome(plan),
    el("div.legend", key("planned", "planned"),
      key("ran", "ran on its planned node"),
      key("strayed", "ran on another"), key("failed", "failed")),
    el(dense ? "div.gantt.dense" : "div.gantt", {
      style: `--tick:${share(tickSec)}`, tabindex: 0, role: "group",
      "aria-label": "Gantt chart",
    }, axis(spanSec, tickSec), rows.map(([name, lanes]) =>
      el("div.row", el("span", name), el("div.lanes",
        lanes.map((lane) => el("div.lane", lane.map(draw))))))),
  ];
}
