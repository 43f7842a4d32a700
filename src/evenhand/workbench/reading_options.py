"""The fields that say how to read an upload, and the pages' names for the command's options."""

import re
from typing import Any

from django import forms

from evenhand.errors import InputError
from evenhand.formats.annotations import options as annotations
from evenhand.formats.options import InputFormat, ReadOptions
from evenhand.workbench import limits

_FIELDS_FOR_OPTIONS = {
    "--text-column": "“Text column”",
    "--sheet": "“Sheet”",
    "--encoding": "“Encoding”",
    "--input-format": "“Format”",
    "--lines": "“Each line of a text file is a document”",
    "--pair-by-meaning": "“Pair by meaning”",
    "--pair-by": "“Topic column”",
    "--date-column": "“Date column”",
    "--date-order": "“Date order”",
    "--cluster": "“Resample by”",
    "--subject": "subject",
    "--reread": "The command's --reread",
    "--group": "“Only these values”",
    "--about": "“Only about”",
    "--by COLUMN": "a column",
    "--by": "“Column”",
}
_OPTION = re.compile(rf"(?<![\w'-])(?:{'|'.join(_FIELDS_FOR_OPTIONS)})(?![\w-])")


def for_page(message: str) -> str:
    """The library's messages name the command's options."""
    return _OPTION.sub(lambda option: _FIELDS_FOR_OPTIONS[option[0]], message)


class _Form(forms.Form):
    text_column = forms.CharField(
        required=False, help_text="For a table. By default: text, content, body, article or title."
    )
    sheet = forms.CharField(required=False, help_text="For a workbook with several.")
    encoding = forms.CharField(required=False, help_text="If not UTF-8, UTF-16 or cp1252.")

    def given(self) -> dict[str, Any]:
        if not self.is_valid():
            raise InputError(
                f"{', '.join(self.errors)}: cannot be used. Correct it, or leave it empty."
            )
        return {name: value for name, value in self.cleaned_data.items() if value}


class ReadingForm(_Form):
    """The options of `evenhand check` for reading a file."""

    most_bytes, most_files = limits.UPLOAD_BYTES, limits.UPLOAD_FILES

    input_format = forms.TypedChoiceField(
        label="Format",
        required=False,
        choices=[("", "By the file's name"), *((kind.value, kind.value) for kind in InputFormat)],
        coerce=InputFormat,
    )
    lines = forms.BooleanField(label="Each line of a text file is a document", required=False)

    def options(self) -> ReadOptions:
        return ReadOptions(**self.given())


class ItemsForm(_Form):
    """Those of `evenhand study import`."""

    text_column = forms.CharField(required=False, help_text="If it has none of the usual names.")
    all_seen = forms.BooleanField(
        label="In doccano and brat, no label means that nothing was found", required=False
    )

    def options(self) -> annotations.ReadOptions:
        return annotations.ReadOptions(**self.given())
