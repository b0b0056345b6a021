// SPDX-License-Identifier: GPL-2.0-or-later
// Asks lbhoad, and keeps the user's token for this tab.

const TIMEOUT_MS = 60000;
const TOKEN_KEY = "lbhoa token";

// The latest answer of /site. Each change is a "site" event on the window.
export const site = { tokens: false, user: null, home: null };

function setSite(fields) {
  Object.assign(site, fields);
  window.dispatchEvent(new Event("site"));
}

export function signOut() {
  sessionStorage.removeItem(TOKEN_KEY);
  setSite({ user: null, home: null });
}

function refusal(status, message) {
  return Object.assign(new Error(message), { status });
}

async function request(path, token, body) {
  const options = { headers: {}, signal: AbortSignal.timeout(TIMEOUT_MS) };
  if (token) options.headers.Authorization = `Bearer ${token}`;
  if (body) {
    options.headers["Content-Type"] = "application/json";
    Object.assign(options, { method: "POST", body: JSON.stringify(body) });
  }
  const response = await fetch(`api/v1/${path}`, options).catch(() => {
    throw refusal(0, "lbhoad does not answer");
  });
  // A proxy's own errors are not JSON.
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  throw refusal(response.status, (answer && answer.error) ||
    `the server's answer (${response.status}) cannot be read`);
}

// With a body it posts. An Error has a status, which is 0 for no answer.
export async function ask(path, body) {
  const token = sessionStorage.getItem(TOKEN_KEY);
  try {
    return await request(path, token, body);
  } catch (error) {
    if (error.status === 401 && token === sessionStorage.getItem(TOKEN_KEY)) {
      signOut();
    }
    throw error;
  }
}

// Without the token if possible, so that the map does not need slurmrestd.
export const askOfNodes = (path) =>
  (site.private_nodes ? ask(path) : request(path));

export async function signIn(pasted) {
  // Some terminals break a long line when it is copied.
  const token = pasted.replace(/\s/g, "");
  if (!/^[\w=.-]+$/.test(token)) throw new Error("that is not a Slurm token");
  const answer = await request("site", token);
  sessionStorage.setItem(TOKEN_KEY, token);
  setSite(answer);
}

export async function loadSite() {
  setSite(await ask("site").catch(() => request("site")));
}
