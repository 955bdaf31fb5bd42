"""How long annotators wait, on the real news and with thousands of sentences already labelled."""

import json
import statistics
import time
from pathlib import Path

from hewal.review import labels, queue
from hewal.warehouse.store import Store

from .running import cost_of

_LABELLED, _SAVES = 3000, 20


def measure(data: Path, work: Path) -> list[tuple[str, str]]:
    root, tasks = work / "annotating", work / "tasks.json"

    def hewal(*arguments: object) -> float:
        return cost_of(*arguments, "--store", root).seconds

    hewal("import", *sorted((data / "news").glob("*.jsonl.gz")))
    hewal("tag")
    exporting = hewal("review", "export", "--language", "fa", "--limit", _LABELLED, "--out", tasks)
    # The guesses stand in for people's labels, which take as long to store.
    exported = json.loads(tasks.read_bytes())
    tasks.write_text(json.dumps([task | {"annotations": task["predictions"] or [{"result": []}]} for task in exported]))
    importing = hewal("review", "import", tasks)

    store, waits = Store.open(root), []
    task = queue.next_task(store, "fa", "Bench")
    while task and len(waits) < _SAVES:
        start = time.perf_counter()
        labels.save(store, task.sentence.sentence_id, "Bench", task.spans)
        task = queue.next_task(store, "fa", "Bench")
        waits.append(time.perf_counter() - start)
    return [
        (f"`review export` of {_LABELLED:,} sentences", f"{exporting:.1f} s"),
        (f"`review import` of {_LABELLED:,} sentences", f"{importing:.1f} s"),
        (f"Saving a sentence and getting the next, after {_LABELLED:,}", f"{statistics.median(waits):.2f} s"),
    ]
