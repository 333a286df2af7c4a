from django import forms

from ledger.gates.commands import Decision
from ledger.gates.models import Gate

UNREAD = "unread"


class DecisionForm(forms.Form):
    """What a person said to one gate. Whether that is enough is for the command to say."""

    digest = forms.CharField(required=False)
    answer = forms.CharField(required=False)
    reason = forms.CharField(required=False, max_length=10_000)
    ticked = forms.Field(required=False, widget=forms.CheckboxSelectMultiple)
    unticked = forms.ChoiceField(required=False, choices=[("failed", ""), (UNREAD, "")])

    def decision(self, gate: Gate) -> Decision:
        typed = self.cleaned_data
        return Decision(
            gate=gate,
            digest=typed["digest"],
            answer=typed["answer"],
            reason=typed["reason"],
            ticked=frozenset(typed["ticked"] or ()),
            unticked_are_unread=typed["unticked"] == UNREAD,
        )


class OpeningForm(forms.Form):
    kind = forms.CharField(max_length=100)
    subject = forms.CharField(max_length=500)
