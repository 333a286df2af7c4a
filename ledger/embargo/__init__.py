"""What must not go out yet: records under an embargo, and any text that carries its marker.

Every way out of the ledger asks here.

    veil_of(project).payload(entry)      the log feed: empty if it is withheld
    withheld_whole(project)              bundles
    is_held(project, subject)            notices, and whatever else goes by subject
    unembargoed(rows, project)           exports
    visible(rows, caller)                lists and pages; a reader sees nothing embargoed
    hidden_from(caller)                  the same, where rows of many kinds are shown
    marker_findings(subject, content)    the last look at a file that is about to be sent
"""
