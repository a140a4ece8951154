"""A real two-node SLURM on the loopback interface."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from support.runs import need, wait_until

SCRIPT = Path(__file__).parent / "slurm-loopback.sh"
PORTS = 7


class Cluster:
    def __init__(self, folder):
        self._folder = folder
        self.environment = {"SLURM_CONF": str(folder / "slurm.conf")}

    def ask(self, *command):
        return subprocess.run(
            command, env=os.environ | self.environment, capture_output=True, text=True, check=True
        ).stdout

    def queue(self, states="PENDING,RUNNING"):
        return self.ask("squeue", "--noheader", f"--states={states}", "--format=%i").split()

    def ever_queued(self):
        return set(self.queue("all"))

    def job(self, number):
        """What the controller knows of a job, such as its NodeList."""
        fields = self.ask("scontrol", "--oneliner", "show", "job", number).split()
        return dict(field.split("=", 1) for field in fields if "=" in field)

    def set_node(self, node, state):
        self.ask("scontrol", "update", f"nodename={node}", f"state={state}", "reason=a bad fan")

    def occupy(self, node, *options):
        quiet = ("--parsable", "--output=/dev/null", "--chdir=/")
        return self.ask(
            "sbatch", *quiet, "--exclusive", "-w", node, *options, "--wrap=sleep 600"
        ).strip()

    def other(self):
        """The second cluster, which only one with accounting has."""
        other = Cluster(self._folder)
        other.environment = {"SLURM_CONF": str(self._folder / "other.conf")}
        return other

    @contextmanager
    def slurmdbd_stopped(self):
        subprocess.run(["bash", SCRIPT, "stop-slurmdbd", self._folder], check=True)
        try:
            yield
        finally:
            subprocess.run(["bash", SCRIPT, "start-slurmdbd", self._folder], check=True)

    def reset(self):
        if jobs := self.queue():
            self.ask("scancel", *jobs)

        def idle():
            states = dict(map(str.split, self.ask("sinfo", "-hN", "-o", "%N %T").splitlines()))
            for node, state in states.items():
                if state.startswith(("down", "drain")):
                    self.ask("scontrol", "update", f"nodename={node}", "state=resume")
            return set(states.values()) <= {"idle", "reserved"}

        wait_until(idle)


def _free_ports():
    for first in range(20_000 + os.getpid() % 1500 * PORTS, 32_000, PORTS):
        with suppress(OSError), ExitStack() as held:
            for port in range(first, first + PORTS):
                held.enter_context(socket.socket()).bind(("127.0.0.1", port))
            return first
    raise OSError("no free ports")


@contextmanager
def running_cluster(accounting=False):
    need(all(map(shutil.which, ("sbatch", "ss"))), "SLURM, munge and iproute2 are not installed")
    need(not accounting or shutil.which("slurmdbd"), "slurmdbd and MariaDB are not installed")
    # munged refuses a folder that others cannot reach, as they cannot reach pytest's.
    with tempfile.TemporaryDirectory(prefix="slurm-", dir="/tmp") as folder:
        os.chmod(folder, 0o755)
        settings = {"LOOPBACK_PORT": str(_free_ports()), "LOOPBACK_ACCOUNTING": "1" * accounting}
        subprocess.run(["bash", SCRIPT, "up", folder], env=os.environ | settings, check=True)
        try:
            yield Cluster(Path(folder))
        finally:
            subprocess.run(["bash", SCRIPT, "down", folder], check=True)
