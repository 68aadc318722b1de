import numpy as np
import pytest

from edgecount.apps.studio.routes import routes
from edgecount.apps.studio.server import create_app
from edgecount.apps.studio.tiles import TILE, Pyramids
from edgecount.data import read_dataset
from edgecount_runtime.images import read_image
from footage import write_dotted_trays, write_trays
from support import save_image

HOME = "http://127.0.0.1:8000"


@pytest.fixture
def client(start, tmp_path):
    root = write_dotted_trays(tmp_path / "data", [0])
    write_trays(root / "images", [1])
    (root / "images" / "tray-2.jpg").write_text("no picture")
    (root / "images" / "link.png").symlink_to(write_trays(tmp_path, [3]) / "tray-3.png")
    app = create_app(routes(start(root)), "secret", 8000)
    app.config["SERVER_NAME"] = "127.0.0.1:8000"
    return app.test_client()


def send(client, receipt, **command):
    body = {"receipt": receipt, "command": {"image": "tray-1", **command}}
    return client.post("/secret/commands?image=tray-1", json=body).json


def test_only_our_own_page_is_let_in(client):
    assert client.get("/secret/project", headers={"Origin": HOME}).status_code == 200
    assert client.get("/secret/leaflet/leaflet.js").status_code == 200
    assert client.get("/").status_code == client.get("/guess/project").status_code == 403
    for header in ({"Host": "example.test:8000"}, {"Origin": "http://example.test"}):
        assert client.get("/secret/project", headers=header).status_code == 403


def test_nothing_outside_the_folder_is_served(client):
    names = [image["name"] for image in client.get("/secret/project").json["images"]]
    assert names == ["tray-0", "tray-1", "tray-2"]
    for path in ("static/../server.py", "images/3/thumbnail", "images/0/tiles/0/1/0"):
        assert client.get(f"/secret/{path}").status_code == 404
    assert "not been opened" in send(client, "1", type="OpenZones", file="../a.json")["refused"]


def test_bad_input_is_refused_in_words_and_changes_nothing(client, tmp_path):
    flat = {"shape": "a", "kind": "zone", "name": "a", "corners": [[0, 0], [9, 9], [18, 18]]}
    assert "has no area" in send(client, "1", type="AddShape", **flat)["refused"]
    crossed = flat | {"corners": [[0, 0], [90, 60], [90, 0], [0, 60]], "count": 3}
    assert "in order around it" in send(client, "2", type="AddRow", **crossed)["refused"]
    assert "not a valid command" in send(client, "3", type="AddDot", at="here")["refused"]
    assert "tray-2.jpg" in send(client, "4", type="Review", image="tray-2")["refused"]
    assert send(client, "5", type="undo")["refused"] == "there is nothing to undo"
    assert not (tmp_path / "data" / "zones.geojson").exists()


def test_a_command_that_comes_twice_is_done_once(client):
    for receipt, x in (("1", 5), ("2", 9)):
        count = len(send(client, receipt, type="AddDot", at=[x, 5])["state"]["labels"]["dots"])
    for _ in range(2):
        assert len(send(client, "3", type="undo")["state"]["labels"]["dots"]) == count - 1


def test_a_persons_labels_stay_theirs(client, tmp_path):
    send(client, "1", type="ReplaceDots")
    send(client, "2", type="AddDot", at=[5, 6], name="=nut")
    dataset = read_dataset(tmp_path / "data")
    first, second = dataset.split("all")
    assert (first.model_labelled, second.model_labelled) == (False, True)
    assert second.points.tolist() == [[5, 6]] and dataset.classes[second.class_ids[0]] == "=nut"


def test_tiles_show_the_image_at_each_level(tmp_path):
    image = np.zeros((600, 1100, 3), np.uint8)
    image[520:560, 1040:1080, 0] = 255
    path, tiles = save_image(tmp_path / "map.png", image), Pyramids(tmp_path)
    assert read_image(tiles.tile(0, path, 0, 2, 1))[540 - TILE, 1060 - 2 * TILE, 0] > 240
    assert read_image(tiles.tile(0, path, 2, 0, 0))[540 // 4, 1060 // 4, 0] > 200
    assert tiles.tile(0, path, 2, 1, 0) is None
