"""Each language's page of labelling rules, and its words for the labels and actions."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_NAME = re.compile(r"\[([A-Z]+) ([^\]]+)\]")


@cache
def guideline(language: str) -> dict[str, Any]:
    """Each rule gains `pieces`: its example as (text, label) pairs, with no label between names."""
    guide = tomllib.loads((Path(__file__).parent / "guidelines" / f"{language}.toml").read_text(encoding="utf-8"))
    for rule in guide["rules"]:
        parts = iter(_NAME.split(rule["example"]))
        rule["pieces"] = [(next(parts), None)]
        for label, name, after in zip(parts, parts, parts, strict=True):
            rule["pieces"] += [(name, label), (after, None)]
    return guide
