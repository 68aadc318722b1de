"""NV12 frames on the GPU: three small graphs around the network, which `graphs` holds.

They have no weights and take any size, so they serve every bundle, and a change of scale or of
area builds nothing. They run on the network's stream and share its buffers.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from edgecount_runtime.backends.base import Outputs, Shape
from edgecount_runtime.backends.frames import PeakMaps
from edgecount_runtime.backends.tensor_rt.building import INPUT, Dimensions, Recipe
from edgecount_runtime.backends.tensor_rt.cuda import Buffer, Gpu
from edgecount_runtime.backends.tensor_rt.loading import Loader
from edgecount_runtime.bundle.manifest import Manifest
from edgecount_runtime.bundle.readout import Peaks

GRAPHS = Path(__file__).with_name("graphs")
FRAME_SIZES = ((1920, 1088), (4096, 3072))  # the largest frames that the graphs are built for
MOST_PEAKS = 1024  # as peaks.onnx has it
_TAPS = 8  # numbers for each row or column, as convert.onnx has them


class Network(NamedTuple):
    """The bundle's own engine. `run` queues a tile of this width and height from `buffers`."""

    manifest: Manifest
    largest: Shape
    buffers: Mapping[str, Buffer]
    stream: Any
    run: Callable[[int, int], None]


def recipes(manifest: Manifest, frame: Shape, tile: Shape, workspace: int) -> dict[str, Recipe]:
    """For frames and tiles up to these sizes. Maps that are not plain peaks come back whole."""
    (width, height), readout = frame, manifest.readout
    inputs: dict[str, dict[str, tuple[Dimensions, Dimensions]]] = {
        "halve": {"plane": ((2, 2, 1), (height, width, 2))},
        "convert": {
            "luma": ((1, 1, 1), (height, width, 1)),
            "chroma": ((1, 1, 2), (height // 2, width // 2, 2)),
            "rows": ((_TAPS, 1), (_TAPS, tile[1])),
            "columns": ((_TAPS, 1), (_TAPS, tile[0])),
        },
    }
    if isinstance(readout, Peaks) and readout.radius == 1 and "offset" in manifest.channels:
        cells = (tile[1] // manifest.stride, tile[0] // manifest.stride)
        inputs["peaks"] = {n: ((c, 1, 1), (c, *cells)) for n, c in _listed(manifest).items()}
    return {
        name: Recipe(GRAPHS / f"{name}.onnx", "fp32", 1, (), workspace, inputs=ranges)
        for name, ranges in inputs.items()
    }


def _listed(manifest: Manifest) -> dict[str, int]:
    """The channels of the maps that peaks.onnx takes, in the order of a peak's row."""
    classes = manifest.channels.get("class_logits", 1)
    return {"score": 1, "offset": 2, "log_size": 2, "class_logits": classes}


class _Graph:
    def __init__(self, loader: Loader, recipe: Recipe, gpu: Gpu, stream: Any) -> None:
        self._loader, self._gpu, self._stream = loader, gpu, stream
        self._loaded = loader.load(recipe)
        self.memory = self._loaded.memory
        self._sizes: Mapping[str, Dimensions] = {}

    def run(self, sizes: Mapping[str, Dimensions], **addresses: int) -> None:
        context, require = self._loaded.context, self._loader.require
        if sizes != self._sizes:
            self._gpu.wait_for_stream(self._stream)  # a context must not change while it runs
            self._sizes = {}
            for name, size in sizes.items():
                require(context.set_input_shape(name, size), f"take {name} of shape {size}")
            self._sizes = sizes
        for name, address in addresses.items():
            require(context.set_tensor_address(name, address), f"bind {name}")
        require(context.execute_async_v3(int(self._stream)), "run")


class TensorRtFrames:
    """A `FrameEngine` for frames up to the size `largest`. `memory` is its part of the system's."""

    def __init__(self, shared: Network, loader: Loader, largest: Shape, workspace: int) -> None:
        self._network, self._stream, self.largest = shared, shared.stream, largest
        self._gpu = gpu = Gpu(loader.gpu.number)  # of its own, so that its buffers go with it
        wanted = recipes(shared.manifest, largest, shared.largest, workspace)
        self._graphs = {n: _Graph(loader, each, gpu, self._stream) for n, each in wanted.items()}
        pixels, row = math.prod(largest), 1 + sum(_listed(shared.manifest).values())
        self._planes = [gpu.buffer(pixels), gpu.buffer(pixels // 2)]
        # A plane's halves take turns in two buffers.
        self._halves = [[gpu.allocate(pixels // part // n) for n in (4, 16)] for part in (1, 2)]
        floats = {"rows": _TAPS * shared.largest[1], "columns": _TAPS * shared.largest[0]}
        floats |= {"padding": 1, "faintest": 1, "reach": 1, "summary": 2, "peaks": MOST_PEAKS * row}
        self._floats = {name: gpu.buffer(4 * number) for name, number in floats.items()}
        on_gpu = gpu.allocated - gpu.pinned + sum(each.memory for each in self._graphs.values())
        self.memory = gpu.pinned + gpu.integrated * on_gpu
        self.agrees: dict[tuple[int, ...], bool] = {}
        self._loaded: list[tuple[int, Dimensions]] = []  # each plane's address and shape
        self._halved, self._tile = self._loaded, (0, 0)

    def load(self, planes: Sequence[np.ndarray]) -> None:
        self._gpu.select()
        self._gpu.wait_for_stream(self._stream)  # the last frame may still be on its way
        both = zip(self._planes, planes, strict=True)
        self._loaded = [(self._send(buffer, plane), plane.shape) for buffer, plane in both]

    def halve(self, times: Sequence[int]) -> None:
        self._halved = []
        for (plane, size), halves, count in zip(self._loaded, self._halves, times, strict=True):
            for step in range(count):
                self._graphs["halve"].run({"plane": size}, plane=plane, half=halves[step % 2])
                plane, size = halves[step % 2], (size[0] // 2, size[1] // 2, size[2])
            self._halved.append((plane, size))

    def run(
        self, rows: np.ndarray, columns: np.ndarray, padding: int, faintest: float | None
    ) -> Outputs:
        (luma, luma_size), (chroma, chroma_size) = self._halved
        self._graphs["convert"].run(
            {
                "luma": luma_size,
                "chroma": chroma_size,
                "rows": rows.shape,
                "columns": columns.shape,
            },
            luma=luma,
            chroma=chroma,
            image=self._network.buffers[INPUT].device,
            **self._send_floats(rows=rows, columns=columns, padding=padding),
        )
        self._tile = (columns.shape[1], rows.shape[1])
        self._network.run(*self._tile)
        if faintest is None or "peaks" not in self._graphs:
            return self._maps()
        return self._peaks(faintest)

    def pixels(self) -> np.ndarray:
        return self._fetch(self._network.buffers[INPUT], (*self._tile[::-1], 3), np.uint8)

    def _maps(self) -> Outputs:
        sizes = self._network.manifest.output_shapes(*self._tile)
        return {name: self._fetch(self._network.buffers[name], sizes[name]) for name in sizes}

    def _peaks(self, faintest: float) -> Outputs:
        manifest, buffers, results = self._network.manifest, self._network.buffers, self._floats
        sizes, listed = manifest.output_shapes(*self._tile), _listed(manifest)
        assert isinstance(manifest.readout, Peaks)
        reach = (manifest.readout.spacing or math.inf) / manifest.stride
        self._graphs["peaks"].run(
            {name: (channels, *sizes["score"][1:]) for name, channels in listed.items()},
            # A map that the network lacks is read from another, and then ignored.
            **{name: buffers.get(name, buffers["offset"]).device for name in listed},
            **{name: results[name].device for name in ("summary", "peaks")},
            **self._send_floats(faintest=faintest, reach=reach),
        )
        count, total = self._fetch(results["summary"], (2,))
        if count > MOST_PEAKS or not np.isfinite(total):
            return self._maps()
        table = self._fetch(results["peaks"], (int(count), 1 + sum(listed.values())))
        cells, *values = np.split(table.T, np.cumsum([1, *listed.values()])[:-1])
        maps = {name: np.zeros(size, np.float32) for name, size in sizes.items()}
        for name, part in zip(listed, values, strict=True):
            if name in maps:
                maps[name].reshape(len(part), -1)[:, cells[0].astype(int)] = part
        return PeakMaps(maps, faintest, cache(self._maps))

    def _send_floats(self, **values: np.ndarray | float) -> dict[str, int]:
        return {
            name: self._send(self._floats[name], np.array(each, np.float32, ndmin=1))
            for name, each in values.items()
        }

    def _send(self, buffer: Buffer, values: np.ndarray) -> int:
        pinned = buffer.view(values.shape, values.dtype.type)
        pinned[...] = values
        self._gpu.upload(pinned, buffer.device, self._stream)
        return buffer.device

    def _fetch(self, buffer: Buffer, size: Dimensions, kind: type = np.float32) -> np.ndarray:
        values = buffer.view(size, kind)
        if values.size:
            self._gpu.download(buffer.device, values, self._stream)
            self._gpu.sleep_until_done(self._stream)
        return values
