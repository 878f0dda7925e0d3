"""What the dashboard shows as a replay goes, for a script that answers for the table."""

import math
from collections.abc import Callable
from typing import Any

from companion.rules.report import report
from companion.session.session import Session

ASK_EVERY_S = 1.0

Line = dict[str, Any]


class LiveScreen:
    """`show` gets each new report. `ask` gets each open question, and gives its answer or None."""

    def __init__(self, show: Callable[[Line], None], ask: Callable[[Line], Any]) -> None:
        self._show, self._ask = show, ask
        self._revision, self._report = -1, Line()
        self._asked = "", -math.inf  # which question, and when

    def __call__(self, session: Session, time: float) -> None:
        self._update(session, time)
        while (question := session.question) and (
            question.id != self._asked[0] or time >= self._asked[1] + ASK_EVERY_S
        ):
            self._asked = question.id, time
            answer = self._ask({"at": round(time, 2), "ask": question.ask.value, "shown": question.shown})
            if answer is not None:
                session.answer(question.id, answer)
                self._update(session, time)

    def _update(self, session: Session, time: float) -> None:
        if session.game.revision != self._revision:
            self._revision = session.game.revision
            if (now := report(session.game)) != self._report:
                self._report = now
                self._show({"at": round(time, 2), "report": now})
