"""Reporting a job's progress in the reply to its own request, as lines of JSON that `progress_bar.js` reads.

Nothing is stored, so this works with several workers, and the steady lines keep a proxy from timing out.
"""

import json
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

from flask import Response, current_app, redirect, request, stream_with_context
from flask.typing import ResponseReturnValue

from ardoise.errors import RefusalError
from ardoise.web.error_pages import fault_text, refusal_text
from ardoise.web.long_work import Job, Result

_JSON_LINES = "application/x-ndjson"
_SECONDS_BETWEEN_LINES = 0.25


class _UnwantedError(Exception):
    pass


@dataclass
class _Progress:
    share: float | None
    """None while the job waits for its turn."""
    is_wanted: bool = True

    def advance(self, done: int, total: int) -> None:
        if not self.is_wanted:
            raise _UnwantedError
        self.share = round(done / total, 3) if total else 0


def reply(lines: Iterable[object]) -> Response:
    text = stream_with_context(json.dumps(line) + "\n" for line in _owning_faults(lines))
    return Response(text, mimetype=_JSON_LINES, headers={"X-Accel-Buffering": "no"})


def _owning_faults(lines: Iterable[object]) -> Iterator[object]:
    """The status is already sent, and a reply that just stopped would look like a lost connection."""
    try:
        yield from lines
    except Exception as error:
        current_app.handle_exception(error)  # It is logged like the fault of any other request.
        yield {"refusal": fault_text()}


def following(job: Job[Result], is_preview: bool = False) -> Generator[object, None, Result]:
    """Yields the progress, then returns the result. If the reader leaves, only a preview is stopped."""
    progress = _Progress(None if job.is_long else 0)
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(job.run, progress.advance)
        try:
            while not wait([running], _SECONDS_BETWEEN_LINES).done:
                yield {"share": progress.share}
        finally:
            progress.is_wanted = not is_preview
    return running.result()


def then_see(job: Job[Any], address: str) -> ResponseReturnValue:
    """Runs a form's job and redirects. If a script sent the form, it gets the progress, then the address."""
    if request.accept_mimetypes.best != _JSON_LINES:
        job.run()
        return redirect(address, 303)

    def lines() -> Iterator[object]:
        try:
            yield from following(job)
            yield {"address": address}
        except RefusalError as refusal:
            yield {"refusal": refusal_text(refusal)}

    return reply(lines())


def then_show(
    job: Job[Result],
    page: Callable[[Result], tuple[str, int]],
    refused: Callable[[RefusalError], tuple[str, int]],
    is_preview: bool,
) -> ResponseReturnValue:
    """Like `then_see`, for a form whose reply is a page. Both functions give its HTML and its status."""
    if request.accept_mimetypes.best != _JSON_LINES:
        try:
            return page(job.run())
        except RefusalError as refusal:
            return refused(refusal)

    def lines() -> Iterator[object]:
        try:
            html, status = page((yield from following(job, is_preview)))
        except RefusalError as refusal:
            html, status = refused(refusal)
        yield {"page": html, "status": status}

    return reply(lines())
