import numpy as np
import onnx
import pytest
import torch
from torch import nn

from edgecount_calibration.graph.graph import Runner
from edgecount_runtime import EdgecountError
from networks import around, build, conv, graph_of
from support import car_park

IMAGENET = {"mean": (0.485, 0.456, 0.406), "std": (0.229, 0.224, 0.225)}
IMAGE = np.ascontiguousarray(car_park().image[:72, :104])


def in_torch(module, mean=(0, 0, 0), std=(1, 1, 1), channels="rgb", output_scale=1):
    pixels = (IMAGE[..., ::-1] if channels == "bgr" else IMAGE) / 255
    tensor = torch.tensor((pixels - mean) / std, dtype=torch.float32).permute(2, 0, 1)[None]
    return module(tensor).detach().numpy() / output_scale


@pytest.mark.parametrize(
    "convention",
    [
        {},
        IMAGENET,
        {"channels": "bgr", "std": (0.2, 0.5, 1.0)},
        {**IMAGENET, "channels": "bgr", "output_scale": 100},
    ],
)
def test_the_file_does_its_own_preprocessing(convention):
    module = build(around)
    model = graph_of(module, **convention).model
    onnx.checker.check_model(model, full_check=True)
    assert (model.ir_version, [o.version for o in model.opset_import]) == (7, [13])
    got = Runner(model)(IMAGE)["density"]
    np.testing.assert_allclose(got, in_torch(module, **convention), rtol=1e-3)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("opset", [11, 17])
def test_an_onnx_file_of_fixed_size_takes_any_size(tmp_path, opset):
    module, path = build(around), tmp_path / "own.onnx"
    names = {"input_names": ["image"], "output_names": ["out"]}
    torch.onnx.export(
        module, torch.zeros(2, 3, 32, 32), path, opset_version=opset, dynamo=False, **names
    )
    got = Runner(graph_of(path).model)(IMAGE)["density"]
    np.testing.assert_allclose(got, in_torch(module), rtol=1e-3)


class Decoder(nn.Module):
    """Fully convolutional, with the layers whose ONNX form has changed since opset 13."""

    def __init__(self):
        super().__init__()
        self.near = nn.Sequential(nn.Conv2d(3, 8, 3, 2, 1), nn.BatchNorm2d(8), nn.Hardswish())
        self.far = nn.Sequential(
            nn.AvgPool2d(2), nn.ReflectionPad2d(1), nn.Conv2d(8, 8, 3), nn.GELU(), nn.Mish()
        )
        self.head = nn.Sequential(nn.Conv2d(13, 4, 1), nn.PixelShuffle(2), nn.Softplus())

    def forward(self, x):
        near = self.near(x)
        far = nn.functional.interpolate(self.far(near), size=near.shape[2:], mode="bilinear")
        left, right = far.chunk(2, dim=1)
        return self.head(torch.cat([near, left * right, far.mean(dim=1, keepdim=True)], dim=1))


class Pooled(nn.Module):
    """Every part of the image reaches every cell."""

    def __init__(self, *sides):
        super().__init__()
        self.trunk = nn.Sequential(conv(3, 8, stride=2), nn.InstanceNorm2d(8, affine=True))
        self.out, self.sides = nn.Conv2d(8, 1, 1), sides

    def forward(self, x):
        total = x = self.trunk(x).relu()
        for side in self.sides:
            pooled = nn.functional.adaptive_avg_pool2d(x, side)
            total = total + nn.functional.interpolate(pooled, size=x.shape[2:], mode="bilinear")
        return self.out(total)


def saved(module, folder, dynamic, **options):
    """As PyTorch writes it by default, unless `options` say otherwise."""
    if dynamic and options.get("dynamo", True):
        options["dynamic_shapes"] = [dict.fromkeys((2, 3), torch.export.Dim.DYNAMIC)]
    elif dynamic:
        options |= {"input_names": ["x"], "dynamic_axes": {"x": {2: "h", 3: "w"}}}
    torch.onnx.export(module, (torch.zeros(1, 3, 96, 96),), folder / "own.onnx", **options)
    return folder / "own.onnx"


def assert_counts_as_torch(model, module):
    got = Runner(graph_of(model).model)(IMAGE)["density"]
    np.testing.assert_allclose(got, in_torch(module), rtol=1e-3, atol=1e-4)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("opset", range(13, 21))
def test_every_opset_counts_as_pytorch_does(tmp_path, opset):
    module = build(Decoder)
    if opset < 14:
        module.near[2] = nn.ReLU()
    assert_counts_as_torch(saved(module, tmp_path, True, opset_version=opset, dynamo=False), module)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("dynamic", [True, False])
@pytest.mark.parametrize("factory", [Decoder, lambda: Pooled(1)], ids=["local", "global"])
def test_the_default_exporter_s_file_counts_as_pytorch_does(tmp_path, factory, dynamic):
    module = build(factory)
    assert_counts_as_torch(saved(module, tmp_path, dynamic), module)


@pytest.mark.filterwarnings("ignore")
def test_a_pyramid_of_pools_is_refused_at_a_fixed_size_and_taken_as_a_module(tmp_path):
    module = build(lambda: Pooled(1, 2, 3, 6))
    with pytest.raises(EdgecountError, match=r"fixed image size.*edgecount import"):
        graph_of(saved(module, tmp_path, False, dynamo=False))
    assert_counts_as_torch(module, module)


@pytest.mark.parametrize("channels", ["rgb", "bgr"])
def test_a_network_with_one_input_channel_is_given_grey(channels):
    module = build(lambda: nn.Sequential(conv(1, 4), conv(4, 1)))
    grey = torch.tensor(IMAGE @ [0.299, 0.587, 0.114], dtype=torch.float32)[None, None]
    got = Runner(graph_of(module, std=(1 / 255,) * 3, channels=channels).model)(IMAGE)["density"]
    np.testing.assert_allclose(got, module(grey).detach(), rtol=1e-3, atol=1e-3)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("axes", [(), (1,)])
def test_a_map_whose_channel_is_squeezed_away(tmp_path, axes):
    class Squeezing(nn.Sequential):
        def forward(self, x):
            return super().forward(x).squeeze(*axes)

    module, path = build(lambda: Squeezing(around())), tmp_path / "own.onnx"
    torch.onnx.export(module, torch.zeros(1, 3, 32, 32), path, dynamo=False)
    for model in (module, path):
        got = Runner(graph_of(model).model)(IMAGE)["density"]
        np.testing.assert_allclose(got[0, 0], in_torch(module).squeeze(), rtol=1e-3)


class SizeBranch(nn.Sequential):
    def forward(self, x):
        return super().forward(x) * (1 if x.shape[2] < 200 else 2)


@pytest.mark.parametrize(
    ("factory", "message"),
    [
        (lambda: nn.Sequential(conv(3, 4), nn.AdaptiveAvgPool2d(1), nn.Flatten()), "not a density"),
        (lambda: conv(3, 5), "not a density"),
        (lambda: conv(2, 1), "cannot be traced"),
        (lambda: SizeBranch(around()), "differs from the network"),
    ],
)
def test_what_is_no_density_network_is_refused(factory, message):
    with pytest.raises(EdgecountError, match=message):
        graph_of(build(factory))


def test_files_that_cannot_be_exported(tmp_path, bundle):
    (tmp_path / "junk.onnx").write_text("not a model")
    with pytest.raises(EdgecountError, match="not an ONNX file"):
        graph_of(tmp_path / "junk.onnx")
    with pytest.raises(EdgecountError, match="quantized already"):
        graph_of(bundle / "model.int8.onnx")
