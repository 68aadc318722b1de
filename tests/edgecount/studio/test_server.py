import json
import shutil

import numpy as np
import pytest

from edgecount.apps.studio.drawing import row_of_bays
from edgecount.apps.studio.routes import Session, routes
from edgecount.apps.studio.server import create_app
from edgecount.apps.studio.tiles import TILE, Pyramids
from edgecount.apps.studio.workspace import Workspace
from edgecount.data import read_dataset
from edgecount_runtime import EdgecountError
from edgecount_runtime.images import read_image
from footage import write_dotted_trays, write_trays
from support import save_image

HOME = "http://127.0.0.1:8000"


@pytest.fixture
def client(squares, tmp_path):
    root = write_dotted_trays(tmp_path / "data", [0])
    write_trays(root / "images", [1])
    (root / "images" / "tray-2.jpg").write_text("no picture")
    (root / "images" / "link.png").symlink_to(write_trays(tmp_path, [3]) / "tray-3.png")
    session = Session(Workspace(root), str(squares), tmp_path / "tiles", {})
    app = create_app(routes(session), "secret", 8000)
    app.config["SERVER_NAME"] = "127.0.0.1:8000"
    yield app.test_client()
    session.close()


def test_only_our_own_page_is_let_in(client):
    assert client.get("/secret/project", headers={"Origin": HOME}).status_code == 200
    assert client.get("/secret/leaflet/leaflet.js").status_code == 200
    assert client.get("/").status_code == client.get("/guess/project").status_code == 403
    for header in ({"Host": "example.test:8000"}, {"Origin": "http://example.test"}):
        assert client.get("/secret/project", headers=header).status_code == 403


def test_nothing_outside_the_folder_is_served(client):
    names = [image["name"] for image in client.get("/secret/project").json["images"]]
    assert names == ["tray-0", "tray-1", "tray-2"]
    for path in ("static/../server.py", "images/3", "images/0/tiles/0/1/0", "adapt/report"):
        assert client.get(f"/secret/{path}").status_code == 404


def test_bad_input_is_answered_in_words(client):
    assert "tray-2.jpg" in client.get("/secret/images/2").json["error"]
    flat = {"features": [{"type": "Polygon", "coordinates": [[[0, 0], [1, 1], [2, 2]]]}]}
    answer = client.put("/secret/zones", json={"document": flat, "revision": ""})
    assert "has no area" in answer.json["error"]
    body = {"dots": [], "reviewed": False, "revision": "", "mask": "oops"}
    assert "not a transparent PNG" in client.put("/secret/images/1", json=body).json["error"]


def test_a_stale_tab_overwrites_nothing_and_a_persons_labels_stay_theirs(client, tmp_path):
    body = {"dots": [{"x": 5, "y": 6, "name": "=nut"}], "reviewed": False, "revision": ""}
    assert client.put("/secret/images/1", json=body).status_code == 200
    assert client.put("/secret/images/1", json=body | {"dots": []}).status_code == 400
    assert client.get("/secret/images/1").json["dots"][0]["name"] == "=nut"
    first, second = read_dataset(tmp_path / "data", missing_labels="skip").split("all")
    assert (first.model_labelled, second.model_labelled) == (False, True)
    assert second.points.tolist() == [[5, 6]]


def test_what_a_zones_file_says_besides_outlives_an_edit(client, tmp_path):
    shape = {"type": "Polygon", "coordinates": [[[0, 0], [90, 0], [90, 90]]]}
    feature = {"geometry": shape, "properties": {"name": "A", "owner": "council"}}
    (tmp_path / "data" / "zones.geojson").write_text(json.dumps({"features": [feature]}))
    assert client.put("/secret/zones", json=client.get("/secret/zones").json).status_code == 200
    assert "council" in (tmp_path / "data" / "zones.geojson").read_text()


def test_another_tools_labels_are_copied_and_left_as_they_are(lots, tmp_path):
    source = shutil.copytree(lots, tmp_path / "lots")
    before, workspace = sorted(source.rglob("*")), Workspace(source)
    assert workspace.root == tmp_path / "lots.studio" and sorted(source.rglob("*")) == before
    ours, theirs = (read_dataset(root).split("val")[0] for root in (workspace.root, source))
    assert np.allclose(ours.points, theirs.points, atol=0.01)
    assert set(workspace.states().values()) == {"reviewed"}


def test_tiles_show_the_image_at_each_level(tmp_path):
    image = np.zeros((600, 1100, 3), np.uint8)
    image[520:560, 1040:1080, 0] = 255
    path, tiles = save_image(tmp_path / "map.png", image), Pyramids(tmp_path)
    assert read_image(tiles.tile(0, path, 0, 2, 1))[540 - TILE, 1060 - 2 * TILE, 0] > 240
    assert read_image(tiles.tile(0, path, 2, 0, 0))[540 // 4, 1060 // 4, 0] > 200
    assert tiles.tile(0, path, 2, 1, 0) is None


def test_bays_narrow_with_distance():
    bays = row_of_bays([(0, 0), (300, 40), (300, 60), (0, 100)], 3)
    assert (np.diff(bays[:, 1, 0] - bays[:, 0, 0]) < 0).all()
    assert bays[0, 0].tolist() == [0, 0] and bays[-1, 2].tolist() == [300, 60]
    with pytest.raises(EdgecountError, match="in order around it"):
        row_of_bays([(0, 0), (300, 60), (300, 0), (0, 60)], 3)
