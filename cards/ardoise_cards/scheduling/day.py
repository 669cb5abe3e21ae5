"""The study day: it starts at an hour of the learner's own clock."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo


def study_day(moment: datetime, zone: ZoneInfo, rollover_hour: int) -> date:
    # Wall-clock arithmetic: a day with a clock change still counts as one day.
    wall_clock = moment.astimezone(zone).replace(tzinfo=None)
    return (wall_clock - timedelta(hours=rollover_hour)).date()
