"""Takes out of a user's YAML the values that say where a source is, or whose cluster ran it."""

from collections.abc import Iterator

import yaml

from pqcycles.exchange.artifact.private import HIDDEN
from pqcycles.model.names import folded
from pqcycles.model.source import is_url

# By the key that they are under. A relative path would not be known for one in plain text.
_TELLING = {
    "source": {"folder", "archive", "git"},
    "slurm": {"account", "partition", "qos", "constraint"},
    "": {"nodes"},
}


def without_places(text: str) -> str:
    """The rest stays as it was typed."""
    scalars = {
        (node.start_mark.index, node.end_mark.index)
        for document in yaml.compose_all(text, yaml.BaseLoader)
        for node in _telling(document, "")
        if node.value and not is_url(node.value)
    }
    for start, end in sorted(scalars, reverse=True):
        text = text[:start] + HIDDEN + "\n" * text[start:end].endswith("\n") + text[end:]
    return text


def _telling(node: yaml.Node, under: str) -> Iterator[yaml.Node]:
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        name = folded(str(key.value))
        if name in _TELLING.get(under, ()):
            items = value.value if isinstance(value, yaml.SequenceNode) else [value]
            yield from (item for item in items if isinstance(item, yaml.ScalarNode))
        else:
            yield from _telling(value, under if name == "<<" else name)
