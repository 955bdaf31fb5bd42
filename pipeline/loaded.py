"""One loaded tagger and one name search for each language in a process, shared by its threads and tasks."""

import threading

from ..errors import HewalError
from ..models import load
from ..models.tagger import Tagger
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
    common_words = tagger(language, tools).crf.common_words
    with _lock:
        if language not in _searches or _searches[language][0] != tools:
            _searches[language] = tools, NameSearch(store, language, common_words)
        return _searches[language][1]
