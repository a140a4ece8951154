"""Puts the checkout's data folders into a wheel. An editable install uses them where they are."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

DATA = (
    "Snakefile config containers profiles envs/spack.yaml envs/toolchains envs/tools kems sigs "
    "functions paper workflow/harness workflow/rules workflow/schemas"
)


class WheelData(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            build_data["force_include"] |= {path: f"pqcycles/data/{path}" for path in DATA.split()}
