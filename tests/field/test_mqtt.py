import json
import re
import signal
import ssl
import subprocess
import sys
import time

import pytest
from jinja2.sandbox import ImmutableSandboxedEnvironment

from edgecount_runtime import Camera, EdgecountError, MqttPublisher, load, watch
from edgecount_runtime.outputs import mqtt, parse_address
from mock_site import Lot, Site, bays, spaces
from scenery import box, write_video
from squares import passing, picture
from support import car_park

ONLINE, OFFLINE = ("site/lot/status", "online"), ("site/lot/status", "offline")


@pytest.fixture(autouse=True)
def own_spool(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


def frame(number):
    return lambda got: got[0] == "site/lot" and json.loads(got[1]).get("frame") == number


def logged(caplog, text):
    deadline = time.monotonic() + 60
    while text not in caplog.text and time.monotonic() < deadline:
        time.sleep(0.02)
    return text in caplog.text


def test_watch_outlives_its_broker_and_leaves_a_will(broker, subscriber, watching, bundle):
    pixels = car_park().image.tobytes()
    run = watching("-", "--raw", "rgb:400x304", "-m", bundle, "--mqtt", broker.url)
    subscriber.until(ONLINE.__eq__)
    run.send(pixels)
    assert json.loads(subscriber.until(frame(0))[1]) == run.next("count")

    broker.kill()
    run.send(pixels)
    counted_meanwhile = run.next("count", frame=1)
    broker.start()
    assert json.loads(subscriber.until(frame(1))[1]) == counted_meanwhile

    run.process.kill()
    subscriber.until(OFFLINE.__eq__)


def test_the_queue_keeps_the_newest_and_is_bounded(broker, subscriber, caplog):
    with MqttPublisher(broker.url, queue_size=30) as publisher:
        publisher.publish({"frame": 0})
        subscriber.until(frame(0))
        broker.kill()
        assert logged(caplog, "trying again")
        for number in range(1, 501):
            publisher.publish({"frame": number})
        broker.start()
        subscriber.until(frame(500))
        lost = publisher.close(timeout=60)
    subscriber.until(OFFLINE.__eq__)
    got = {json.loads(text)["frame"] for topic, text in subscriber.seen if topic == "site/lot"}
    assert got >= set(range(471, 501)) and len(got) <= 51
    assert lost == 501 - len(got) and "queue is full" in caplog.text


_KILLED = """
import os, signal, sys
from edgecount_runtime import MqttPublisher
publisher = MqttPublisher(sys.argv[1], queue_size=5)
for number in range(300):
    publisher.publish({"type": ["crossing", "count", "flow"][number % 3], "frame": number})
os.kill(os.getpid(), signal.SIGKILL)
"""


def test_crossings_and_flows_outlive_an_outage_and_a_kill(broker, subscriber):
    broker.kill()
    assert subprocess.call([sys.executable, "-c", _KILLED, broker.url]) == -signal.SIGKILL
    broker.start()
    for last in (300, 301):  # the second finds nothing left to send
        with MqttPublisher(broker.url) as publisher:
            publisher.publish({"frame": last})
            subscriber.until(frame(last))
            assert publisher.close(timeout=60) == 0
    got = [json.loads(text)["frame"] for topic, text in subscriber.seen if topic == "site/lot"]
    assert got == [number for number in range(300) if number % 3 != 1] + [300, 301]


def test_the_last_runs_count_is_never_online(broker, subscriber):
    with MqttPublisher(broker.url) as publisher:
        publisher.publish({"type": "count", "count": 7, "licence": "MIT"})
    subscriber.until(OFFLINE.__eq__)
    assert json.loads(retained(broker)["site/lot/state"]) == {"count": 7, "licence": "MIT"}
    with MqttPublisher(broker.url):
        subscriber.until(ONLINE.__eq__)
        assert subscriber.seen[-2] == ("site/lot/state", '{"count": null}')


def test_cameras_that_are_given_one_client_id_do_not_evict_each_other(broker, monkeypatch, caplog):
    monkeypatch.setenv("EDGECOUNT_MQTT_CLIENT_ID", "pole")
    with MqttPublisher(f"{broker.url}/a") as first, MqttPublisher(f"{broker.url}/b") as second:
        assert (first._id, second._id) == ("pole", "pole-2")
        for publisher in (first, second):
            publisher.publish({"frame": 0})
        assert first.close(60) == second.close(60) == 0 and not caplog.text


def test_a_named_authority_is_checked_but_not_strictly(broker, monkeypatch):
    def as_in_python_3_13(real=ssl.create_default_context, **options):
        context = real(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", as_in_python_3_13)
    context = mqtt._tls_context()
    assert context.verify_mode == ssl.CERT_REQUIRED and context.check_hostname
    assert not context.verify_flags & ssl.VERIFY_X509_STRICT
    monkeypatch.delenv("EDGECOUNT_MQTT_CA")
    assert mqtt._tls_context().verify_flags & ssl.VERIFY_X509_STRICT


def test_the_sensors_of_a_zone_that_is_gone_are_removed(broker, subscriber):
    for topic, zone in (("a", "old"), ("b", "other"), ("a", "new")):
        with MqttPublisher(f"{broker.url}/{topic}", home_assistant=True) as publisher:
            publisher.publish({"type": "count", "count": 1, "zones": {zone: {"count": 1}}})
            publisher.close(timeout=60)
    assert sensors(retained(broker)).keys() == {"Count", "other count", "new count"}


def test_with_changes_only_a_frame_comes_each_minute_and_at_the_end(broker, subscriber):
    with MqttPublisher(broker.url, changes_only=True) as publisher:
        for second in range(150):
            publisher.publish({"type": "count", "count": 3, "elapsed": second})
        publisher.close(timeout=60)
    subscriber.until(OFFLINE.__eq__)
    got = [json.loads(text)["elapsed"] for topic, text in subscriber.seen if topic == "site/lot"]
    assert got == [0, 60, 120, 149]


@pytest.mark.parametrize(
    ("name", "value", "cause"), [("PASSWORD", "guess", "refused"), ("CA", "", "certificate")]
)
def test_a_broker_that_cannot_be_used_is_named(broker, monkeypatch, caplog, name, value, cause):
    monkeypatch.setenv(f"EDGECOUNT_MQTT_{name}", value)
    publisher = MqttPublisher(broker.url)
    publisher.publish({"frame": 0})
    assert logged(caplog, cause)
    assert publisher.close(timeout=0) == 1
    assert "guess" not in caplog.text and broker.password not in caplog.text


@pytest.mark.parametrize(
    "url", ["mqtt://me:hunter2@host/a", "host/a", "mqtt://host:x/a", "mqtt://host/a/#", "mqtt:///a"]
)
def test_bad_addresses(url):
    with pytest.raises(EdgecountError) as error:
        parse_address(url)
    assert "hunter2" not in str(error.value)


def retained(broker):
    """What a dashboard that subscribes now is told."""
    from paho.mqtt.client import CallbackAPIVersion, Client

    client, found = Client(CallbackAPIVersion.VERSION2), {}
    client.username_pw_set(broker.user, broker.password)
    client.tls_set(str(broker.ca))
    client.on_message = lambda _c, _d, got: found.update({got.topic: got.payload.decode()})
    client.connect("127.0.0.1", broker.port)
    client.subscribe("#")
    client.publish("end", "of the retained messages")
    while "end" not in found:
        assert client.loop(60) == 0
    client.disconnect()
    return found


def sensors(messages):
    """Each announced sensor's value, by its template. Home Assistant reads None as unknown."""
    shown = {}
    for topic, text in messages.items():
        if topic.startswith("homeassistant/"):
            assert re.fullmatch(r"homeassistant/(binary_)?sensor/[\w-]+/[\w-]+/config", topic, re.A)
            config = json.loads(text)
            assert messages[config["availability_topic"]] in ("online", "offline")
            assert config["device"]["identifiers"] and config["unique_id"]
            template = ImmutableSandboxedEnvironment().from_string(config["value_template"])
            state = json.loads(messages[config["state_topic"]])
            shown[config["name"]] = template.render(value_json=state)
    return shown


def test_changes_only_a_retained_state_and_home_assistant(broker, subscriber, squares):
    bay = {"type": "Polygon", "coordinates": [box(20, 70, 70, 120)]}
    line = {"type": "LineString", "coordinates": [[100, 96], [192, 96]]}
    zones = [
        {"type": "Feature", "geometry": bay, "properties": {"name": 'Süd "{{1}}"', "capacity": 1}},
        {"type": "Feature", "geometry": line, "properties": {"name": "gate", "forward": "in"}},
    ]
    frames = passing() + [picture((45, 95, 0))] * 10 + [picture() * 0] * 3
    counter = load(squares, "onnxruntime", scale=1, zones=zones)
    records = list(watch(counter, frames, source_fps=10, hold=0.3))
    with MqttPublisher(broker.url, changes_only=True, home_assistant=True) as publisher:
        for record in records:
            if record.get("frame") == 30:
                subscriber.until(lambda got: got[0].endswith("state") and "true" in got[1])
                if ONLINE not in subscriber.seen:  # it follows the first state
                    subscriber.until(ONLINE.__eq__)
                before = sensors(retained(broker))
            publisher.publish(record)
    subscriber.until(OFFLINE.__eq__)
    sent = [json.loads(text)["type"] for topic, text in subscriber.seen if topic == "site/lot"]
    assert sorted(sent) == ["count", "count", "count", "crossing", "flow", "gap", "gap", "view"]
    totals = {"gate in": "1", "gate backward": "0"}
    spaces = {"Free spaces": "0", "Taken spaces": "1", 'Süd "{{1}}"': "ON"}
    assert before == spaces | totals
    assert sensors(retained(broker)) == dict.fromkeys(spaces, "None") | totals


def test_a_run_that_hangs_and_is_replaced_does_not_mark_the_new_one_offline(
    broker, subscriber, watching, bundle
):
    arguments = ("-", "--raw", "rgb:400x304", "-m", bundle, "--mqtt", broker.url)
    old = watching(*arguments)
    subscriber.until(ONLINE.__eq__)
    old.process.send_signal(signal.SIGSTOP)  # to the broker, as if its link were cut
    new = watching(*arguments)
    subscriber.until(ONLINE.__eq__)
    old.process.kill()
    old.process.wait()
    new.send(car_park().image.tobytes())
    subscriber.until(frame(0))
    assert retained(broker)["site/lot/status"] == "online"


def test_each_camera_has_its_topic(broker, subscriber, cli, bundle, tmp_path):
    write_video(tmp_path / "a.avi", [car_park().image])
    table = '[[camera]]\nsource = "a.avi"\n'
    (tmp_path / "c.toml").write_text(f'{table}name = "north 1"\n{table}name = "b"\ntopic = "x/y"')
    done = cli(
        "watch", "--cameras", tmp_path / "c.toml", "-m", bundle, "--mqtt", broker.url, "--csv"
    )
    assert sorted(line.split(",")[0] for line in done.stdout.splitlines()) == [
        "b",
        "camera",
        "north 1",
    ]
    assert retained(broker).keys() == {
        *("site/lot/north 1/state", "site/lot/north 1/status", "x/y/state", "x/y/status", "end")
    }


def test_a_sites_total_is_retained_and_announced(broker, subscriber, squares, tmp_path):
    south = Lot()
    cameras = [Camera("n", Lot(0), bays("A1", "A2")), Camera("s", south, bays("A2", "B1"))]
    cameras.append(Camera("e", Lot(), tmp_path / "none.json"))
    options = {"mqtt": broker.url, "home_assistant": True, "store": tmp_path / "site.db"}
    with Site(load(squares, "onnxruntime", threads=1, scale=1), cameras, **options) as site:
        site.next(site=spaces(3, 1, 2))
        south.taken = None
        site.next(site=spaces(3, 1, 1))
        site.next(camera="n")
        subscriber.until(lambda got: got[0] == "site/lot/s" and '"reason"' in got[1])
    subscriber.until(OFFLINE.__eq__)
    messages = retained(broker)
    total = json.loads(messages["site/lot/state"])
    assert total["spaces"] == spaces(3, 1, 1) and total["incomplete"] == ["e"]
    own = {topic: text for topic, text in messages.items() if not re.search("lot/[ns]/", text)}
    assert sensors(own) == dict.fromkeys(
        ["Free spaces", "Taken spaces", "Unknown spaces", "Cameras missing from the total"], "1"
    )
    sent = [json.loads(text) for topic, text in subscriber.seen if topic == "site/lot/s"]
    changes = [record["zones"]["B1"]["occupied"] for record in sent if record["type"] == "change"]
    assert changes == [False, None]
