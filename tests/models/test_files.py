import json
import random
import zipfile

import pytest

from hewal.errors import HewalError
from hewal.models import load
from hewal.models.folders import CRF_FILE, shipped_folder
from hewal.models.training import train

from .conftest import noisy


@pytest.fixture(scope="module")
def small():
    return train(noisy(50, 5), "ckb", "paper")


def test_a_saved_model_tags_the_same(small, tmp_path):
    small.save(tmp_path)
    texts, loaded = [each.text for each in noisy(50, 6)], load("ckb", tmp_path)
    assert loaded.name == small.name
    assert len(small.tag_many(texts)) and loaded.tag_many(texts) == small.tag_many(texts)


def test_damage_is_reported_or_changes_nothing(small, tmp_path):
    small.save(tmp_path)
    whole, rng, reported = (tmp_path / CRF_FILE).read_bytes(), random.Random(0), 0
    for _ in range(300):
        at = rng.randrange(len(whole))
        (tmp_path / CRF_FILE).write_bytes(
            rng.choice([whole[:at], whole[:at] + bytes([whole[at] ^ 85]) + whole[at + 1 :]])
        )
        try:
            assert (load("ckb", tmp_path).crf.weights == small.crf.weights).all()  # a byte that zip doesn't read
        except HewalError as error:
            reported += "is damaged" in str(error)
    assert reported > 280


def test_a_newer_format_and_another_language_are_refused(small, tmp_path):
    small.save(tmp_path)
    with pytest.raises(HewalError, match="for the language ckb"):
        load("fa", tmp_path)
    with zipfile.ZipFile(tmp_path / CRF_FILE, "w") as archive:
        archive.writestr("manifest.json", json.dumps({"format": 99, "language": "ckb", "sha256": ""}))
    with pytest.raises(HewalError, match="newer Hewal"):
        load("ckb", tmp_path)


@pytest.mark.parametrize("language", ["ckb", "fa"])
def test_a_shipped_model_is_small_and_its_card_is_its_own(language, taggers):
    assert (shipped_folder(language) / CRF_FILE).stat().st_size <= 15_000_000
    assert taggers[language].name in (shipped_folder(language) / "README.md").read_text("utf-8")
