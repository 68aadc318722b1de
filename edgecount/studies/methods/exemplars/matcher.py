"""What FamNet and GMN share: training on episodes, and counting what exemplars show."""

import copy
from collections.abc import Sequence

import torch
from torch import nn

from edgecount.data import Sample
from edgecount.networks import ResNet18
from edgecount.studies.methods import Estimate, Estimator, Task
from edgecount.studies.methods.descent import descend, schedule_of
from edgecount.studies.methods.exemplars.episodes import draw_episodes
from edgecount.studies.methods.exemplars.views import (
    Levels,
    View,
    load_trunk,
    scale_of,
    templates_of,
    whole_view,
)
from edgecount.training import density_loss
from edgecount_runtime import EdgecountError

_STEPS, _RATE, _BATCH = 800, 0.003, 8
_MOST_EPISODES = 800  # their features take 0.4 MB each


class Matcher(nn.Module):
    """From an image's features and a template's, to objects per cell."""

    def adapt(self, views: Sequence[View], templates: Levels) -> None:
        """Tune it to the images that the exemplars are in."""
        raise NotImplementedError


def density_layer(inputs: int) -> nn.Sequential:
    conv = nn.Conv2d(inputs, 1, 1)
    conv.bias = nn.Parameter(torch.full((1,), -4.0))  # most cells are empty
    return nn.Sequential(conv, nn.Softplus())


def fit(kind: type[Matcher], task: Task, adapts: bool) -> Estimator:
    if task.examples and not any(len(sample.points) for sample in task.examples):
        raise EdgecountError("`examples` holds no marked object; dot every object in its images")
    if not task.examples and not all(len(sample.exemplars) for sample in task.unlabelled):
        raise EdgecountError(
            "the images to score have no exemplar boxes; give `examples`, a folder of one to "
            "three images in which every object is marked"
        )
    trunk = load_trunk()
    matcher = trained(kind, trunk, task)
    if task.examples:
        return counter(matcher, trunk, task.examples, adapts)
    return lambda sample: counter(matcher, trunk, [sample], adapts)(sample)


def trained(kind: type[Matcher], trunk: ResNet18, task: Task) -> Matcher:
    torch.manual_seed(task.seed)
    matcher, schedule = kind(), schedule_of(task, _STEPS, _RATE)
    count = _MOST_EPISODES if schedule.steps is None else min(schedule.steps + 1, _MOST_EPISODES)
    episodes = draw_episodes(trunk, [*task.train, *task.val], count, task.seed)

    def loss_at(step: int) -> torch.Tensor:
        chosen = torch.randint(count, (_BATCH,))
        levels, templates = ([x[chosen] for x in part] for part in episodes[:2])
        density = matcher(levels, templates)
        return density_loss(density, episodes.density[chosen], episodes.labelled[chosen])

    descend(matcher.parameters(), loss_at, schedule)
    return matcher.eval()


def counter(
    matcher: Matcher, trunk: ResNet18, examples: Sequence[Sample], adapts: bool
) -> Estimator:
    """For the objects that `examples` show. The matcher is left as it was."""
    factor = scale_of(examples)
    views = [whole_view(trunk, sample, factor) for sample in examples]
    templates, gain = templates_of(views), 1.0
    if adapts:
        matcher = copy.deepcopy(matcher)
        matcher.adapt(views, templates)
        gain = _gain(matcher, views, templates)

    @torch.no_grad()
    def estimate(sample: Sample) -> Estimate:
        density = matcher(whole_view(trunk, sample, factor).levels, templates)
        return Estimate(gain * density[0, 0].numpy())

    return estimate


@torch.no_grad()
def _gain(matcher: Matcher, views: Sequence[View], templates: Levels) -> float:
    """What makes the count right in the examples, if every object in them is marked."""
    marked = sum(float(view.density.sum()) for view in views)
    counted = sum(float((matcher(v.levels, templates) * v.labelled).sum()) for v in views)
    return marked / counted if marked and counted else 1.0
