"""Full-text search. The index is not a record, and can be rebuilt from the records at any time.

A concept makes its records searchable in its own `search.py`:

    @searchable(Decision, kind="decision", related=["line__project"])
    def _decision(decision: Decision) -> Findable:
        return Findable(decision.subject, decision.get_absolute_url(), decision.title,
                        pages=[(None, decision.reason)], line=decision.line.slug)

`index.forget` drops a record's words, `index.rebuild` makes them all again, and `queries.search`
finds them.
"""
