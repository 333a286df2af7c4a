"""Where each step stands in the graph: a row below all that rests on it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from textwrap import wrap

from verification.why.shapes import Step, Tie

WIDTH, HEIGHT, GAP = 248, 92, 28
LETTERS_A_LINE = 30
MOST_DRAWN = 60


@dataclass(frozen=True)
class Box:
    step: Step
    number: int
    x: int
    y: int

    @property
    def lines(self) -> list[str]:
        return wrap(self.step.title[:500], LETTERS_A_LINE, max_lines=2, placeholder="…")


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    boxes: list[Box]
    # Each tie with its SVG path.
    arrows: list[tuple[Tie, str]]
    left_out: int


def drawing_of(steps: Sequence[Step]) -> Drawing:
    drawn = {step.subject: step for step in steps[:MOST_DRAWN]}
    numbers = {subject: number for number, subject in enumerate(drawn, 1)}
    ties = [(s.subject, tie) for s in drawn.values() for tie in s.rests_on if tie.subject in drawn]
    above: dict[str, list[str]] = {subject: [] for subject in drawn}
    # Imported datasets may be derived from each other in a circle, which has no order.
    for subject, tie in ties:
        if subject not in _below(tie.subject, drawn):
            above[tie.subject].append(subject)
    depth: dict[str, int] = {}
    for subject in TopologicalSorter(above).static_order():
        depth[subject] = max((depth[each] + 1 for each in above[subject]), default=0)
    rows: defaultdict[int, list[str]] = defaultdict(list)
    for subject in drawn:
        rows[depth[subject]].append(subject)
    columns = max(map(len, rows.values()))
    boxes: dict[str, Box] = {}
    for level, row in sorted(rows.items()):
        row.sort(key=lambda subject: min((boxes[each].x for each in above[subject]), default=0))
        for place, subject in enumerate(row):
            x, y = 1 + place * (WIDTH + GAP), 1 + level * (HEIGHT + GAP)
            boxes[subject] = Box(drawn[subject], numbers[subject], x, y)
    return Drawing(
        width=columns * (WIDTH + GAP),
        height=2 + len(rows) * (HEIGHT + GAP) - GAP,
        boxes=[boxes[subject] for subject in drawn],
        arrows=[(tie, _path(boxes[subject], boxes[tie.subject])) for subject, tie in ties],
        left_out=len(steps) - len(drawn),
    )


def _below(subject: str, drawn: dict[str, Step]) -> list[str]:
    reached = [subject]
    for each in reached:
        reached += {tie.subject for tie in drawn[each].rests_on} & drawn.keys() - {*reached}
    return reached


def _path(upper: Box, lower: Box) -> str:
    """A tie that skips a row runs down the gap beside its box, and so behind no other."""
    start, end, middle = upper.y + HEIGHT, lower.y, WIDTH // 2
    if end - start == GAP:
        x, to = upper.x + middle, lower.x + middle
        return f"M{x} {start}C{x} {end} {to} {start} {to} {end}"
    lane = upper.x + WIDTH + GAP // 2
    side = lower.x + WIDTH if lower.x <= upper.x else lower.x
    return f"M{upper.x + WIDTH} {upper.y + HEIGHT // 2}H{lane}V{end + HEIGHT // 2}H{side}"
