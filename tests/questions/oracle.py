"""The questions again, in plain Python over the rows of `articles` and `entity_mentions`."""

import math
from collections import Counter, defaultdict

import numpy as np
from scipy.stats import power_divergence

from hewal.warehouse import connect


class Oracle:
    def __init__(self, store):
        with connect(store) as connection:
            self.articles = connection.sql("SELECT * EXCLUDE (published_at, fetched_at) FROM articles").to_dicts()
            self.mentions = connection.sql("FROM entity_mentions").to_dicts()
            self.stories = dict(connection.sql("FROM stories").fetchall())
            self.collections = connection.sql("FROM collections").fetchall()
            self.own = set(connection.sql("SELECT source, entity_id FROM own_names").fetchall())

    def groups(self, filters, with_id=None):
        """Each group's articles, by id."""
        naming = {each["article_id"] for each in self._confident(filters) if each["entity_id"] == with_id}
        sources = {*filters.sources, *(source for name, source in self.collections if name == filters.collection)}
        groups, told = defaultdict(dict), set()
        for each in sorted(self.articles, key=lambda each: str(each["published_on"] or "never")):
            day, its_id = each["published_on"], each["article_id"]
            conditions = [
                not filters.since or (day and day >= filters.since),
                not filters.until or (day and day <= filters.until),
                not sources or each["source"] in sources,
                not filters.sections or each["section"] in filters.sections,
                filters.language in (None, each["language"]),
                not with_id or its_id in naming,
                not filters.with_text or filters.with_text in f"{each['title']} {each['text']}".split(),
            ]
            if filters.by == "collection":
                names = [name for name, source in self.collections if source == each["source"]]
            else:
                names = [each[filters.by] if filters.by else None]
            for name in names if all(conditions) else []:
                story = (name, self.stories.get(its_id, its_id) if filters.stories else its_id)
                if story not in told:
                    told.add(story)
                    groups[name][its_id] = each
        return groups

    def listed(self, filters, articles, own=False):
        """For each entity that belongs in a list, its mentions in each of these articles."""
        found = defaultdict(Counter)
        for each in self._confident(filters):
            wanted = each["article_id"] in articles and each["label"] in (filters.labels or ("PER", "LOC", "ORG"))
            if wanted and (own or (each["source"], each["entity_id"]) not in self.own):
                found[each["entity_id"]][each["article_id"]] += 1
        return found

    def hits(self, filters, entity_id):
        return [each for each in self._confident(filters) if each["entity_id"] == entity_id]

    def scores(self, filters, articles, inside):
        """Each entity's score by SciPy from its 2-by-2 tables, and its articles among `inside`."""
        stratum = {its_id: (each["source"], each["language"]) for its_id, each in articles.items()}
        sizes, sizes_inside = Counter(stratum.values()), Counter(stratum[each] for each in inside)
        scores = {}
        for entity, present in self.listed(filters, articles).items():
            observed, expected = np.zeros((2, 2)), np.zeros((2, 2))
            for each, count in Counter(map(stratum.get, present)).items():
                n, k = sizes[each], sizes_inside[each]
                both = sum(stratum[its_id] == each for its_id in present.keys() & inside)
                if 0 < k < n and count < n:
                    observed += [[both, count - both], [k - both, n - count - k + both]]
                    expected += np.outer([count, n - count], [k, n - k]) / n
            if observed[0, 0] > expected[0, 0] + 0.5 + 1e-9:
                corrected = observed + np.array([[-0.5, 0.5], [0.5, -0.5]])
                ratio = power_divergence(corrected, expected, axis=None, lambda_="log-likelihood").statistic
                scores[entity] = math.sqrt(ratio), len(present.keys() & inside)
        return scores

    def _confident(self, filters):
        floor = filters.min_confidence or 0
        return [each for each in self.mentions if each["confidence"] is None or each["confidence"] >= floor]
