"""Changes the values and comments of a YAML file, and leaves its layout as it was typed."""

import json
from collections.abc import Callable
from contextlib import suppress

import yaml


def is_yaml(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml"))


def rewrite_yaml(text: str, change: Callable[[str], str]) -> str:
    """Also finds a value that line breaks or escapes hide from a search of the text."""
    with suppress(yaml.YAMLError):
        for token in reversed(list(yaml.scan(text, yaml.BaseLoader))):
            start, end = token.start_mark.index, token.end_mark.index
            if not isinstance(token, yaml.ScalarToken) or token.value in text[start:end]:
                continue
            if (changed := change(token.value)) != token.value:
                line_end = "\n" if text[start:end].endswith("\n") else ""
                text = text[:start] + json.dumps(changed) + line_end + text[end:]
    return change(text)
