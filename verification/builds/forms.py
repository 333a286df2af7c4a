from django import forms

from ledger.models import choices
from verification.builds.rendering import DEFAULT_STYLE, STYLES, Format
from verification.builds.shapes import BuildOrder, Draft


class BuildForm(forms.Form):
    format = forms.ChoiceField(choices=choices(Format), initial="html")
    style = forms.ChoiceField(choices=[(name, name) for name in STYLES], initial=DEFAULT_STYLE)
    draft = forms.ChoiceField(choices=choices(Draft))

    def order(self) -> BuildOrder:
        return BuildOrder(**self.cleaned_data)
