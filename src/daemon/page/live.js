// SPDX-License-Identifier: GPL-2.0-or-later
// A part of a view that keeps itself up to date while it is shown.

import { site } from "./api.js";
import { el, empty, update } from "./dom.js";
import { sentence } from "./words.js";

const RETRY_SEC = 5;

function explain(error, hasContent) {
  if (site.tokens && !site.user && [401, 403].includes(error.status)) {
    return empty("Sign in to see this. ",
      el("button.primary", { "data-sign-in": true }, "Sign in"));
  }
  return el("p.problem", sentence(error.message),
    hasContent && " What is shown is no longer up to date.");
}

function pause(sec) {
  return new Promise((resolve) => setTimeout(resolve, sec * 1000));
}

// Calls show(await load()) until show returns false. What it last showed in
// `content` stays through a failure, beneath the cause.
export function live(content, everySec, load, show) {
  const notice = el("div", { role: "status" }, el("p.loading", "Loading…"));
  const box = el("div", { "aria-busy": "true" }, notice, content);
  content.hidden = true;

  async function follow() {
    do {
      let waitSec = everySec;
      try {
        if (show(await load()) === false) waitSec = 0;
        update(notice);
        content.hidden = false;
      } catch (error) {
        if (error.status === undefined) throw error;
        update(notice, explain(error, !content.hidden));
        waitSec = Math.max(everySec, RETRY_SEC);
      }
      box.removeAttribute("aria-busy");
      if (!waitSec) return;
      await pause(waitSec);
      while (document.hidden && box.isConnected) await pause(1);
    } while (box.isConnected);
  }

  follow();
  return box;
}

// For content without controls: draw(answer) gives all of it.
export function redrawn(everySec, load, draw, isFinal = () => false) {
  const content = el("div");
  return live(content, everySec, load, (answer) => {
    update(content, draw(answer));
    return !isFinal(answer);
  });
}
