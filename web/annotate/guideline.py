"""Each language's page of labelling rules, and its words for the labels and actions."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_NAME = re.compile(r"\[([A-Z]+) ([^\]]+)\]")
_ARABIC_SCRIPT = re.compile("[\u0600-\u06ff]+")
# Or a figure that follows such a word in an English sentence is drawn before it.
_ISOLATED = "\N{RIGHT-TO-LEFT ISOLATE}\\g<0>\N{POP DIRECTIONAL ISOLATE}"


@cache
def guideline(language: str) -> dict[str, Any]:
    """Each rule gains `pieces`: its example as (text, label) pairs, with no label between names."""
    guide = tomllib.loads((Path(__file__).parent / "guidelines" / f"{language}.toml").read_text(encoding="utf-8"))
    for rule in guide["rules"]:
        rule |= {part: _ARABIC_SCRIPT.sub(_ISOLATED, rule[part]) for part in ("english", "counted")}
        parts = iter(_NAME.split(rule["example"]))
        rule["pieces"] = [(next(parts), None)]
        for label, name, after in zip(parts, parts, parts, strict=True):
            rule["pieces"] += [(name, label), (after, None)]
    return guide
