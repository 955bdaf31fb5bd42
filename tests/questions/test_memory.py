import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from hewal.errors import HewalError
from hewal.warehouse.database import Warehouse


def test_threads_share_an_answer_but_a_failure_is_tried_again(store):
    asked = []

    def question(_warehouse, name):
        asked.append(name)
        time.sleep(0.05)
        if len(asked) == 1:
            raise HewalError("The disk is full.")
        return [name]

    with Warehouse(store) as warehouse, ThreadPoolExecutor(4) as pool:
        with pytest.raises(HewalError):
            warehouse.ask(question, "a")
        answers = list(pool.map(lambda name: warehouse.ask(question, name), "aaba"))
    assert answers == [["a"], ["a"], ["b"], ["a"]]
    assert sorted(asked) == ["a", "a", "b"]
