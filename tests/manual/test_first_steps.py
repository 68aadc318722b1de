"""What a newcomer runs first, as the manual has it."""

import json
import shutil

import pytest

import edgecount
from manual_pages import PAGES, ROOT

README, START = (next(p for p in PAGES if p.path.name == n) for n in ("README.md", "start.md"))
DRAWN = 59


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "docs/pictures").mkdir(parents=True)
    shutil.copy(ROOT / "docs/pictures/town.jpg", tmp_path / "docs/pictures")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_first_page_counts_its_picture(cli, folder):
    runs = [cli(*words) for words in START.commands() if words[0] == "count"]
    assert [run.returncode for run in runs] == [0, 0]
    assert f"has {DRAWN} vehicles" in START.text
    count = json.loads(runs[1].stdout)["count"]
    assert count == pytest.approx(DRAWN, rel=0.15)
    rows = (folder / "out/town.csv").read_text().splitlines()[1:]
    assert len(rows) == count
    assert (folder / "out/town.heatmap.jpg").stat().st_size > 50_000


@pytest.mark.parametrize("page", [README, START], ids=str)
def test_the_first_python_prints_the_count(folder, capsys, page):
    exec(page.code("python")[0], {})
    assert float(capsys.readouterr().out.split()[0]) == pytest.approx(DRAWN, rel=0.15)


def test_the_road_page_shows_its_line_which_states_its_size():
    road = next(page for page in PAGES if page.path.name == "road.md")
    line = json.loads((ROOT / "docs/pictures/road.json").read_text())
    assert json.loads(road.code("json")[0]) == line
    assert line["image_size"] == [640, 360]  # without it, the page's commands give a warning


def test_the_demo_learns_to_count(tmp_path):
    demo = edgecount.run_demo(tmp_path, steps=180)
    assert demo.count == pytest.approx(demo.drawn, rel=0.2)
    assert demo.heatmap.is_file() and (tmp_path / "bundle/report.html").is_file()
