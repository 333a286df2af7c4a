from django import forms


class LeakForm(forms.Form):
    words = forms.CharField(
        label="What leaked",
        min_length=4,
        max_length=1000,
        help_text="The secret or the detail, or enough of it to find it. It is not stored.",
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
    )


class RecordForm(forms.Form):
    subject = forms.CharField(
        label="Record",
        max_length=500,
        help_text="Such as sources/lund2020, moss/claims/c0001 or log/12.",
    )
