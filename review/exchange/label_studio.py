"""Label Studio's tasks, labelling config and JSON export. Its offsets are code points, as ours are."""

import hashlib
import json
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ...errors import HewalError
from ...text.detect import detect_language
from ...text.languages import LANGUAGES, find_language
from ...warehouse import decisions
from ..records import Sentence, Spans, Task, checked_name, checked_spans
from ..tables import LABEL, Reading
from .receiving import Arrival, Delivery, check_size

FORMAT_VERSION = 1
_COLOURS = ("#d1495b", "#00798c", "#edae49", "#66a182", "#8d6cab", "#30638e", "#a0522d")
_CONFIG = """<View>
  <Style>.sentence {{ direction: rtl; text-align: right; font-size: 1.5em; line-height: 2; }}</Style>
  <Labels name="label" toName="text">
{labels}
  </Labels>
  <View className="sentence">
    <Text name="text" value="$text" granularity="word"/>
  </View>
</View>
"""


def config(languages: Sequence[str]) -> str:
    labels = dict.fromkeys(label for language in languages for label in LANGUAGES[language].labels)
    lines = (
        f'    <Label value="{label}" hotkey="{at + 1}" background="{_COLOURS[at % len(_COLOURS)]}"/>'
        for at, label in enumerate(labels)
    )
    return _CONFIG.format(labels="\n".join(lines))


def write(tasks: Sequence[Task]) -> str:
    return json.dumps(list(map(_task, tasks)), ensure_ascii=False, indent=1) + "\n"


def _task(task: Task) -> dict[str, Any]:
    """Label Studio gives tasks new ids, but returns `data` as it was."""
    sentence, text = task.sentence, task.sentence.text
    data = {name: getattr(sentence, name) for name in ("text", "sentence_id", "language", "article_id", "field")}
    result = [
        {"id": f"guess{at}", "from_name": "label", "to_name": "text", "type": "labels"}
        | {"value": {"start": start, "end": end, "text": text[start:end], "labels": [label]}}
        for at, (start, end, label) in enumerate(task.spans)
    ]
    return {
        "data": data | {"sentence_start": sentence.start, "hewal_format": FORMAT_VERSION},
        "predictions": [] if task.blind else [{"model_version": "hewal", "result": result}],
    }


def read(path: Path, annotator: str | None, language: str | None) -> Delivery:
    """`annotator` stands for Label Studio's users; `language` is for tasks that Hewal didn't export."""
    check_size(path)
    try:
        tasks = json.loads(path.read_text("utf-8-sig"), parse_float=_number)
    except UnicodeDecodeError:
        raise HewalError(f"{path} is not UTF-8 text: import the file as Label Studio saved it.") from None
    except (ValueError, RecursionError) as error:
        raise HewalError(f"{path} is not valid JSON: {error}.") from None
    tasks = tasks if isinstance(tasks, list) else [tasks]
    if tasks and not any(isinstance(task, dict) and "data" in task for task in tasks):
        raise HewalError(f"{path} has no tasks with `data`: export from Label Studio as JSON, not as JSON-MIN.")
    delivery = Delivery()
    for number, task in enumerate(tasks, 1):
        for annotation in _attempt(delivery, task, number, _finished, task, delivery) or []:
            if arrival := _attempt(delivery, task, number, _arrival, task, annotation, annotator, language):
                delivery.arrivals.append(arrival)
    if annotator and len({each.sentence for each in delivery.arrivals}) < len(delivery.arrivals):
        raise HewalError(f"Some tasks in {path} have several annotations, so leave out --annotator.")
    delivery.arrivals.sort(key=lambda each: each.reading.labelled_at)
    return delivery


def _number(written: str) -> float:
    """pandas writes a whole number as 7.0."""
    return int(value) if (value := float(written)).is_integer() else value


def _attempt(delivery: Delivery, task: Any, number: int, step: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return step(*arguments)
    except HewalError as error:
        problem = str(error)
    except KeyError as error:
        problem = f"It lacks the key {error}."
    except (TypeError, AttributeError, ValueError, OverflowError) as error:
        problem = f"It isn't in Label Studio's layout ({error})."
    fields = task if isinstance(task, dict) else {}
    key = fields["data"].get("sentence_id") if isinstance(fields.get("data"), dict) else None
    name = f"Task {fields['id']}" if "id" in fields else f"Task {number} of the file"
    delivery.refused.append(f"{name}{f' (sentence {key})' if key else ''}: {problem}")
    return None


def _finished(task: dict[str, Any], delivery: Delivery) -> list[dict[str, Any]]:
    """Not drafts or skips, nor what "Create Annotations From Predictions" copied without anyone spending time on it."""
    finished = [
        each
        for each in task.get("annotations") or []
        if not each.get("was_cancelled") and not (each.get("parent_prediction") and each.get("lead_time") is None)
    ]
    if not finished:
        delivery.passed_over["not reviewed"] += 1
    return finished


def _arrival(task: dict[str, Any], annotation: dict[str, Any], annotator: str | None, language: str | None) -> Arrival:
    sentence = _sentence(task["data"], language)
    spans = _spans(sentence, annotation["result"])
    stamp = annotation.get("updated_at") or annotation.get("created_at")
    when = datetime.fromisoformat(stamp or decisions.now()).astimezone(UTC).isoformat(timespec="microseconds")
    name = checked_name(annotator or _user(annotation.get("completed_by")))
    reading = Reading(name, LABEL, spans, bool(annotation.get("parent_prediction")), when)
    return Arrival(sentence, reading, hashlib.sha256(json.dumps([stamp, spans]).encode()).hexdigest()[:16])


def _user(user: Any) -> str:
    user = (user.get("email") or user.get("id")) if isinstance(user, dict) else user
    if user is None:
        return decisions.current_user()
    return user if isinstance(user, str) else f"Label Studio user {user}"


def _sentence(data: dict[str, Any], language: str | None) -> Sentence:
    text = data.get("text")
    if not isinstance(text, str) or not text.strip():
        raise HewalError("It has no `data.text`.")
    if "sentence_id" not in data:
        if not (language := language or detect_language(text)):
            raise HewalError("Its text doesn't look like Sorani or Farsi: if it is, add --language.")
        return Sentence.at(language, None, None, 0, text)
    if int(data.get("hewal_format", FORMAT_VERSION)) > FORMAT_VERSION:
        raise HewalError("It was exported by a newer Hewal: upgrade.")
    place = data["article_id"], data["field"], int(data["sentence_start"])
    sentence = Sentence.at(find_language(data["language"]).code, *place, text)
    if sentence.sentence_id != data["sentence_id"] or sentence.field not in ("title", "text"):
        raise HewalError("Its text or its other data has changed since it was exported.")
    return sentence


def _spans(sentence: Sentence, result: list[dict[str, Any]]) -> Spans:
    """One faulty span refuses its sentence: stored without it, the sentence would teach that a name is none."""
    spans = []
    for value in (item["value"] for item in result if item.get("type", "labels") == "labels"):
        if len(value["labels"]) != 1:
            raise HewalError(f"The span from {value['start']} to {value['end']} needs exactly one label.")
        spans.append((value["start"], value["end"], value["labels"][0]))
        ((start, end, _),) = checked_spans(sentence, spans[-1:])
        found, given = sentence.text[start:end], value.get("text")
        if given is not None and given.replace("\\n", "\n").split() != found.split():
            raise HewalError(f"The span “{given}” doesn't fit its text, which has “{found}” from {start} to {end}.")
    return checked_spans(sentence, spans)
