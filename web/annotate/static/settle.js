import { marked } from "./editor.js";
import { load, save } from "./outbox.js";
import { byId, counted, make } from "./page.js";
import { editor, showTask, step } from "./steps.js";

const KEYS = "ABCDEFG";
let task = null;
let skipped = 0;

function reading([annotator, spans], index) {
  const button = make("button", "action", make("bdi", "", annotator));
  if (KEYS[index]) {
    button.prepend(make("kbd", "", KEYS[index]));
    button.dataset.key = `Key${KEYS[index]}`;
  }
  button.onclick = () => editor.locked || editor.replace(spans);
  const sentence = marked({ ...task, spans });
  sentence.querySelectorAll("mark").forEach((mark, at) => {
    mark.classList.toggle("differs", !task.spans.some((agreed) => `${agreed}` === `${spans[at]}`));
  });
  return make("div", "reading", button, sentence);
}

async function next() {
  const answer = await load("settle/next", { skipped });
  if (!answer) return;
  showTask((task = answer.task));
  byId("readings").replaceChildren(...(task?.readings.map(reading) ?? []));
  const advice = `${counted(answer.left, "disagreement")}. Take a reading, or finish the names on which they agree, below.`;
  byId("about").textContent = task ? advice : "Nothing is left to settle.";
}

byId("save").onclick = step(async () => {
  if (task && (await save("settle/save", { id: task.id, spans: editor.spans }, "this ruling"))) await next();
});
byId("skip").onclick = step(() => {
  skipped += 1;
  return next();
});

step(next)();
