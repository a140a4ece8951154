"""Removes from a user's YAML the values that reveal a source's location or a cluster."""

from collections.abc import Iterator

import yaml

from pqcycles.exchange.artifact.redaction import HIDDEN
from pqcycles.model.names import folded
from pqcycles.model.source import is_url

# By parent key. A search of the plain text would not recognise a relative path.
_IDENTIFYING = {
    "source": {"folder", "archive", "git"},
    "slurm": {"account", "partition", "qos", "constraint"},
    "": {"nodes"},
}


def redact_yaml(text: str) -> str:
    """Leaves the rest of the text as it was typed."""
    scalars = {
        (node.start_mark.index, node.end_mark.index)
        for document in yaml.compose_all(text, yaml.BaseLoader)
        for node in _identifying(document, "")
        if node.value and not is_url(node.value)
    }
    for start, end in sorted(scalars, reverse=True):
        line_end = "\n" if text[start:end].endswith("\n") else ""
        text = text[:start] + HIDDEN + line_end + text[end:]
    return text


def _identifying(node: yaml.Node, under: str) -> Iterator[yaml.Node]:
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        name = folded(str(key.value))
        if name in _IDENTIFYING.get(under, ()):
            items = value.value if isinstance(value, yaml.SequenceNode) else [value]
            yield from (item for item in items if isinstance(item, yaml.ScalarNode))
        else:
            yield from _identifying(value, under if name == "<<" else name)
