// A page that shows one sentence at a time, and moves on only when the server has the last.

import { labelling } from "./editor.js";
import { guardDraft } from "./outbox.js";
import { byId } from "./page.js";

export const editor = labelling(byId("editor"));
let busy = false;

guardDraft(() => editor.changed);

export function showTask(task) {
  byId("work").hidden = byId("save").disabled = byId("skip").disabled = !task;
  if (task) editor.open(task);
  else editor.changed = false;
}

// Keys do nothing while a step is under way, so one meant for this sentence never lands on the next.
export function step(work) {
  return async () => {
    if (busy) return;
    byId("task").ariaBusy = busy = editor.locked = true;
    await work();
    byId("task").ariaBusy = busy = false;
    editor.locked = byId("work").hidden;
  };
}
