// The server decides each tag, so the page never shows a sequence that wasn't saved.

import { load, save } from "./outbox.js";
import { byId, make, moved, onKey } from "./page.js";

const address = location.pathname;
const pages = Number(byId("work").dataset.pages);
const pending = new Map(); // for each position, how many of its tags are on their way
let shown = { words: [] };
let cursor = 0;
let turning = false;

function draw() {
  const element = ({ position, word, tag, starts_sentence, tagged_by }, index) => {
    const classes = ["token", tag.slice(2), starts_sentence && index ? "starts" : "", pending.get(position) ? "pending" : ""];
    const token = make("span", classes.join(" "), make("bdi", "", word), make("small", "", tag));
    token.onclick = () => point(index);
    return Object.assign(token, { id: `word-${position}`, role: "option", title: tagged_by ? `Tagged by ${tagged_by}` : "" });
  };
  byId("words").replaceChildren(...shown.words.map(element));
  point(cursor);
}

function point(index) {
  const tokens = byId("words").children;
  tokens[cursor]?.removeAttribute("aria-selected");
  const token = tokens[(cursor = Math.max(0, Math.min(index, tokens.length - 1)))];
  token.ariaSelected = true;
  byId("words").setAttribute("aria-activedescendant", token.id);
  token.scrollIntoView({ block: "nearest" });
}

async function turn(page, at = 0) {
  if (turning || page < 1 || page > pages) return;
  byId("task").ariaBusy = turning = true;
  const answer = await load(`${address}/page`, { page });
  byId("task").ariaBusy = turning = false;
  if (!answer) return;
  [shown, cursor, byId("page").value] = [answer, at, page];
  [byId("previous").disabled, byId("next").disabled] = [page === 1, page === pages];
  history.replaceState(null, "", `?page=${page}`);
  draw();
  byId("words").focus({ preventScroll: true });
}

async function tag(wanted) {
  if (turning || !shown.words.length) return;
  const { position, word } = shown.words[cursor];
  const count = (change) => pending.set(position, (pending.get(position) ?? 0) + change);
  count(1);
  cursor += 1;
  draw();
  const what = `${wanted} on \u2068${word}\u2069`;
  const answer = await save(`${address}/tag`, { position, tag: wanted, seen: shown.revision }, what);
  count(-1);
  const latest = answer ?? (await load(`${address}/page`, { page: shown.page }));
  if (latest?.page === shown.page) shown = latest;
  byId("note").textContent = answer && answer.saved !== wanted ? `${what} continues no such name, so it was saved as ${answer.saved}.` : "";
  draw();
}

for (const button of document.querySelectorAll("button[data-tag]")) button.onclick = () => tag(button.dataset.tag);
byId("previous").onclick = () => turn(shown.page - 1);
byId("next").onclick = () => turn(shown.page + 1);
// Asking for the page first lets the tags that are on their way arrive.
byId("download").onclick = async () => {
  if (await load(`${address}/page`, { page: 1 })) location.assign(`${address}/conll`);
};
byId("page").onfocus = (event) => event.target.select();
byId("paging").onsubmit = (event) => {
  event.preventDefault();
  turn(byId("page").valueAsNumber);
};

onKey((code) => {
  const to = moved(code, byId("words").children, cursor);
  if (to === undefined) return false;
  if (to < 0) turn(shown.page - 1, Infinity);
  else if (to === shown.words.length) turn(shown.page + 1);
  else point(to);
  return true;
});

turn(byId("page").valueAsNumber);
