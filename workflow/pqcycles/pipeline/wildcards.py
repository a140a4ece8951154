"""The values of the rules' wildcards: the study's own names, made safe for a path and a shell."""

from collections.abc import Mapping
from pathlib import PurePath

from pqcycles.model.plan import Plan, SourcePlan
from pqcycles.planning.pending import ANY_NODE, HERE
from pqcycles.util.files import numbered_names, slug


class Slugs:
    """Gives each key a slug of its name. Names that would share a slug are numbered."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self.key: dict[str, str] = {}
        safe = {key: slug(name).strip("._-") or "unnamed" for key, name in names.items()}
        # Names that are safe already go first, so that they stay as they are.
        for key in sorted(names, key=lambda key: safe[key] != names[key]):
            candidates = numbered_names(safe[key], "_")
            self.key[next(free for free in candidates if free not in self.key)] = key
        self.of = {key: value for value, key in self.key.items()}


class WildcardValues:
    def __init__(self, plan: Plan) -> None:
        self.scheme = Slugs({scheme.name: scheme.name for scheme in plan.run.schemes})
        self.source = Slugs({key: _source_name(source) for key, source in plan.sources.items()})
        self.compiler = Slugs({key: toolchain.name for key, toolchain in plan.toolchains.items()})
        self.node = Slugs({node: node for node in plan.submission.nodes or [HERE, ANY_NODE]})


def _source_name(source: SourcePlan) -> str:
    if source.kind == "crate":
        return f"{source.location}-{source.version}"
    return PurePath(source.location).name.removesuffix(".git")
