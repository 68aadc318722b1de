import numpy as np
import onnx
import pytest

from edgecount_calibration.drift_estimate import net_flips
from edgecount_calibration.file import Option, SchemeFit, load_calibration
from edgecount_calibration.graph.graph import Graph, Runner
from edgecount_calibration.quantize.equalization import channel_factors, equalized
from edgecount_calibration.quantize.ranges import METHODS, choose_range
from edgecount_calibration.quantize.rounding import Rounder
from edgecount_calibration.quantize.schemes import CPU, SCHEMES, TENSORRT
from edgecount_calibration.quantize.weights import is_rounded, rounded_layers
from edgecount_calibration.search import best_method, calibrate_graph
from edgecount_runtime import EdgecountError
from edgecount_runtime.bundle import shipped_folder
from edgecount_runtime.bundle.readout import SUM
from networks import EXACT, build, graph_of
from support import FIXTURES, car_park


def count(model, image):
    return float(Runner(model)(image)["density"].sum())


@pytest.mark.parametrize("name", EXACT)
@pytest.mark.slow
def test_int8_keeps_the_count_of_any_kind_of_network(name):
    graph, scene = graph_of(build(EXACT[name][0])), car_park().image
    crops = [
        np.ascontiguousarray(scene[y : y + 96, x : x + 96]) for y in (0, 96) for x in (0, 96, 192)
    ]
    calibration = calibrate_graph(graph, SUM, crops[:-1], method="minmax")
    for scheme in SCHEMES:
        model = calibration.quantize(scheme, calibration.record.fits[scheme.name].options[0])
        onnx.checker.check_model(model, full_check=True)
        assert any(node.op_type == "QuantizeLinear" for node in model.graph.node)
        assert count(model, crops[-1]) == pytest.approx(count(graph.model, crops[-1]), rel=0.005)


@pytest.mark.parametrize("scheme", SCHEMES, ids=lambda scheme: scheme.name)
def test_the_version_1_file_still_quantizes_without_its_images(scheme):
    calibration, image = load_calibration(FIXTURES / "model.calibration"), car_park().image
    assert calibration.record.format_version == 1 and calibration.record.tiles
    model = calibration.quantize(scheme, calibration.record.fits[scheme.name].options[0])
    assert count(model, image) == pytest.approx(count(calibration.graph.model, image), rel=0.01)


@pytest.mark.parametrize("name", ["residual", "depthwise", "columns"])
@pytest.mark.slow
def test_equalizing_channels_changes_no_output(name):
    graph, image = graph_of(build(EXACT[name][0])), car_park(96, 96).image
    values = Runner(graph.model, graph.activations).maps(image)
    factors = channel_factors(graph, {k: np.abs(v).max(axis=(1, 2)) for k, v in values.items()})
    assert min(map(min, factors.values())) < 0.7
    same = Runner(equalized(graph, factors).model).maps(image)
    np.testing.assert_allclose(same["density"], values["density"], rtol=1e-4)


def test_cpu_weights_cannot_saturate_without_vnni():
    layers = load_calibration(FIXTURES / "model.calibration").layers[CPU.name].values()
    largest = max(int(np.abs(layer.weight).max()) for layer in layers)
    assert largest > 32 and 2 * 255 * largest < 2**15


def test_a_damaged_file_is_refused(tmp_path):
    path = tmp_path / "cut.calibration"
    path.write_bytes((FIXTURES / "model.calibration").read_bytes()[:5000])
    with pytest.raises(EdgecountError, match="damaged"):
        load_calibration(path)


def test_error_aware_rounding_beats_nearest():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(2000, 8)) @ rng.normal(size=(8, 90)) + 0.2 * rng.normal(
        size=(2000, 90)
    )
    weight = rng.normal(size=(6, 10, 3, 3)).astype(np.float32)

    def error(covariance):
        steps, scale = Rounder(covariance)(weight, 63)
        return np.linalg.norm(
            inputs @ (steps.reshape(6, -1) * scale[:, None] - weight.reshape(6, -1)).T
        )

    assert error(inputs.T @ inputs) < 0.5 * error(None)


def test_pairs_of_weights_get_finer_steps_and_still_cannot_saturate():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(500, 8)) @ rng.normal(size=(8, 108)) + rng.normal(size=(500, 108))
    weight = rng.laplace(size=(32, 12, 3, 3)).astype(np.float32)
    rounder, errors = Rounder(inputs.T @ inputs), []
    for in_pairs in (False, True):
        steps, scale = rounder(weight, 63, in_pairs)
        assert 255 * np.abs(steps[:, ::2].astype(int) + steps[:, 1::2]).max() < 2**15
        errors.append(np.linalg.norm(inputs @ (steps.T * scale - weight.T).T.reshape(32, -1).T))
    assert errors[1] < 0.65 * errors[0]


def test_range_methods_treat_an_outlier_differently():
    values = np.append(np.abs(np.random.default_rng(0).normal(size=2_000_000)), 100.0)
    highs = {method: choose_range(values, (0, 100), method, False)[1] for method in METHODS}
    assert highs["minmax"] == 100 and 3.5 < highs["percentile"] < 4.2
    assert 4 < highs["entropy"] < 20 and 20 < highs["mse"] < 60


@pytest.mark.parametrize(("limit", "floats"), [(0.05, []), (0.02, ["a"]), (0.001, ["a", "b"])])
def test_the_fewest_layers_stay_float(limit, floats):
    options = [Option([], 1, 0.03), Option(["a"], 1, 0.012), Option(["a", "b"], 1, 0.004)]
    assert SchemeFit("mse", {}, [], {}, options).option_for(limit).float_layers == floats


def search(**options):
    """TensorRT's fit of the fixture's graph, and the methods that were tried for it."""
    graph, titles = load_calibration(FIXTURES / "model.calibration").graph, []
    scenes = [car_park(160, 128, seed).image for seed in range(8)]
    found = calibrate_graph(
        graph, SUM, scenes, schemes=[TENSORRT], progress=lambda t, _: titles.append(t), **options
    )
    return found.record.fits[TENSORRT.name], [m for m in METHODS if any(m in t for t in titles)]


@pytest.mark.slow
def test_auto_tries_every_method_for_a_strict_gate_and_stops_early_for_a_loose_one():
    (strict, tried), (loose, first) = search(max_drift=1e-5), search(max_drift=0.05)
    assert tried == list(METHODS) and len(strict.options) > 1
    assert first == [loose.method] and len(loose.options) == 1
    worst = search(method="entropy", max_drift=0.05)[0].options[0].drift
    assert strict.options[0].drift <= loose.options[0].drift < worst


@pytest.mark.parametrize(
    ("drifts", "limit", "chosen"),
    [
        ((0.0052, 0.0066, 0.0046), 0.01, 0),
        ((0.0052, 0.0066, 0.0030), 0.01, 2),
        ((0.0085, 0.0075, 0.0090), 0.01, 1),
        ((0.0052, 0.0066, 0.0046), None, 2),
    ],
)
def test_the_usual_method_stays_unless_it_may_fail_or_is_clearly_beaten(drifts, limit, chosen):
    assert best_method([Option([], 1, drift) for drift in drifts], limit) == chosen


@pytest.mark.slow
def test_a_layers_own_drift_shows_on_a_single_tile():
    graph = load_calibration(FIXTURES / "model.calibration").graph
    found = calibrate_graph(graph, SUM, [car_park(160, 128).image], schemes=[CPU], max_drift=0.05)
    fit = found.record.fits[CPU.name]
    assert fit.sensitivity_tiles == 1 and np.median(list(fit.sensitivity.values())) > 1e-5


@pytest.mark.parametrize("flips", [0.1, 0.6, 3, 200])
def test_peaks_that_come_and_go_cancel_as_they_do_by_chance(flips):
    gained, lost = np.random.default_rng(0).poisson(flips / 2, (2, 200_000))
    assert net_flips(flips) == pytest.approx(np.abs(gained - lost).mean(), rel=0.02)


def test_weights_that_were_rounded_beforehand_stay_as_they_are():
    graph = Graph(onnx.load(shipped_folder("vehicles-nano") / "model.fp32.onnx"))
    calibration = calibrate_graph(
        graph, SUM, [car_park().image], None, "minmax", [CPU], max_drift=1
    )
    assert not calibration.record.channel_factors
    plain = rounded_layers(graph, CPU)
    for name, layer in calibration.layers[CPU.name].items():
        assert np.mean(layer.weight == plain[name].weight) > 0.9
    assert not is_rounded(load_calibration(FIXTURES / "model.calibration").graph)
