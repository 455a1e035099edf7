// The HTTP API. Addresses are relative, since the service may sit under a path prefix.

import { h } from "./dom.js";
import { field, hint } from "./parts/controls.js";
import { showProgress } from "./parts/notices.js";

const TOKEN = `ontodex token for ${location.pathname}`;
let asking = null;

/** path`collections/${name}` escapes what is put into it. */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

export async function request(method, route, options = {}) {
  const { query = {}, json, body = json && JSON.stringify(json), headers = {} } = options;
  const pairs = Object.entries(query).flatMap(([key, value]) =>
    [value ?? []].flat().map((one) => [key, one]),
  );
  const token = sessionStorage.getItem(TOKEN);
  const response = await fetch(`api/${route}?${new URLSearchParams(pairs)}`, {
    method,
    body,
    headers: { ...headers, ...(token && { Authorization: `Bearer ${token}` }) },
  }).catch(() => {
    throw new Error("The service does not answer. Check that it is running, and try again.");
  });
  if (response.status === 401) {
    await (asking ??= askForToken(Boolean(token)).finally(() => (asking = null)));
    return request(method, route, options);
  }
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The service answered with status ${response.status}.`);
}

export async function send(method, route, options) {
  const response = await request(method, route, options);
  return response.status === 204 ? null : response.json();
}

export const get = (route, query) => send("GET", route, { query });
export const all = async (route) => (await get(route, { limit: 10_000 })).items;

/** Runs a long call as a job, with its progress in view. */
export async function job(title, method, route, options) {
  let state;
  const progress = showProgress(title, () => state && send("DELETE", path`jobs/${state.id}`));
  try {
    const headers = { Prefer: "respond-async, return=minimal" };
    state = await send(method, route, { ...options, headers });
    for (let wait = 40; ["queued", "running"].includes(state.status); wait *= 1.3) {
      progress.update(state);
      await new Promise((resume) => setTimeout(resume, Math.min(wait, 500)));
      state = await get(path`jobs/${state.id}`);
    }
  } finally {
    progress.end();
  }
  if (state.status === "done") return state.result;
  throw new Error(state.error?.detail ?? `${title} was ${state.status}.`);
}

export function formOf(files) {
  const body = new FormData();
  for (const { file, name } of files) body.append("file", file, name);
  return body;
}

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;
export const forgetToken = () => sessionStorage.removeItem(TOKEN);

function askForToken(wasWrong) {
  const input = h("input", { type: "password", required: true, pattern: "\\s*[!-~]+\\s*" });
  const dialog = h(
    "dialog.prompt",
    { "aria-label": "Token" },
    h(
      "form",
      { method: "dialog" },
      h("h2", wasWrong ? "That token is wrong" : "This service needs a token"),
      hint("Unless one was set, it is in the file named token in the service's data folder."),
      field("Token", input, "It is kept until you close this tab."),
      h("button.primary", "Continue"),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      if (input.validity.valid) sessionStorage.setItem(TOKEN, input.value.trim());
      dialog.remove();
      resolve();
    };
  });
}
