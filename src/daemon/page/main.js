// SPDX-License-Identifier: GPL-2.0-or-later
// Shows the view that the address names, and signs the user in and out.

import { loadSite, signIn, signOut, site } from "./api.js";
import { appView, catalogueView } from "./apps.js";
import { empty, heading, link } from "./dom.js";
import { jobView, jobsView } from "./jobs.js";
import { mapView } from "./map.js";
import { nodeView } from "./node.js";
import { sentence } from "./words.js";

const RETRY_MS = 5000;
// For #/SECTION and for #/SECTION/NAME.
const VIEWS = new Map([
  ["nodes", [mapView, nodeView]],
  ["apps", [catalogueView, appView]],
  ["jobs", [jobsView, jobView]],
]);

const find = (selector) => document.querySelector(selector);
const main = find("main");
const dialog = find("dialog");
const form = find("#sign-in");

function address() {
  try {
    const parts = location.hash.split("/").slice(1).filter(Boolean);
    return parts.length ? parts.map(decodeURIComponent) : ["nodes"];
  } catch {
    return [];
  }
}

const missingView = () => [
  heading("Not found"),
  empty("There is no such view. ", link("See the nodes", "nodes")),
];

function show() {
  const [section, ...names] = address();
  const views = VIEWS.get(section) || [missingView, missingView];
  main.replaceChildren(...views[names.length ? 1 : 0](...names));
  for (const tab of document.querySelectorAll("nav a")) {
    tab.setAttribute("aria-current", tab.hash === `#/${section}` && "page");
  }
  document.title = `${find("h1").textContent} · ${site.cluster || "lbhoa"}`;
}

function navigate() {
  show();
  window.scrollTo(0, 0);
  find("h1").focus();
}

function showSite() {
  find("#cluster").textContent = site.cluster || "lbhoa";
  find("#user").textContent = site.user;
  find("#session").textContent = site.user ? "Sign out" : "Sign in";
  find("#session").hidden = !site.tokens;
}

function askForToken() {
  form.reset();
  form.querySelector(".problem").textContent = "";
  dialog.showModal();
}

async function submitToken(event) {
  event.preventDefault();
  try {
    await signIn(form.elements.token.value);
  } catch (error) {
    form.querySelector(".problem").textContent = sentence(error.message);
    form.elements.token.select();
    return;
  }
  form.reset();
  dialog.close();
  // A token that ran out must not cost the user a filled-in form.
  if (!find("form.run")) navigate();
}

function toggleSession() {
  if (!site.user) return askForToken();
  signOut();
  show();
}

function start() {
  loadSite().catch(() => setTimeout(start, RETRY_MS)).then(() => {
    if (!find("h1")) show();
  });
}

window.addEventListener("site", showSite);
window.addEventListener("hashchange", navigate);
window.addEventListener("sign-in", askForToken);
main.addEventListener("click", ({ target }) => {
  if (target.matches("[data-sign-in]")) askForToken();
});
find("#session").addEventListener("click", toggleSession);
form.addEventListener("submit", submitToken);
form.elements.cancel.addEventListener("click", () => dialog.close());
start();
