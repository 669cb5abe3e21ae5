"""The study day: it starts at an hour of the learner's own clock."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo


def study_day(moment: datetime, zone: ZoneInfo, rollover_hour: int) -> date:
    # By the wall clock: a day with a clock change still counts as one day.
    wall_clock = moment.astimezone(zone)
    return wall_clock.date() if wall_clock.hour >= rollover_hour else wall_clock.date() - timedelta(1)
