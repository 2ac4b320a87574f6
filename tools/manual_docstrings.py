"""Prepares the docstrings for the site's API reference. mkdocs.yml hands this to Griffe."""

import re

import griffe

EXAMPLE = re.compile(r"^>>> .*(?:\n.+)*", re.M)


class Docstrings(griffe.Extension):
    def on_instance(self, *, obj, **_):
        """Markdown would read a doctest as a quotation, so it is fenced as code."""
        if obj.docstring:
            obj.docstring.value = EXAMPLE.sub(r"```pycon\n\g<0>\n```", obj.docstring.value)

    def on_attribute_instance(self, *, attr, **_):
        """The signature of a dataclass shows its fields already."""
        decorators = getattr(attr.parent, "decorators", ())
        if not attr.docstring and any("dataclass" in one.callable_path for one in decorators):
            attr.public = False
