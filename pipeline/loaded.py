"""One loaded tagger and one name search for each language in a process, shared by its threads and tasks."""

import json
import threading
from pathlib import Path

from ..errors import HewalError
from ..models import load
from ..models.tagger import Tagger
from ..warehouse.gazetteer.accepted import SearchNames, Sought, search_names
from ..warehouse.store import Store
from .plan import Tools
from .search import NameSearch

_lock = threading.Lock()
_taggers: dict[str, Tagger] = {}
_searches: dict[str, tuple[Tools, NameSearch]] = {}


def tagger(language: str, tools: Tools) -> Tagger:
    with _lock:
        if language not in _taggers or _taggers[language].name != tools.model:
            _taggers[language] = load(language, tools.folder)
        if _taggers[language].name != tools.model:
            raise HewalError(f"The model in {tools.folder} was replaced during tagging: run `hewal tag` again.")
        return _taggers[language]


def name_search(store: Store, language: str, tools: Tools) -> NameSearch:
    """Its revision is newer than that of `tools` if someone has made a decision since the job started."""
    common_words = tagger(language, tools).model.common_words
    with _lock:
        if language not in _searches or _searches[language][0] != tools:
            names = _read_names(tools.names) if tools.names else search_names(store, language)
            _searches[language] = tools, NameSearch(names, language, common_words)
        return _searches[language][1]


def shared(store: Store, language: str, tools: Tools) -> Tools:
    """Copies for workers. They must never open the decisions: SQLite's WAL works within one machine only."""
    folder, names = store.root / "derived" / "models" / tools.model, store.root / "derived" / f"names-{language}.json"
    tagger(language, tools).save(folder)
    store.write_bytes(names, json.dumps(search_names(store, language), default=sorted).encode())
    return tools._replace(folder=folder, names=names)


def _read_names(path: Path) -> SearchNames:
    revision, sought, known = json.loads(path.read_bytes())
    return SearchNames(revision, [Sought(*each) for each in sought], frozenset(known))
