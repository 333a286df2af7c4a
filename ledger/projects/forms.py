from typing import Any

from django import forms

from ledger.projects.models import Project
from ledger.projects.options import Option
from ledger.shapes import adapter


class PolicyForm(forms.Form):
    """A field for each option, chosen by the option's shape."""

    def __init__(self, *, project: Project, **options: Any) -> None:
        super().__init__(**options)
        for name, option in sorted(Option.catalogue.items()):
            shape = adapter(option.shape)
            field = self.fields[name] = _field_for(shape.json_schema())
            field.label = name.replace("_", " ").replace("-", " ").capitalize()
            field.help_text = (
                f"{option.meaning} Default: {shape.dump_json(option.default).decode()}."
            )
            field.initial = shape.dump_python(option.of(project), mode="json")

    def changes(self) -> dict[str, Any]:
        """An option that was left alone goes on following its default."""
        return {name: self.cleaned_data[name] for name in self.changed_data}


class AnyJSONField(forms.JSONField):
    # Django takes [] and {} for no value, but each is a value that an option may have.
    empty_values = [None, ""]


def _field_for(schema: dict[str, Any]) -> forms.Field:
    match schema:
        case {"type": "string", "enum": values}:
            return forms.ChoiceField(choices=[(value, value) for value in values])
        case {"type": "boolean"}:
            return forms.BooleanField(required=False)
        case {"type": "integer"}:
            least, most = schema.get("minimum"), schema.get("maximum")
            return forms.IntegerField(min_value=least, max_value=most)
        case {"type": "number"}:
            return forms.FloatField()
        case {"type": "string"}:
            return forms.CharField(required=False)
    return AnyJSONField(required=False, widget=forms.Textarea({"rows": 3, "class": "json"}))
