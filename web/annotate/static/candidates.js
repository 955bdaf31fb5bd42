// The next name shows at once, while the decision on the last is being saved.

import { Editor, marked } from "./editor.js";
import { load, save } from "./outbox.js";
import { byId, counted, make } from "./page.js";

const DONE = { accept: "Accepted", reject: "Rejected", skip: "Skipped", boundary: "Wrong boundary", relabel: "Relabelled", merge: "Merged" };
const LOW = 4;
const editor = new Editor(byId("editor"));
// Oldest first. `saved` resolves when the server has answered; `change` is then the number to undo.
let recent = JSON.parse(byId("recent").dataset.recent);
let queue = [];
let decidedSinceAsking = null; // a set while more candidates are on their way
let undoing = false;

function show() {
  const [candidate] = queue;
  choosing(false);
  byId("work").hidden = !candidate;
  byId("about").hidden = Boolean(candidate);
  byId("about").textContent = decidedSinceAsking ? "Ranking the candidates…" : "No candidate is left. New articles will bring more.";
  byId("alias").hidden = !candidate?.aliases.length;
  byId("examples").replaceChildren(...(candidate?.examples.map(example) ?? []));
  if (!candidate) return;
  const { name, label, mentions, stories, sources, confidence, agreement, spellings, aliases } = candidate;
  byId("name").textContent = name;
  Object.assign(byId("label"), { textContent: label, className: `tag ${label}` });
  byId("evidence").textContent = [
    `${counted(mentions, "mention")} in ${counted(stories, "story", "stories")} from ${counted(sources, "source")}`,
    `confidence ${Math.round(100 * confidence)}%`,
    `${Math.round(100 * agreement)}% have this label`,
  ].join(" · ");
  byId("spellings").replaceChildren(...spellings.map((spelling) => make("bdi", "spelling", spelling)));
  if (aliases.length) byId("other").replaceChildren("into ", make("bdi", "", aliases[0].name), ` (${aliases[0].reason})`);
}

function example(sentence) {
  const link = Object.assign(make("a", "small muted english", sentence.source), { href: sentence.link });
  return make("blockquote", "", marked(sentence), link);
}

function showRecent() {
  const line = ({ action, name, to, mentions, change }) => {
    const effect = mentions ? counted(mentions, "mention") : change ? "" : "saving…";
    const outcome = [`${DONE[action] ?? action}: `, make("bdi", "", name), ...(to ? [" as ", make("bdi", "", to)] : [])];
    return make("li", "row", make("span", "grow", ...outcome), make("span", "muted", effect));
  };
  byId("recent").replaceChildren(...recent.slice(-5).reverse().map(line));
  byId("recent").hidden = !recent.length;
}

async function refill() {
  if (decidedSinceAsking) return;
  const decided = (decidedSinceAsking = new Set());
  if (!queue.length) show();
  const answer = await load("candidates/next");
  decidedSinceAsking = null;
  const [current] = queue; // what is on the screen stays there
  const fresh = answer?.candidates.filter(({ entity_id }) => !decided.has(entity_id) && entity_id !== current?.entity_id);
  queue = [...(current ? [current] : []), ...(fresh ?? queue.slice(1))];
  if (answer && decided.size && !queue.length) return refill();
  if (!current) show();
}

async function decide(action, target = {}, shownTarget = target.to) {
  if (!queue.length || undoing) return;
  const candidate = queue.shift();
  const { entity_id: id, name, label, seen } = candidate;
  decidedSinceAsking?.add(id);
  const saved = save("candidates/decide", { action, id, name, label, seen, ...target }, `${action} \u2068${name}\u2069`);
  const entry = { action, name, to: shownTarget, candidate, saved };
  recent.push(entry);
  if (queue.length < LOW) refill();
  show();
  showRecent();
  const answer = await saved;
  if (answer) Object.assign(entry, answer);
  else recent = recent.filter((each) => each !== entry);
  showRecent();
}

async function undo() {
  const entry = recent.at(-1);
  if (!entry || undoing) return;
  undoing = true;
  await entry.saved;
  if (entry.change && (await save("candidates/undo", { change: entry.change }, `the undo of \u2068${entry.name}\u2069`))) {
    recent.pop();
    queue = entry.candidate ? [entry.candidate, ...queue.filter((each) => each.entity_id !== entry.candidate.entity_id)] : [];
    if (!queue.length) refill();
    show();
    showRecent();
  }
  undoing = false;
}

function choosing(on) {
  byId("choosing").hidden = editor.locked = !on;
  byId("deciding").hidden = on;
}

for (const action of ["accept", "reject", "skip", "boundary"]) byId(action).onclick = () => decide(action);
for (const button of document.querySelectorAll("[data-label]")) {
  const to = button.dataset.label;
  button.onclick = () => (to === queue[0]?.label ? decide("accept") : decide("relabel", { to }));
}
byId("merge").onclick = () => {
  const [alias] = queue[0].aliases;
  decide("merge", { to: alias.entity_id, to_language: alias.language }, alias.name);
};
byId("choose").onclick = () => {
  const sentence = queue[0]?.examples[0];
  if (!sentence) return;
  choosing(true);
  editor.open(sentence, sentence.spans[0][0]);
};
byId("save").onclick = () => decide("merge", { to: editor.selectedText, to_language: queue[0].language });
byId("cancel").onclick = () => choosing(false);
byId("undo").onclick = undo;

showRecent();
refill();
