// Sends requests one at a time, in order. A save that can't get through is shown, kept over a reload, and sent again.

import { byId, make, who } from "./page.js";

const KEPT = "hewal-unsent";
const RETRY_MS = 1000;
const [saving, stuck, refused] = ["saving", "stuck", "refused"].map(byId);
const waiting = [];
let hasDraft = () => false;
let hasSaved = false;

// Each resolves to the server's answer, or to null once the reason for a failure is on the page.
export const load = (url, body) => enqueue({ url, body: { who, ...body }, what: "the next step" });
export const save = (url, body, what) => enqueue({ url, body: { who, ...body }, what, saves: true });
// For a request that would do harm if it arrived twice.
export const saveOnce = (url, body, what) => enqueue({ url, body: { who, ...body }, what, saves: true, once: true });

export const guardDraft = (isDraft) => (hasDraft = isDraft);

const unsent = () => waiting.filter((request) => request.saves);

function enqueue(request) {
  return new Promise((resolve) => {
    waiting.push({ ...request, resolve });
    show();
    if (waiting.length === 1) drain();
  });
}

async function drain() {
  while (waiting.length) {
    const answer = await deliver(waiting[0]);
    stuck.hidden = true;
    const { resolve, saves } = waiting.shift();
    if (saves) hasSaved = answer !== null;
    show();
    resolve(answer);
  }
}

async function deliver(request) {
  let discarded = false;
  stuck.lastElementChild.onclick = () => (discarded = true);
  while (!discarded) {
    const { status, answer } = await post(request);
    if (status === 200) return answer;
    const reason = answer?.error ?? (status === 401 ? "Sign in again in another tab." : "The server doesn't answer.");
    if (answer?.error && status < 500) return refuse(`${request.saves ? "Not saved" : "Not loaded"}: `, request, reason);
    if (request.once) return refuse("Not confirmed: ", request, `${reason} Reload to see where things stand.`);
    request.body.again = true;
    const lead = request.saves ? "Not saved yet: " : "Not loaded yet: ";
    stuck.firstElementChild.replaceChildren(...message(lead, request, `${reason} Trying again: keep this tab open.`));
    stuck.hidden = false;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  return refuse("Given up: ", request, "");
}

async function post({ url, body }) {
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
    return { status: response.status, answer: response.status === 401 ? null : await response.json() };
  } catch {
    return {};
  }
}

const message = (lead, request, reason) => [make("b", "", lead), request.what, ". ", reason];

function refuse(lead, request, reason) {
  refused.firstElementChild.append(make("li", "", ...message(lead, request, reason)));
  refused.hidden = false;
  return null;
}

function show() {
  const count = unsent().length;
  sessionStorage.setItem(KEPT, JSON.stringify(unsent().filter((request) => !request.once)));
  saving.textContent = count ? `Saving ${count}…` : "Saved";
  saving.className = `tag english ${count ? "warn" : "good"}`;
  saving.hidden = !count && !hasSaved;
}

refused.lastElementChild.onclick = () => {
  refused.firstElementChild.replaceChildren();
  refused.hidden = true;
};

addEventListener("beforeunload", (event) => (unsent().length || hasDraft()) && event.preventDefault());

for (const request of JSON.parse(sessionStorage.getItem(KEPT) ?? "[]")) {
  enqueue({ ...request, body: { ...request.body, again: true } });
}
