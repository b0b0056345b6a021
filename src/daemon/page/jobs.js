// SPDX-License-Identifier: GPL-2.0-or-later
// The user's jobs, and one job or array with the reasons for its place.

import { ask } from "./api.js";
import {
  boxed, el, empty, facts, field, heading, link, panel, path, table,
} from "./dom.js";
import { gantt } from "./gantt.js";
import { redrawn } from "./live.js";
import { count, duration, moment } from "./words.js";

const LIST_EVERY_SEC = 10;
const JOB_EVERY_SEC = 2;

function state(job, ...before) {
  const going = job.state === "PENDING" ? "unknown" : "active";
  const over = job.state === "COMPLETED" ? "good" : "heavy";
  return el(`span.badge.${job.ended ? over : going}`, before,
    job.state.toLowerCase().replace(/_/g, " "));
}

const took = ({ ended, start, end }) =>
  (ended && start && end ? duration(end - start) : "");

// Slurm keeps an array's waiting tasks, 12_[4-9], in one record.
const jobLink = (job) => link(job.id, "jobs", job.id.replace(/_\[.*/, ""));

const nodeLink = (nodes) =>
  (nodes && !/[[,]/.test(nodes) ? link(nodes, "nodes", nodes) : nodes);

const reasons = (job) => (job.why.length
  ? facts([...job.why.map(({ title, text }) => [title, text]),
    ["", job.waits_for_app && link("See where it is installed", "apps",
      ...job.waits_for_app.split("/"))]])
  : empty("The scheduler has left no note on this job."));

const cutOff = ({ jobs, total }) => total > jobs.length &&
  el("p.muted", `Only ${count(jobs.length, "record")} are listed, of ` +
    `${total.toLocaleString("en")}.`);

function jobList(answer) {
  if (!answer.jobs.length) {
    return empty("You have no jobs that wait, run or have just ended. ",
      link("Run an application", "apps"));
  }
  return el("div.panel", cutOff(answer),
    table(["Job", "Name", "State", "Nodes", "Submitted", "Ran for"],
      answer.jobs.map((job) => [jobLink(job), boxed(job.name), state(job),
        boxed(job.nodes), moment(job.submit), took(job)])));
}

export function jobsView() {
  const id = el("input", {
    name: "job", required: true, pattern: "\\s*\\d+([_+]\\d+)?\\s*",
    title: "A job like 12, or a task like 12_3",
  });
  const submit = (event) => {
    event.preventDefault();
    location.hash = `#/${path("jobs", id.value.trim())}`;
  };
  return [
    heading("My jobs"),
    el("form.filters", { submit }, field("Job number", id),
      el("button", "Look up")),
    redrawn(LIST_EVERY_SEC, () => ask("jobs"), jobList),
  ];
}

function progress(job) {
  const step = (title, sec) =>
    el(sec ? "li.done" : "li", el("strong", title), el("small", moment(sec)));
  return el("ol.steps", step("Submitted", job.submit),
    step("Started", job.state !== "PENDING" && job.start),
    step("Ended", job.ended && job.end));
}

const oneJob = (job) => [
  el("p.lead", { role: "status" }, job.name, " ", state(job)),
  job.state === "FAILED" && job.output &&
    el("p.note", "Its output may say why: ", el("code", job.output)),
  progress(job),
  el("div.columns",
    panel(job.state === "PENDING" ? "Why it waits" : "Why it is where it is",
      reasons(job)),
    panel("Details", facts([
      ["Nodes", nodeLink(job.nodes)],
      ["Ran for", took(job)],
      ["Exit code", job.exit_code !== null && String(job.exit_code)],
      ["Output", job.output && el("code", job.output)],
      ["Folder", job.directory && el("code", job.directory)],
      ["User", job.user],
      ["Partition", job.partition],
      ["Comment", job.comment],
      ["Array", job.array_id && link(job.array_id, "jobs", job.array_id)],
    ]))),
];

function tally(jobs) {
  return [...new Set(jobs.map((job) => job.state))].sort().map((name) => {
    const same = jobs.filter((job) => job.state === name);
    return [" ", state(same[0], name !== "PENDING" && `${same.length} `)];
  });
}

function manyJobs(answer, plan) {
  const [first] = answer.jobs;
  return [
    el("p.lead", first.name, tally(answer.jobs)),
    first.array_id && panel("The plan, and what ran", plan ? gantt(plan) :
      empty("The scheduler has no plan on record for this array.")),
    first.state === "PENDING" && panel("Why the rest waits", reasons(first)),
    panel(first.array_id ? "Tasks" : "Components", cutOff(answer),
      table(["Job", "State", "Nodes", "Ran for", "Why"],
        answer.jobs.map((job) => [
          job.id.includes("[") ? job.id : jobLink(job), state(job),
          boxed(job.nodes), took(job), job.why.length ? job.why[0].text : "",
        ]))),
  ];
}

async function loadJob(id) {
  const answer = await ask(path("jobs", id)).catch((error) => {
    if (error.status === 404) {
      error.message += ". Slurm forgets a job some minutes after its end; " +
        `then try “lbhoa why ${id}” on a login node`;
    }
    throw error;
  });
  const isArray = String(answer.jobs[0].array_id) === id;
  const plan = isArray && await ask(path("jobs", id, "plan")).catch((error) => {
    if (error.status !== 404) throw error;
  });
  return { answer, plan, isMany: isArray || answer.jobs.length > 1 };
}

export const jobView = (id) => [
  heading(`Job ${id}`, link("My jobs", "jobs")),
  redrawn(JOB_EVERY_SEC, () => loadJob(id),
    ({ answer, plan, isMany }) =>
      (isMany ? manyJobs(answer, plan) : oneJob(answer.jobs[0])),
    ({ answer, plan }) =>
      answer.jobs.every((job) => job.ended) && (!plan || plan.ended)),
];
