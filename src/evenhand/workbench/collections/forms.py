from django import forms

from evenhand.formats.options import InputFormat, ReadOptions
from evenhand.workbench import limits


class ReadingForm(forms.Form):
    """The options of `evenhand check` for reading a file."""

    most_bytes, most_files = limits.UPLOAD_BYTES, limits.UPLOAD_FILES

    text_column = forms.CharField(
        required=False, help_text="For a table. By default: text, content, body, article or title."
    )
    sheet = forms.CharField(required=False, help_text="For a workbook with several.")
    encoding = forms.CharField(required=False, help_text="If not UTF-8, UTF-16 or cp1252.")
    input_format = forms.TypedChoiceField(
        label="Format",
        required=False,
        choices=[("", "By the file's name"), *((kind.value, kind.value) for kind in InputFormat)],
        coerce=InputFormat,
    )
    lines = forms.BooleanField(label="Each line of a text file is a document", required=False)

    def options(self) -> ReadOptions:
        return ReadOptions(**{name: value for name, value in self.cleaned_data.items() if value})
