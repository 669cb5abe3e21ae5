"""Giving a student the marks and the right answers of their attempts, as soon as they may see them."""

from datetime import datetime

from sqlalchemy import bindparam, exists, select

from ardoise.services.core.learners import Learner
from ardoise.services.questions import hand_in
from ardoise.services.teaching import missed
from ardoise.store.database import Database
from ardoise.store.tables import AssignmentRow, ExtraTimeRow, QuizRow, SubmissionRow

_HAS_CLOSED = (AssignmentRow.closes_at <= bindparam("latest")) & ~exists().where(
    ExtraTimeRow.assignment_id == AssignmentRow.id, ExtraTimeRow.closes_at > bindparam("latest")
)
# Every request of a student who awaits a mark runs this statement, so it is built once.
_DUE = (
    select(SubmissionRow.quiz_id)
    .filter_by(user_id=bindparam("user"), released_at=None)
    .join(QuizRow, QuizRow.id == SubmissionRow.quiz_id)
    .join(AssignmentRow, AssignmentRow.id == SubmissionRow.assignment_id)
    .where(QuizRow.finished_at.is_not(None))
    .where(~QuizRow.feedback_at_end | SubmissionRow.is_trial | AssignmentRow.feedback_at_once | _HAS_CLOSED)
    .order_by(SubmissionRow.quiz_id)
)


def release_due(database: Database, learner: Learner, now: datetime) -> None:
    """No timer runs, so this is called on the learner's next request. It waits out the last grace period."""
    if not learner.may_await_release:
        return
    whose = {"user": learner.id, "latest": now - hand_in.GRACE}
    with database.reading() as session:
        due = session.connection().scalars(_DUE, whose).all()
    for quiz_id in due:
        with database.writing(learner.id) as session:
            # Another request may have released it meanwhile, or a teacher may have given more time.
            if quiz_id not in session.connection().scalars(_DUE, whose).all():
                continue
            hand_in.close_locked(session, learner, quiz_id)
            submission = session.get_one(SubmissionRow, quiz_id)
            submission.released_at = now
            if not submission.is_trial:
                missed.add_to_review(session, learner, submission, now)
