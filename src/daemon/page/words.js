// SPDX-License-Identifier: GPL-2.0-or-later
// Figures and the API's terms, as people read them.

const SOURCES = {
  agent: "its agent",
  calendar: "its calendar",
  slurm: "Slurm",
  accounting: "accounting",
  week: "its usual week",
  config: "lbhoa.conf",
  allocations: "its jobs' requests",
  history: "past jobs",
  slowdown: "slowed jobs",
};

export const TYPES = {
  cpu: "a fast core",
  parallel: "many fast cores",
  mem: "much memory",
  net: "a free network",
};

export const percent = (share) => `${Math.round(share * 100)}%`;

export const rounded = (number) => String(Number(number.toPrecision(3)));

export const count = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const memory = (mb) =>
  (mb < 1024 ? `${Math.round(mb)} MB` : `${rounded(mb / 1024)} GB`);

export const rate = (bps) =>
  (bps < 1e9 ? `${rounded(bps / 1e6)} Mbit/s` : `${rounded(bps / 1e9)} Gbit/s`);

export function duration(seconds) {
  const sec = Math.max(0, Math.round(seconds));
  for (const [size, unit, part, partUnit] of [
    [86400, "d", 3600, "h"], [3600, "h", 60, "min"], [60, "min", 1, "s"],
  ]) {
    if (sec < size) continue;
    const rest = Math.floor((sec % size) / part);
    return `${Math.floor(sec / size)} ${unit}` +
      (rest ? ` ${rest} ${partUnit}` : "");
  }
  return `${sec} s`;
}

const MOMENT = new Intl.DateTimeFormat(undefined,
  { dateStyle: "medium", timeStyle: "medium" });

export const moment = (sec) => (sec ? MOMENT.format(sec * 1000) : "");

export const sourceName = (source) => SOURCES[source] || source || "no reading";

export function origin({ source, age }) {
  if (!source) return sourceName(source);
  return `from ${sourceName(source)}` +
    (age === null ? "" : `, ${duration(age)} old`);
}

// Messages often start with a name, whose letter case must stay.
export const sentence = (text) => (/[.?!]$/.test(text) ? text : `${text}.`);

export const byName = new Intl.Collator("en", { numeric: true }).compare;
