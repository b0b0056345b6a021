// SPDX-License-Identifier: GPL-2.0-or-later
// The form that runs an application. lbhoad checks every value again.

import { ask, site } from "./api.js";
import { el, field, link } from "./dom.js";
import { sentence } from "./words.js";

const RESOURCES = [
  ["cpus", "CPUs", "number"],
  ["memory_mb", "Memory in MB", "number"],
  ["minutes", "Time limit in minutes", "number"],
  ["partition", "Partition", "text"],
  ["account", "Account", "text"],
];

function control(parameter) {
  const { type, min, max, default: value } = parameter;
  const id = `parameter-${parameter.name}`;
  if (type === "flag") {
    return el("input", { id, type: "checkbox", checked: value === "yes" });
  }
  const required = parameter.required && value === null;
  if (type === "choice") {
    return el("select", { id, required }, value === null && el("option"),
      parameter.choices.map((choice) =>
        el("option", { value: choice, selected: choice === value }, choice)));
  }
  if (type === "integer" || type === "number") {
    const step = type === "number" && "any";
    return el("input", { id, required, value, type: "number", min, max, step });
  }
  return el("input", {
    id, required, value, spellcheck: "false", autocapitalize: "off",
    placeholder: type === "file" && "Path of a file on the cluster",
  });
}

const valueOf = (input) =>
  (input.type === "checkbox" ? ["no", "yes"][+input.checked] : input.value);

function failure(error) {
  if (error.status === 401) {
    window.dispatchEvent(new Event("sign-in"));
    return ["Your token has run out. Sign in, and then run it again."];
  }
  // With no answer, Slurm may have taken the job all the same.
  const unsure = [0, 502, 504].includes(error.status);
  return [sentence(error.message), ...(unsure
    ? [" Look at ", link("your jobs", "jobs"), " before you try again."] : [])];
}

export function runForm(app) {
  const controls = app.parameters.map(control);
  const directory = el("input",
    { name: "directory", placeholder: site.home, spellcheck: "false" });
  const resources = RESOURCES.map(([name, , type]) =>
    el("input", { name, type, min: type === "number" && 1 }));
  const problem = el("p.problem", { role: "alert" });
  const button = el("button.primary", `Run ${app.name}`);

  const request = () => ({
    app: `${app.name}/${app.version}`,
    parameters: Object.fromEntries(app.parameters.map(({ name }, index) =>
      [name, valueOf(controls[index])])),
    directory: directory.value.trim(),
    ...Object.fromEntries(resources.map(({ name, type, value }) =>
      [name, type === "number" ? Number(value) || null : value.trim()])),
  });

  async function submit(event) {
    event.preventDefault();
    // Not `disabled`, which would drop the keyboard's focus.
    if (button.hasAttribute("aria-disabled")) return;
    button.setAttribute("aria-disabled", "true");
    problem.replaceChildren();
    try {
      location.hash = `#/jobs/${(await ask("jobs", request())).job_id}`;
    } catch (error) {
      problem.append(...failure(error));
      button.removeAttribute("aria-disabled");
    }
  }

  const more = el("details", el("summary", "Resources"),
    el("p.muted", "What is left empty gets the cluster's default."),
    el("div.filters", RESOURCES.map(([, title], index) =>
      field(title, resources[index]))));
  // The browser cannot point at a wrong value that is folded away.
  more.addEventListener("invalid", () => (more.open = true), true);

  return el("form.run", { submit },
    app.parameters.map(({ name, description }, index) => field(
      [name, controls[index].required && el("small", " required")],
      controls[index], description)),
    field("Working folder", directory,
      "Relative paths start here, and the job's output goes here."),
    more, problem, el("p.actions", button));
}
