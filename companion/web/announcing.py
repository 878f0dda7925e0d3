"""What the table view says aloud. Players watch their cards, so whatever needs them makes a sound too."""

from collections.abc import Mapping
from dataclasses import dataclass

from companion.camera.state import Status
from companion.referee.contract import Ask, Message, Question
from companion.rules.errors import Fault
from companion.session.snapshot import Snapshot
from companion.web.language import listed, t
from companion.web.public_game import PublicGame


@dataclass(frozen=True)
class Announcement:
    serial: int
    chime: str
    sentence: str


@dataclass(frozen=True)
class Alarm:
    key: str  # it sounds when this changes
    chime: str
    sentence: str


def told(message: Message | Fault) -> str:
    sentence = t(message.code, **dict(message.values))
    return sentence[:1].upper() + sentence[1:]


def asking(question: Question, public: PublicGame) -> str:
    """A play is called by its word only where that gives no bluff away."""
    shown, step = question.shown, public.game.find(question.entry)
    if question.ask is Ask.PLAYER and step and step.cards:
        if word := public.play(step).word:
            return t("web_table.who-played", word=word)
        return t("web_table.who-laid", letters="-".join(public.letters(step)))
    if isinstance(shown, Mapping) and question.ask is Ask.HANDS:
        if not question.ends_round:
            return t("web_table.ask-hands", count=len(shown), players=listed(list(shown)))
        return t("web_table.is-out", player=public.out) if public.out else t("web_table.counts-right")
    return t(f"web_table.ask-{question.ask}", word=shown)


def status_shown(snapshot: Snapshot) -> str:
    if snapshot.status in (Status.LOST, Status.PAUSED):
        return snapshot.status
    if any(notice.code == "referee.cannot_see" for notice in snapshot.notices):
        return "blind"
    return "photos" if snapshot.status is Status.NO_CAMERA and snapshot.camera.by_photos else snapshot.status


def announcements(snapshot: Snapshot, public: PublicGame) -> list[Announcement]:
    game, position, made = public.game, public.position, []
    for news in snapshot.news:
        if step := game.find(news.entry):
            sentence, chime = public.spoken(step), "turn"
            ended_it = not game.position_before(game.index(step.id)).round_over
            if step is game.steps[-1] and public.decided:
                sentence, chime = f"{sentence} {public.verdict}", "fanfare"
            elif step is game.steps[-1] and position.round_over and ended_it:
                counts = ", ".join(f"{player} {count}" for player, count in position.hands.items())
                sentence, chime = f"{sentence} {t('web_table.counts-spoken', counts=counts)}", "fanfare"
            made.append(Announcement(news.serial, chime, sentence))
    return made


def alarm(snapshot: Snapshot, public: PublicGame) -> Alarm | None:
    if snapshot.status is Status.LOST:
        return Alarm("lost", "trouble", t("web_table.status-lost"))
    if snapshot.question:
        return Alarm(f"question {snapshot.question.id}", "question", asking(snapshot.question, public))
    if (flagged := next(iter(public.game.questions), None)) and flagged.fault:
        return Alarm(f"flag {flagged.id}", "question", told(flagged.fault))
    if snapshot.notices:
        return Alarm(snapshot.notices[0].code, "trouble", told(snapshot.notices[0]))
    return None
