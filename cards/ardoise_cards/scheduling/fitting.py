"""Fitting FSRS to one learner's earlier reviews, and judging the result on the later ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from importlib.util import find_spec
from itertools import takewhile

from fsrs.scheduler import LOWER_BOUNDS_PARAMETERS, UPPER_BOUNDS_PARAMETERS

from ardoise_cards.scheduling.accuracy import log_loss
from ardoise_cards.scheduling.history import History, held_out_from, predictions, scored_moments
from ardoise_cards.scheduling.policy import Policy

LEAST_SCORED_REVIEWS = 400
_DECIMALS = 4


@dataclass(frozen=True)
class FitResult:
    parameters: tuple[float, ...]
    trained_on: int
    held_out: int
    loss_in_force: float
    loss_fitted: float

    @property
    def wins(self) -> bool:
        return self.loss_fitted < self.loss_in_force


def is_available() -> bool:
    return find_spec("fsrs_rs_python") is not None


def fit_and_evaluate(
    histories: Sequence[History],
    policy: Policy,
    advance: Callable[[int, int], None] = lambda _done, _total: None,
) -> FitResult:
    """Fit parameters on the earlier reviews, and compare them with the current ones on the held-out reviews.

    The parameters are not fitted again on the whole log. So the adopted parameters are the tested ones, and
    they have not seen the reviews that the next fit holds out. `advance` is given the steps done and
    their total. The optimiser is a single step, since it reports no progress.
    """
    moments = scored_moments(histories)
    cut = held_out_from(moments)
    advance(0, 3)
    parameters = _fit(histories, cut)
    # Adopting parameters leaves memory states as they are, so both predictions start from the same states.
    losses = []
    for step, later in enumerate((policy, replace(policy, fsrs_parameters=parameters)), 1):
        advance(step, 3)
        losses.append(round(log_loss(predictions(histories, cut, policy, later)), _DECIMALS))
    advance(3, 3)
    in_force, fitted = losses
    trained_on = moments.index(cut)
    return FitResult(parameters, trained_on, len(moments) - trained_on, in_force, fitted)


def _clamped(parameters: Sequence[float]) -> tuple[float, ...]:
    """Clamp to the bounds that `fsrs` enforces. The optimiser has its own, and works in single precision."""
    bounded = zip(parameters, LOWER_BOUNDS_PARAMETERS, UPPER_BOUNDS_PARAMETERS, strict=True)
    return tuple(min(high, max(low, round(value, _DECIMALS))) for value, low, high in bounded)


def _fit(histories: Sequence[History], before: datetime) -> tuple[float, ...]:
    import fsrs_rs_python as optimiser  # This dependency is optional.

    items = []
    for history in histories:
        so_far = []
        for review in takewhile(lambda review: review.at < before, history):
            so_far.append(optimiser.FSRSReview(review.rating, review.elapsed_days))
            if review.is_scored:
                items.append((review.at, optimiser.FSRSItem(so_far)))
    # The optimiser gives more weight to the items that come last.
    items.sort(key=lambda dated: dated[0])
    model = optimiser.FSRS(optimiser.DEFAULT_PARAMETERS)
    return _clamped(model.compute_parameters([item for _, item in items]))
