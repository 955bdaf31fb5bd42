"""An accepted name of which the model found only pieces."""

from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hewal.pipeline.assembly import _standing
from hewal.pipeline.run import tag
from hewal.warehouse.articles import Articles
from hewal.warehouse.gazetteer import actions
from tests.conftest import article
from tests.entities.tagged import rows

FILM = "تهران برای همیشه"  # Tehran for ever


def test_it_replaces_them_until_it_is_undone(store):
    def found():
        summary = tag(store, workers=1)
        assert not summary.retagged
        return rows(store, "SELECT article_id, surface, model = 'gazetteer' FROM entity_mentions ORDER BY ALL")

    Articles(store).add([article("a", f"او در {FILM} ماند.", "fa"), article("b", "او در تهران ماند.", "fa")])
    before = found()
    assert before == [("a", "تهران", False), ("b", "تهران", False)]
    actions.accept(store, FILM, "fa", "ORG")
    assert found() == [("a", FILM, True), ("b", "تهران", False)]
    actions.undo(store)
    assert found() == before


SPANS = (
    st.sets(st.integers(0, 12))
    .map(sorted)
    .flatmap(lambda cuts: st.lists(st.sampled_from(list(pairwise(cuts)) or [(0, 1)]), unique=True))
)


@given(SPANS, SPANS)
def test_overlaps_are_settled_as_by_the_plain_rule(modelled, accepted):
    def overlap(one, other):
        return one[0] < other[1] and other[0] < one[1]

    def holds(name, piece):
        return name[0] <= piece[0] and piece[1] <= name[1] and name != piece

    winners = [name for name in accepted if all(holds(name, each) for each in modelled if overlap(name, each))]
    spans = sorted([(*each, False) for each in modelled] + [(*each, True) for each in accepted])
    expected = [span[:2] in winners if span[2] else not any(overlap(span, each) for each in winners) for span in spans]
    starts, ends, listed = np.array(spans, np.int64).reshape(-1, 3).T
    assert _standing(starts, ends, listed.astype(bool)).tolist() == expected
