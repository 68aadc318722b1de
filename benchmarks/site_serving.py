"""What the live page adds to a site's CPU time. soak.py runs it.

Two runs differ by more than the page costs, so one run's time is divided by who spent it: the
server's threads, and the calls that note each frame and record for the page.
"""

import multiprocessing
import shutil
import socket
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.connection import Connection

import cv2
import numpy as np
from site_faults import serve_snapshots

from edgecount_runtime import Camera, load, watch_cameras
from edgecount_runtime.live.board import Board
from edgecount_runtime.live.viewer import Viewer

SIZE = (1280, 720)
REQUESTS = 3  # a second, at most: the figures once, and two pictures


def _mock_cameras(pipe: Connection) -> None:
    """A generated car park with a sensor's noise. It sends its address and a hundred bays."""
    from edgecount.scenes import draw_scene

    rng = np.random.default_rng(0)
    scene = draw_scene(rng, *SIZE, 40, dense=1, oblique=0)
    noisy = (scene.image[..., ::-1] + rng.normal(0, 2, scene.image.shape) for _ in range(3))
    frames = [
        cv2.imencode(".jpg", each.clip(0, 255).astype(np.uint8))[1].tobytes() for each in noisy
    ]
    pipe.send((serve_snapshots(lambda _, frame: frames[frame % 3]), scene.boxes[:100]))
    threading.Event().wait()


def _bays(camera: int, boxes: np.ndarray) -> dict:
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    features = [
        {"type": "Feature", "properties": {"name": f"C{camera}-{number}", "capacity": 1}}
        | {
            "geometry": {
                "type": "Polygon",
                "coordinates": [(box[:2] + box[2:] / 2 * corners).tolist()],
            }
        }
        for number, box in enumerate(boxes)
    ]
    return {"type": "FeatureCollection", "image_size": SIZE, "features": features}


def _timed(function: Callable, spent: list[float], held: Callable) -> Callable:
    """What `held` gives is freed outside the timing, as it is freed with no page too."""

    def call(*arguments: object) -> None:
        _last = held(*arguments)
        started = time.thread_time()
        function(*arguments)
        spent.append(time.thread_time() - started)

    return call


def _kinds(records: Iterable[dict]) -> Iterator[str]:
    for record in records:
        yield record["type"]
        if record.get("reused") == 1:
            yield "still"


def serving(cameras: int, seconds: int) -> dict:
    from playwright.sync_api import sync_playwright

    ours, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=_mock_cameras, args=[theirs], daemon=True).start()
    (address, boxes), noting, seen = ours.recv(), [], Counter()
    Board.add = _timed(Board.add, noting, lambda board, name, _: board.cameras[name].latest)
    Viewer.update = _timed(Viewer.update, noting, lambda viewer, _: dict(vars(viewer)))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port, stop = probe.getsockname()[1], threading.Event()
    listed = [Camera(str(n), f"{address}/{n}", _bays(n, boxes), fps=1) for n in range(cameras)]
    records = watch_cameras(load(threads=1), listed, serve=port, stop=stop, timeout=60)
    reader = threading.Thread(target=seen.update, args=[_kinds(records)])
    reader.start()

    def spent() -> np.ndarray:
        """On serving, on all but this thread, which drives the browser, and the frames counted."""
        threads = (
            t for t in threading.enumerate() if t.name.startswith(("waitress", "edgecount-page"))
        )
        server = sum(time.clock_gettime(time.pthread_getcpuclockid(t.ident)) for t in threads)
        return np.array(
            [server + sum(noting), time.process_time() - time.thread_time(), seen["count"]]
        )

    def measure(wait: Callable[[float], None]) -> tuple[float, float, int]:
        before = spent()
        wait(seconds)
        page, whole, frames = spent() - before
        return page, whole - page, int(frames)

    while seen["still"] < 8 * cameras and reader.is_alive():  # until the scales have been found
        time.sleep(0.5)
    idle, counting, frames = measure(time.sleep)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, asked = browser.new_page(viewport={"width": 1920, "height": 1080}), []
        page.goto(f"http://localhost:{port}/", timeout=0)
        page.locator("img:not([hidden])").nth(min(cameras, 8) - 1).wait_for(timeout=0)
        page.on("request", lambda request: asked.append(request.url))
        viewed, _, viewed_frames = measure(lambda seconds: page.wait_for_timeout(1000 * seconds))
    stop.set()
    reader.join()
    # On a busy machine, cameras and browser both fall short of their rates.
    a_second, a_frame = cameras * counting / frames, idle / frames
    a_request = (viewed - a_frame * viewed_frames) / len(asked)
    figures = {
        "frames_a_second": frames / seconds,
        "requests_a_second": len(asked) / seconds,
        "counting_ms_a_second": 1000 * a_second,
        "nobody_percent": 100 * idle / counting,
        "one_viewer_percent": 100 * (cameras * a_frame + REQUESTS * a_request) / a_second,
    }
    figures = {name: round(float(value), 2) for name, value in figures.items()}
    return {"bays": len(boxes), **figures, "passed": not seen["gap"]}
