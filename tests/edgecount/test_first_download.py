"""The teacher's first download, from a stand-in for the hub."""

import logging

import huggingface_hub
import pytest

from edgecount.teacher import load_backbone
from edgecount_runtime import EdgecountError
from tiny_backbone import write_tiny_backbone


@pytest.fixture(autouse=True)
def _empty_cache(monkeypatch):
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_: None)


def test_it_is_announced_with_its_size_before_it_starts(monkeypatch, caplog, tmp_path):
    def download(*_):
        announced.extend(caplog.messages)
        write_tiny_backbone(path := tmp_path / "model.safetensors")
        return str(path)

    announced = []
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    with caplog.at_level(logging.INFO, "edgecount"):
        load_backbone()
    assert "Downloading" in announced[0] and "MB" in announced[0]


def test_a_hub_that_cannot_be_reached_names_the_remedy(monkeypatch):
    def download(*_):
        raise ConnectionError("no route")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    with pytest.raises(EdgecountError, match=r"no route.*give it as `backbone`"):
        load_backbone()
