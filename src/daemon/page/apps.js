// SPDX-License-Identifier: GPL-2.0-or-later
// The catalogue, and one application in it.

import { ask } from "./api.js";
import {
  boxed, el, empty, facts, field, heading, link, panel, path, table, update,
} from "./dom.js";
import { live } from "./live.js";
import { runForm } from "./run.js";
import { TYPES, count, moment } from "./words.js";

const EVERY_SEC = 5;
const HEALTH = {
  healthy: "good", unprobed: "unknown", silent: "medium",
  failing: "heavy", absent: "asleep", retired: "asleep",
};

function readiness(app) {
  if (app.retired) return el("span.badge.asleep", "retired");
  if (!app.deployed) return el("span.badge.unknown", "not installed yet");
  return app.healthy
    ? el("span.badge.good", `ready on ${count(app.healthy, "node")}`)
    : el("span.badge.heavy", "ready on no node");
}

const card = (app) =>
  el("a.card.app", { href: `#/${path("apps", app.name, app.version)}` },
    el("div.title", el("strong", app.name), el("small", app.version)),
    el("p", app.description), readiness(app));

export function catalogueView() {
  let apps = [];
  const search = el("input", { type: "search", name: "search", input: draw });
  const filters = el("div.filters", field("Search", search));
  const cards = el("div.cards");

  function draw() {
    const words = search.value.toLowerCase().split(/\s+/);
    const shown = apps.filter((app) => words.every((word) =>
      `${app.name} ${app.description}`.toLowerCase().includes(word)));
    const none = apps.length ? "No application matches." : [
      "Nothing is published yet. A publisher adds an application with ",
      el("code", "lbhoa app publish"), ".",
    ];
    filters.hidden = !apps.length;
    update(cards, shown.length ? shown.map(card) : empty(none));
  }

  return [
    heading("Applications",
      el("p", "Choose what to run. The scheduler chooses where.")),
    live(el("div", filters, cards), EVERY_SEC, () => ask("apps"), (answer) => {
      apps = answer.apps;
      draw();
    }),
  ];
}

function about(app) {
  const { homepage: url } = app;
  const isWeb = /^https?:\/\//i.test(url);
  return facts([
    ["Version", [app.version, " ", readiness(app)]],
    ["Home page", isWeb ? el("a", { href: url, rel: "noreferrer" }, url) : url],
    ["Needs most", TYPES[app.type]],
    ["Published", `${moment(app.published)} by ${app.publisher}`],
    ["Command", el("code", app.command)],
    ["Checksum", app.checksum && el("code", app.checksum)],
    ["In a script",
      el("code", `#SBATCH --comment=app:${app.name}/${app.version}`)],
  ]);
}

function deployments(app) {
  const rows = app.deployments.flatMap((each) => each.health.map((health) => [
    [boxed(health.nodes), el("small", count(health.count, "node"))],
    [el(`span.badge.${HEALTH[health.state]}`, health.state),
      health.cause && el("small.line", health.cause)],
    [el("code", each.path), el("small.line", `by ${each.deployer}`)],
  ]));
  return rows.length
    ? table(["Nodes", "State", "Path"], rows)
    : empty("Nowhere yet. A deployer says where with ",
      el("code", "lbhoa app deploy"), ".");
}

export function appView(...key) {
  const description = el("p.lead");
  const run = el("div");
  const warning = el("div");
  const details = el("div");
  const content = el("div", description,
    el("div.columns", panel("Run it", warning, run), details));
  return [
    heading(key[0], link("All applications", "apps")),
    live(content, EVERY_SEC, () => ask(path("apps", ...key)), ({ app }) => {
      // A version never changes, so its form is made once.
      key = [app.name, app.version];
      if (app.retired) run.replaceChildren(empty("This version is retired."));
      else if (!run.firstChild) run.append(runForm(app));
      update(description, app.description);
      update(warning, !app.healthy && !app.retired && el("p.note",
        "It is ready on no node now. A job would wait until it is."));
      update(details, panel("About", about(app)),
        panel("Where it is installed", deployments(app)));
    }),
  ];
}
