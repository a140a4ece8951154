"""The linker's commands: one that gathers a build's code, and one for each layout."""

import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from pqcycles.build.commands import LINK_FLAGS, BuildCommands
from pqcycles.build.layouts.inputs import LinkInputs
from pqcycles.build.script import NotBuilt

_COMBINED, _SCRIPT, _LINKED = "combined.o", "layout.ld", "layout.so"
# Every section that this does not name stays apart. Nothing refers to those that it keeps.
_COMBINING = "".join(
    f"SECTIONS {{ {name} 0 : {{ KEEP(*({name})) }} }}\n"
    for name in (".init", ".fini", ".ctors", ".dtors", ".eh_frame")
)


@dataclass(frozen=True)
class Linker:
    commands: BuildCommands
    work: Path
    run: Callable[[str], str]  # a script, in `work`

    def combine(self, inputs: LinkInputs) -> Path:
        """Makes one object of the sections that the adapter can reach. Each layout then costs
        one small link, however large the archives are."""
        (self.work / _SCRIPT).write_text(_COMBINING)
        options = f"-Wl,-T,{_SCRIPT},--unique,--gc-sections,-u,pqc_scheme,--strip-debug"
        options += ",--no-relax"  # with a variant's --relax, GNU ld would never finish
        files = [*inputs.objects, "-Wl,--start-group", *inputs.archives, "-Wl,--end-group"]
        self.run(self._driver("-r", "-nostdlib", options, *files, "-o", _COMBINED))
        return self.work / _COMBINED

    def link(self, scripts: list[str]) -> list[Path]:
        """Links the combined object once with each linker script."""
        for number, script in enumerate(scripts):
            (self.work / f"{number}.ld").write_text(script)
        try:  # most of a link's time goes into reading libraries that few builds need
            self._link_each(len(scripts), ["-nodefaultlibs", "-lc"])
        except NotBuilt:
            self._link_each(len(scripts), self.commands.system_libraries)
        return [self.work / f"{number}.so" for number in range(len(scripts))]

    def _link_each(self, count: int, system_libraries: list[str]) -> None:
        libraries = [*(f"-l{name}" for name in self.commands.recipe.libraries), *system_libraries]
        driver = self._driver(
            *LINK_FLAGS, f"-Wl,-T,{_SCRIPT}", _COMBINED, *libraries, "-o", _LINKED
        )
        setup, words = _linker_command(self.run(f"{driver} '-###'"))
        links = (
            shlex.join({_SCRIPT: f"{n}.ld", _LINKED: f"{n}.so"}.get(word, word) for word in words)
            for n in range(count)
        )
        self.run("\n".join([setup, *links]))

    def _driver(self, *arguments: str) -> str:
        """With the compiler's default linker, as gold and LLD lack what the scripts need. The
        code has been generated already, so no other is necessary."""
        flags = [flag for flag in self.commands.flags if not flag.startswith("-fuse-ld=")]
        return replace(self.commands, flags=flags).command("-fno-lto", *arguments)


def _linker_command(printed: str) -> tuple[str, list[str]]:
    """From what a compiler prints for -###. Starting Clang takes longer than a link does."""
    commands = [line for line in printed.splitlines() if line.startswith(" ") and _LINKED in line]
    if not commands:
        raise NotBuilt("build-failed", "the compiler does not show its linker's command")
    paths = re.findall(r"^COMPILER_PATH=.*", printed, re.M)  # where GCC's collect2 finds ld
    words = shlex.split(commands[-1].replace(r"\$", "$"))  # an escape that shlex would keep
    return "\n".join(f"export {shlex.quote(path)}" for path in paths), words
