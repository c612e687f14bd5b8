"""A series is one site at several times. Its members' names say so: `example.org@2019-05`."""

import re

_MEMBER = re.compile(r"(.+)@(\d{4}(?:-[\d:TZ-]+)?)", re.DOTALL)


def member_name(series: str, time: str) -> str:
    return f"{series}@{time}"


def series_and_time(site: str) -> tuple[str | None, str | None]:
    """Both are None for a site that belongs to no series."""
    found = _MEMBER.fullmatch(site)
    return (found[1], found[2]) if found else (None, None)
