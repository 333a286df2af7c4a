from verification.rechecks.queries import Concern
from verification.rechecks.schedule import Schedule
from verification.rechecks.shapes import ConcernReply, ScheduleReply


def schedule_reply(schedule: Schedule) -> ScheduleReply:
    return ScheduleReply(
        kind=schedule.kind.name,
        finds=schedule.kind.finds,
        hours=schedule.kind.hours.of(schedule.project),
        last_at=schedule.last.created_at if schedule.last else None,
        next_at=schedule.next_at,
        findings=schedule.standing,
    )


def concern_reply(concern: Concern) -> ConcernReply:
    return ConcernReply.read(
        concern,
        source=concern.source.key if concern.source else None,
        claims=[claim.subject for claim in concern.claims],
        documents=[document.subject for document in concern.documents],
        builds=[build.pk for build in concern.builds],
    )
