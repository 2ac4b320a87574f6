"""Prepares the docstrings for the site's API reference. mkdocs.yml hands this to Griffe."""

import re

import griffe

EXAMPLE = re.compile(r"^>>> .*(?:\n.+)*", re.M)


class Docstrings(griffe.Extension):
    def on_instance(self, *, obj, **_):
        """Markdown would read a doctest as a quotation, so it is fenced as code."""
        if obj.docstring:
            obj.docstring.value = EXAMPLE.sub(r"```pycon\n\g<0>\n```", obj.docstring.value)

    def on_class_members(self, *, cls, **_):
        """List members with no docstring too, except the fields that the signature shows."""
        has_fields = any("dataclass" in one.callable_path for one in cls.decorators)
        for name, member in cls.members.items():
            if member.is_alias or member.docstring or name.startswith("_"):
                continue
            if not (has_fields and "instance-attribute" in member.labels):
                member.docstring = griffe.Docstring("", parent=member)
