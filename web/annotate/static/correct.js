import { save } from "./outbox.js";
import { byId } from "./page.js";
import { editor, step } from "./steps.js";

const task = JSON.parse(byId("work").dataset.task);

editor.open(task, task.at);

byId("save").onclick = step(async () => {
  const { id, language, article_id, field, start, revision } = task;
  const body = { id, language, article_id, field, start, revision, spans: editor.spans };
  const answer = await save("correct/save", body, "this correction");
  if (!answer) return;
  editor.changed = false;
  if (answer.disputed) byId("disputed").hidden = false;
  else location.assign(byId("back").href);
});
byId("back").onclick = () => {
  editor.changed = false;
};
