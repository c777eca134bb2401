"""Completion codes and redirects earn money or credit, so they stay out of whatever may be published."""

from typing import Any

__all__ = ["without_endings"]


def without_endings(fields: dict[str, Any]) -> dict[str, Any]:
    """A study's fields, or a frozen version's, with only the text of each ending."""
    endings = fields.get("recruitment", {}).get("endings", {})
    kept = {name: {"text": ending["text"]} for name, ending in endings.items() if ending.get("text")}
    return fields if kept == endings else fields | {"recruitment": fields["recruitment"] | {"endings": kept}}
