"""A learner's own FSRS parameters. A change applies to each card from its next review."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import func, select

from ardoise.errors import ConflictError, RefusalError
from ardoise.services.core.learners import Learner
from ardoise.store import reviews
from ardoise.store.database import Database
from ardoise.store.tables import EventRow, FitRow, UserRow
from ardoise_cards.scheduling import fitting, memory
from ardoise_cards.scheduling.fitting import LEAST_SCORED_REVIEWS, FitResult
from ardoise_cards.scheduling.history import scored_moments

_SECONDS_PER_REVIEW = 5e-5
_MOST_COUNTED = 20_000
_HISTORIES_PER_STEP = 500
# The percentage of a fit's time that goes on reading the reviews.
_READING_PERCENT = 40


@dataclass(frozen=True)
class Fit:
    at: datetime
    trial: FitResult


@dataclass(frozen=True)
class FitStatus:
    in_force: tuple[float, ...]
    is_personal: bool
    reviews_needed: int
    reviews_missing: int
    has_optimiser: bool
    last_fit: Fit | None


def fit_status(database: Database, learner: Learner) -> FitStatus:
    with database.reading() as session:
        scored = reviews.count_scored(session, learner.id, most=LEAST_SCORED_REVIEWS)
        last = session.scalar(
            select(FitRow).filter_by(user_id=learner.id).order_by(FitRow.id.desc()).limit(1)
        )
    last_fit = None
    if last:
        figures = last.trained_on, last.held_out, last.loss_in_force, last.loss_fitted
        last_fit = Fit(last.at, FitResult(tuple(last.parameters), *figures))
    return FitStatus(
        in_force=memory.parameters(learner.policy),
        is_personal=learner.policy.fsrs_parameters is not None,
        reviews_needed=LEAST_SCORED_REVIEWS,
        reviews_missing=LEAST_SCORED_REVIEWS - scored,
        has_optimiser=fitting.is_available(),
        last_fit=last_fit,
    )


def seconds_to_fit(database: Database, learner: Learner) -> float:
    """A rough estimate of the processor time. It stops growing once the fit is surely long."""
    with database.reading() as session:
        return reviews.count_scored(session, learner.id, most=_MOST_COUNTED) * _SECONDS_PER_REVIEW


def fit(
    database: Database,
    learner: Learner,
    now: datetime,
    advance: Callable[[int, int], None] = lambda _done, _total: None,
) -> FitResult:
    """Adopts the fitted parameters if they predict the latest reviews better than the current ones."""
    if not fitting.is_available():
        raise RefusalError("Fitting needs the package fsrs-rs-python. Install it, then restart Ardoise.")
    with database.reading() as session:
        histories, read = [], 0
        total = session.execute(select(func.count()).where(EventRow.user_id == learner.id)).scalar_one()
        for history in reviews.histories(session, learner.id):
            histories.append(history)
            read += len(history)
            if len(histories) % _HISTORIES_PER_STEP == 0:
                advance(_READING_PERCENT * read // total, 100)
    if (scored := len(scored_moments(histories))) < LEAST_SCORED_REVIEWS:
        raise RefusalError(
            "Fitting needs %(least)s reviews that count, on cards whose whole history is known. "
            "You have %(scored)s: keep studying, and come back.",
            least=LEAST_SCORED_REVIEWS,
            scored=scored,
        )
    trial = fitting.fit_and_evaluate(
        histories,
        learner.policy,
        lambda done, steps: advance(_READING_PERCENT + (100 - _READING_PERCENT) * done // steps, 100),
    )
    with database.writing(learner.id) as session:
        user = session.get_one(UserRow, learner.id)
        if tuple(user.fsrs_parameters or ()) != (learner.policy.fsrs_parameters or ()):
            raise ConflictError("Your parameters changed while this fit was running. Start it again.")
        session.add(FitRow(user_id=learner.id, at=now, **asdict(trial)))
        if trial.wins:
            user.fsrs_parameters = list(trial.parameters)
    return trial


def restore_defaults(database: Database, learner: Learner) -> None:
    with database.writing(learner.id) as session:
        session.get_one(UserRow, learner.id).fsrs_parameters = None
