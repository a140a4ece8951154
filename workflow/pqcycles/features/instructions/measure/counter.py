"""qemu-user with our plugin, ready to count the builds of one architecture."""

import re
import shlex
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pqcycles.build.emulation import Emulation
from pqcycles.build.toolchains.toolchain import Toolchain
from pqcycles.features.instructions.measure.trace import Trace, parse_traces
from pqcycles.model.manifest import ON_EXCHANGES
from pqcycles.model.runfolder.records import Method
from pqcycles.util.cache import cached
from pqcycles.util.errors import Failure
from pqcycles.util.files import fingerprint, text_if_any
from pqcycles.util.places import scratch_folder
from pqcycles.util.programs import attempt, output_tail

PLUGIN = Path(__file__).with_name("plugin.c")
_FLAGS = ["-O2", "-std=gnu11", "-fPIC", "-shared"]
_OLDEST_API = re.compile(r"minimum version of (\d+)")


@dataclass(frozen=True)
class Counter:
    emulation: Emulation
    plugin: Path

    def count(
        self,
        binary: Path,
        functions: list[int],
        method: Method,
        seconds: float,
        inputs: Mapping[str, int],
    ) -> dict[str, Trace]:
        """Counts so many `inputs` of each operation, in one process."""
        with scratch_folder() as work:
            shutil.copyfile(binary, work / "build.so")
            (work / "functions").write_text("".join(f"{offset}\n" for offset in functions))
            (work / "request").write_text(request_text(inputs, method))
            result = attempt(self._command(work, "run"), cwd=work, timeout=seconds)
            counts, report = (text_if_any(work / name) for name in ("counts", "report"))
        if said := re.search("^(?:error|wrong) (.*)", counts + report, re.M):
            raise Failure(said[1])
        if "Illegal instruction" in result.stderr:
            raise Failure(f"it has an instruction that {self.emulation.version} lacks")
        if result.returncode or not report.endswith("done\n"):
            raise Failure(f"it did not finish under QEMU: {output_tail(result)}")
        return dict(zip(inputs, parse_traces(counts), strict=True))

    def refusal(self) -> str:
        """Why QEMU does not take the plugin, if it does not."""
        with scratch_folder() as work:
            result = attempt(self._command(work, "--help"), cwd=work, timeout=60)
            return "" if (work / "counts").exists() else output_tail(result)

    def _command(self, work: Path, argument: str) -> list[str]:
        shutil.copyfile(self.plugin, work / "plugin.so")  # QEMU would split its path at a comma
        return [*self.emulation.command(["-plugin", "./plugin.so"]), argument]


def request_text(inputs: Mapping[str, int], method: Method) -> str:
    """A lone input gets no warm-up: it is that of a slow call, or only shows how slow it is."""
    entries = max((count for name, count in inputs.items() if name in ON_EXCHANGES), default=1)
    lines = [
        "task count",
        "clock monotonic",
        f"seed {method.seed}",
        f"message_bytes {method.message_bytes}",
        f"pool_entries {entries}",
        f"pool_keys {entries}",
        f"warm_entries {int(entries > 1)}",
        "build build.so 0 0",
        *(f"arm 0 {name} 1 {count} {int(count > 1)} 0" for name, count in inputs.items()),
    ]
    return "".join(f"{line}\n" for line in lines)


def open_counter(emulation: Emulation, native: Toolchain) -> Counter:
    """`native` compiles the plugin, for the oldest interface that this QEMU accepts."""
    counter = Counter(emulation, _plugin(native, 1))
    if oldest := _OLDEST_API.search(refusal := counter.refusal()):
        counter = Counter(emulation, _plugin(native, int(oldest[1])))
        refusal = counter.refusal()
    if refusal:
        raise Failure(
            f"{emulation.qemu} cannot load a plugin ({refusal}). Put first on PATH a "
            f"{emulation.qemu.name} that was built with --enable-plugins, and not static"
        )
    return counter


def _plugin(toolchain: Toolchain, api: int) -> Path:
    def make(stage: Path) -> None:
        command = [toolchain.compiler, *_FLAGS, f"-DAPI={api}", "src/plugin.c", "-o", "plugin.so"]
        links, failure = {"src": PLUGIN.parent}, "cannot compile QEMU's plugin"
        toolchain.make_files(shlex.join(command), links, [stage / "plugin.so"], failure)

    key = fingerprint(PLUGIN.read_text(), _FLAGS, api, toolchain.record.recipe)
    return cached("plugins", key, make) / "plugin.so"
