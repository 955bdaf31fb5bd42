import { load, save, saveOnce } from "./outbox.js";
import { byId, counted } from "./page.js";
import { editor, showTask, step } from "./steps.js";

let task = null;

function show(answer) {
  if (!answer) return;
  showTask((task = answer.task));
  const guesses = task?.blind ? "No guesses for this one: mark every name yourself." : "Check the tagger's guesses, and add what it missed.";
  byId("about").textContent = task ? guesses : "No sentence is left for you. New articles will bring more.";
  byId("progress").textContent = `${counted(answer.progress.yours, "sentence")} by you, ${answer.progress.sentences} in all`;
}

const next = async () => show(await load("sentences/next"));

byId("save").onclick = step(async () => {
  if (task && (await save("sentences/save", { id: task.id, spans: editor.spans }, "this sentence"))) await next();
});
byId("skip").onclick = step(async () => {
  if (task && (await save("sentences/skip", { id: task.id }, "the skip"))) await next();
});
byId("undo").onclick = step(async () => show(await saveOnce("sentences/undo", {}, "the undo")));

step(next)();
