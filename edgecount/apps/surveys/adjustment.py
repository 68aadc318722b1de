"""The poses that best agree with both the ties between photos and the photos' own tags.

Ties fix the photos to one another within a few pixels. The tags, averaged over the whole flight,
fix where that block lies, which way it faces and how large it is.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu, spsolve

from edgecount.apps.surveys.cameras import Cameras
from edgecount.apps.surveys.matching import Tie

# Standard deviations. That of a tie is in focal lengths, and is mostly the relief of the ground.
_TIE, _SLOPE, _DISTORTION = 0.005, 0.05, 0.1
GPS_ERROR = 2.0
_OUTLIER = 2.5  # standard deviations, beyond which a residual loses its pull
_WRONG_TIE = 3 * _TIE
_STEP, _MOST_STEPS, _SETTLED = 1e-5, 30, 2e-3
_MEDIAN_DEVIATION = 0.6745  # of a normal distribution, in standard deviations
_LEVEL, _LEVEL_ERROR = 0.6, 0.3  # as shares of a level's standard deviation
_USUAL_HEIGHT, _NO_FIX = 60.0, 1000.0  # metres


class Tags(NamedTuple):
    """What the photos say of themselves, and how far to believe it."""

    values: np.ndarray  # N×6, as `Cameras.poses`, but with heights above some level
    errors: np.ndarray  # N×6 standard deviations; infinite where a tag is missing
    levels: np.ndarray  # N: which level that is. Each flight has its own take-off point
    level_errors: np.ndarray  # how far the ground may be from each; infinite for the sea
    lenses: np.ndarray  # N: photos with the same number share their distortion


class Solution(NamedTuple):
    cameras: Cameras
    grounds: np.ndarray  # how far the ground at the origin lies above each level
    ties: list[Tie]  # without those that contradict the rest


def adjust(cameras: Cameras, tags: Tags, ties: list[Tie]) -> Solution:
    """Of `cameras`, only the lenses are used."""
    problem = _Problem(cameras, tags, ties)
    unknowns = problem.first_guess()
    # The ground of most sites is at the take-off point's level. Unless GPS says otherwise, the
    # barometer then gives a better scale than the few fixes of a small flight do.
    level = np.abs(unknowns[problem.grounds]) < _LEVEL * tags.level_errors
    tags = tags._replace(level_errors=tags.level_errors * np.where(level, _LEVEL_ERROR, 1))
    problem = _Problem(cameras, tags, ties)
    unknowns = problem.solve(unknowns)
    for _ in range(2):
        found = problem.cameras(unknowns)
        misses = np.median(np.hypot(*problem.transfer_errors(found).T), axis=0)
        sound = [tie for tie, miss in zip(ties, misses, strict=True) if miss <= _WRONG_TIE]
        worse = problem.excess_errors(unknowns)
        if len(sound) == len(ties) and worse.max() < 1.5:
            break
        tags, ties = tags._replace(errors=tags.errors * worse), sound
        problem = _Problem(cameras, tags, ties)
        unknowns = problem.solve(unknowns)
    return Solution(problem.cameras(unknowns), unknowns[problem.grounds], ties)


@dataclass
class _Problem:
    """The unknowns are six for each photo, each level's ground, each lens's k, and the slope."""

    start: Cameras
    tags: Tags
    ties: list[Tie]

    def __post_init__(self) -> None:
        self.first, self.second = np.array([tie[:2] for tie in self.ties], int).reshape(-1, 2).T
        points = np.array([tie.points for tie in self.ties] or np.zeros((0, 1, 2, 2)), float)
        self.here, self.there = points[:, :, 0], points[:, :, 1]
        self.poses = np.arange(self.start.poses.size).reshape(-1, 6)
        self.grounds = self.poses.size + np.arange(len(self.tags.level_errors))
        self.lenses = self.grounds[-1] + 1 + np.arange(self.tags.lenses.max() + 1)
        self.slope = self.lenses[-1] + 1 + np.arange(2)
        self.size = self.slope[-1] + 1
        # Only a barometer's heights show a slope. Altitudes by GPS may drift by tens of metres.
        barometric = np.isfinite(self.tags.level_errors[self.tags.levels, None])
        self.levers = self.tags.values[:, :2] * barometric
        self.tied = np.isin(np.arange(len(self.poses)), [self.first, self.second])

    def cameras(self, unknowns: np.ndarray) -> Cameras:
        distortions = unknowns[self.lenses][self.tags.lenses]
        poses, slope = unknowns[self.poses], unknowns[self.slope]
        return replace(self.start, poses=poses, distortions=distortions, slope=slope)

    def first_guess(self) -> np.ndarray:
        poses = _as_similarities(self)
        unknowns = np.zeros(self.size)
        unknowns[self.poses] = poses
        for level, column in enumerate(self.grounds):
            drops = (self.tags.values - poses)[self.tied & (self.tags.levels == level), 2]
            unknowns[column] = np.median(drops) if len(drops) else 0
        return unknowns

    def solve(self, unknowns: np.ndarray) -> np.ndarray:
        """Levenberg-Marquardt with a Cauchy loss, on SciPy's sparse factorisation.

        `least_squares` has only an iterative solver for sparse problems, and that needs ever
        more steps as the block of photos grows.
        """
        damping = 1e-7
        cost = self._cost(unknowns)
        for _ in range(_MOST_STEPS):
            normal, gradient = self._normal_equations(unknowns)
            while damping < 1e4:
                damped = normal + sparse.diags(damping * normal.diagonal() + 1e-9)
                factors = splu(damped.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0)
                trial = unknowns - factors.solve(gradient)
                trial[self.poses[:, 2]] = trial[self.poses[:, 2]].clip(0.5)
                if (trial_cost := self._cost(trial)) <= cost:
                    break
                damping *= 30
            else:
                break
            gain, unknowns, cost, damping = cost - trial_cost, trial, trial_cost, damping / 10
            if gain <= _SETTLED * cost:
                break
        return unknowns

    def transfer_errors(self, cameras: Cameras, seconds: Cameras | None = None) -> np.ndarray:
        """How far each spot lands from itself, on its way over the ground to the second photo."""
        ground = cameras.plane(self.first[:, None]).to_ground(self.here)
        pixels = (seconds or cameras).plane(self.second[:, None]).to_pixels(ground)
        return (pixels - self.there) / cameras.focal_lengths[self.second, None, None]

    def excess_errors(self, unknowns: np.ndarray) -> np.ndarray:
        """How many times worse than expected each kind of tag is. Some GPS lags by 10 m."""
        misses = np.abs(self._tag_residuals(unknowns)[self.poses])
        stated = np.isfinite(self.tags.errors) & self.tied[:, None]
        medians = [
            np.median(m[s]) if s.any() else 0 for m, s in zip(misses.T, stated.T, strict=True)
        ]
        return np.maximum(np.divide(medians, _MEDIAN_DEVIATION), 1)

    def _cost(self, unknowns: np.ndarray) -> float:
        ties = np.linalg.norm(self.transfer_errors(self.cameras(unknowns)), axis=-1) / _TIE
        tags, shared = np.split(self._tag_residuals(unknowns), self.lenses[:1])
        squares = (np.concatenate([ties.ravel(), tags]) / _OUTLIER) ** 2
        return float(np.log1p(squares).sum() + ((shared / _OUTLIER) ** 2).sum())

    def _normal_equations(self, unknowns: np.ndarray) -> tuple[sparse.csr_matrix, np.ndarray]:
        residuals = self._tag_residuals(unknowns)
        jacobian = self._tag_jacobian(unknowns)
        weights = _weights(residuals)
        weights[self.lenses[0] :] = 1  # a tag may be wrong, but no car park is a cliff
        weighted = jacobian.T @ sparse.diags(weights)
        blocks, pulls, columns = self._tie_blocks(unknowns)
        rows = np.broadcast_to(columns[:, :, None], blocks.shape)
        places = rows.ravel(), rows.swapaxes(1, 2).ravel()
        ties = sparse.csr_matrix((blocks.ravel(), places), (self.size, self.size))
        gradient = weighted @ residuals + np.bincount(columns.ravel(), pulls.ravel(), self.size)
        return weighted @ jacobian + ties, gradient

    def _tie_blocks(self, unknowns: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each tie's part of the normal equations, in the 16 unknowns that it depends on."""
        cameras = self.cameras(unknowns)
        errors = self.transfer_errors(cameras)
        changes, columns = [], []
        for own in (*self.poses.T, self.lenses[self.tags.lenses]):
            moved = self._nudged(unknowns, own)
            changes += [self.transfer_errors(moved, cameras), self.transfer_errors(cameras, moved)]
            columns += [own[self.first], own[self.second]]
        for column in self.slope:
            changes.append(self.transfer_errors(self._nudged(unknowns, column)))
            columns.append(np.full(len(errors), column))
        roots = np.sqrt(_weights(np.linalg.norm(errors, axis=-1, keepdims=True) / _TIE)) / _TIE
        shape = (len(errors), errors.shape[1] * 2)
        slopes = [((change - errors) * roots / _STEP).reshape(shape) for change in changes]
        jacobian = np.stack(slopes, axis=1)
        pulls = jacobian @ (errors * roots).reshape(*shape, 1)
        return jacobian @ jacobian.swapaxes(1, 2), pulls, np.column_stack(columns)

    def _nudged(self, unknowns: np.ndarray, columns: np.ndarray) -> Cameras:
        moved = unknowns.copy()
        moved[columns] += _STEP
        return self.cameras(moved)

    def _tag_residuals(self, unknowns: np.ndarray) -> np.ndarray:
        """One for each unknown, in standard deviations."""
        misses = unknowns.copy()
        poses = unknowns[self.poses] - self.tags.values
        poses[:, 2] += unknowns[self.grounds][self.tags.levels]
        poses[:, 2] += self.levers @ unknowns[self.slope]
        poses[:, 3] = (poses[:, 3] + np.pi) % (2 * np.pi) - np.pi
        misses[self.poses] = poses
        return misses / self._errors()

    def _tag_jacobian(self, unknowns: np.ndarray) -> sparse.csr_matrix:
        count = len(self.poses)
        columns = np.column_stack([self.grounds[self.tags.levels], np.tile(self.slope, (count, 1))])
        values = np.column_stack([np.ones(count), self.levers])
        places = np.repeat(self.poses[:, 2], 3), columns.ravel()
        heights = sparse.csr_matrix((values.ravel(), places), (self.size, self.size))
        return sparse.diags(1 / self._errors()) @ (sparse.identity(self.size) + heights)

    def _errors(self) -> np.ndarray:
        shared = [_DISTORTION] * len(self.lenses) + [_SLOPE] * 2
        return np.concatenate([self.tags.errors.ravel(), self.tags.level_errors, shared])


def _weights(residuals: np.ndarray) -> np.ndarray:
    return 1 / (1 + (residuals / _OUTLIER) ** 2)


def _as_similarities(problem: _Problem) -> np.ndarray:
    """Poses to start from, which need no heading or height among the tags.

    In complex numbers, a photo puts the point z at a z + b on the ground, where a holds its
    height and heading and b its position. That is linear, so there is no wrong minimum.
    """
    tags, count = problem.tags, len(problem.start)
    level = replace(problem.start, poses=tags.values * (0, 0, 0, 0, 1, 1) + (0, 0, 1, 0, 0, 0))
    first, second = (
        np.broadcast_to(side[:, None], problem.here.shape[:2]).ravel()
        for side in (problem.first, problem.second)
    )
    here = level.plane(first).to_ground(problem.here.reshape(-1, 2)) @ (1, 1j)
    there = level.plane(second).to_ground(problem.there.reshape(-1, 2)) @ (1, 1j)
    values = np.column_stack([here, -there, np.ones(len(here)), -np.ones(len(here))])
    columns = np.column_stack([first, second, count + first, count + second])
    places = np.repeat(np.arange(len(here)), 4), columns.ravel()
    ties = sparse.csr_matrix((values.ravel(), places), (len(here), 2 * count))

    known = np.isfinite(tags.level_errors[tags.levels] + tags.errors[:, 2])
    heights = np.where(known, tags.values[:, 2].clip(1), _USUAL_HEIGHT)
    wanted = np.concatenate(
        [heights * np.exp(-1j * tags.values[:, 3]), tags.values[:, :2] @ (1, 1j)]
    )
    trusted = known & np.isfinite(tags.errors[:, 3])
    errors = np.concatenate(
        [heights * np.where(trusted, 0.3, 30), tags.errors[:, 0].clip(max=_NO_FIX)]
    )
    # Stiffer ties would shrink a block in which some are wrong, since that shrinks their errors.
    tie_error = 1.5
    tie_weights, tag_weights = np.ones(len(here)), np.ones(2 * count)
    for _ in range(3):
        prior = tag_weights / errors**2
        normal = ties.conj().T @ sparse.diags(tie_weights / tie_error**2) @ ties
        found = spsolve((normal + sparse.diags(prior)).tocsc(), prior * wanted)
        tie_weights = _weights(np.abs(ties @ found) / tie_error * 3)
        tag_weights = _weights(np.abs(found - wanted) / errors)
    turn, place = found[:count], found[count:]
    return np.column_stack(
        [place.real, place.imag, np.abs(turn).clip(0.5), -np.angle(turn), tags.values[:, 4:]]
    )
