"""Fitting a network, by Adam on batches of genes and of background hairpins."""

from itertools import accumulate, pairwise

import numpy as np
from scipy.special import expit

from mirscout.common.bases import N
from mirscout.common.fold.lanes import aligned
from mirscout.hairpin_rank.basis import basis_of
from mirscout.hairpin_rank.contexts import TO_LOOP, TOKENS, Contexts, joined, new_reading
from mirscout.hairpin_rank.frames import CHOICES, new_frames
from mirscout.hairpin_rank.gradients import Labels, add_gradients
from mirscout.hairpin_rank.network import BLOCK, SLOT_ROWS, VIEWS, Network, new_hidden
from mirscout.hairpin_rank.processing import WORST_FIT, fits

_GENES, _HARD, _EASY = 64, 96, 32  # in a batch
_HARD_SHARE = 0.1  # of the background: the part that the network so far likes best
_HIDDEN_BASES = 0.1  # keeps the network from learning families by heart
_RATE, _DECAY, _WARM_UP = 0.01, 1.5, 30


class _Parameters:
    """The parts from which a network's table is made, with its heads, shapes and biases."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._bases = [basis_of(view) for view in VIEWS]
        sizes = [(b.offsets.shape[1], b.tokens.shape[1], BLOCK) for b in self._bases]
        self.parts = [0.05 * rng.standard_normal(size, np.float32) for size in sizes]
        heads = np.resize(np.array([-0.1, 0.1], np.float32), (8, BLOCK))
        bell = -0.5 - (np.arange(CHOICES, dtype=np.float32) - 3.5) ** 2 / 8
        self.others: list[np.ndarray] = [
            heads,
            np.tile(bell, (2, 4, 1)),
            np.full((4, BLOCK), 0.3, np.float32),
        ]
        self._network = Network(aligned((SLOT_ROWS[-1], BLOCK), 0, np.float32), *self.others[:2])

    def network(self) -> Network:
        views = zip(VIEWS, self._bases, self.parts, _by_view(self._network.table), strict=True)
        for view, basis, parts, rows in views:
            rows[:] = basis.expand(parts)
            if view.track == TO_LOOP:  # each cut has one such slot, which carries its bias
                rows += self.others[2][view.cut]
        return self._network

    def slopes(self, gradient: Network) -> list[np.ndarray]:
        """For `parts`, and then for `others`."""
        views = list(zip(VIEWS, self._bases, _by_view(gradient.table), strict=True))
        biases = np.array([rows.sum(axis=(0, 1)) for v, _, rows in views if v.track == TO_LOOP])
        return [*(basis.collect(rows) for _, basis, rows in views), *gradient[1:], biases]


def _by_view(table: np.ndarray) -> list[np.ndarray]:
    edges = accumulate((len(view.offsets) * TOKENS[view.track] for view in VIEWS), initial=0)
    pieces = zip(VIEWS, pairwise(edges), strict=True)
    return [table[a:b].reshape(len(view.offsets), -1, BLOCK) for view, (a, b) in pieces]


def train_network(
    genes: Contexts,
    antisense: Contexts,
    labels: Labels,
    weights: np.ndarray,
    background: Contexts,
    steps: int,
    seed: int,
) -> Network:
    rng = np.random.default_rng(seed)
    parameters = _Parameters(rng)
    values, network = [*parameters.parts, *parameters.others], parameters.network()
    means, squares = ([np.zeros_like(value) for value in values] for _ in range(2))
    gradient = Network(*(aligned(array.shape, 0, np.float32) for array in network))
    work = new_reading(), new_hidden(network), new_frames(), new_frames().sums
    everything = ranked = hard = np.arange(len(background.lengths))
    for done, chosen in enumerate(
        rng.choice(len(weights), (steps, _GENES), p=weights / weights.sum())
    ):
        if done in (steps // 5, steps // 2):
            ranked = ranked[np.argsort(-fits(network, background.take(ranked)), kind="stable")]
            hard = ranked[: int(_HARD_SHARE * len(everything)) + 1]
            ranked = ranked[: 3 * len(hard)]
        others = np.concatenate([rng.choice(hard, _HARD), rng.choice(everything, _EASY)])
        for array in gradient:
            array[:] = 0
        own, mates = genes.take(chosen), antisense.take(chosen)
        own_fit, other_fit = (np.maximum(fits(network, c), WORST_FIT) for c in (own, mates))
        errors = 2 * expit((other_fit - own_fit) / 2)
        batch = joined([own, mates, background.take(others)])
        batch.bases[rng.random(batch.bases.shape, np.float32) < _HIDDEN_BASES] = N
        add_gradients(network, gradient, batch, labels.take(chosen), errors, *work)

        rate = _RATE * min(1, (done + 1) / _WARM_UP) * (1 - done / steps)
        for k, (value, slope) in enumerate(zip(values, parameters.slopes(gradient), strict=True)):
            is_part = k < len(parameters.parts)
            means[k] += 0.1 * (slope - means[k])
            # One scale for all parts of a view, so that a rare token moves only a little.
            squares[k] += 0.01 * ((np.mean(slope**2) if is_part else slope**2) - squares[k])
            value *= 1 - rate * _DECAY * is_part
            value -= (
                rate * (1 - 0.99 ** (done + 1)) ** 0.5 * means[k] / (np.sqrt(squares[k]) + 1e-3)
            )
        network = parameters.network()
    return network
