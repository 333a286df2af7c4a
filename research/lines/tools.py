from ledger.actors.caller import Caller
from ledger.mcp import tool
from research.lines.commands import open_line_with_warnings
from research.lines.shapes import LineInput, WrittenLineReply


@tool("open_line", writes=True)
def _open_line(caller: Caller, given: LineInput) -> WrittenLineReply:
    """Begin here: open a line, which is one investigation of one question.

    First see with fetch(`status`) whether a line already asks it. Use method `paper` for a report
    that rests on literature, and then call add_source. Use `inquiry` for work with experiments:
    give `success` and `evaluation` now, and then call record_experiment.
    """
    line, warnings = open_line_with_warnings(caller=caller, opening=given)
    return WrittenLineReply.read(line, findings=warnings)
