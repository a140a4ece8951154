"""An ordinary account, with its own Python and its own checkout."""

import os
import pwd
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pqcycles.util.places import ROOT


def _link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def _within_reach(folder, copy, *left_out):
    """`folder`, or a copy of it if it lies under one that is closed to other accounts."""
    if all(parent.stat().st_mode & 0o001 for parent in (folder, *folder.parents)):
        return folder
    ignore = shutil.ignore_patterns(*left_out)
    return shutil.copytree(folder, copy, symlinks=True, ignore=ignore, copy_function=_link_or_copy)


class Account:
    def __init__(self, top, user):
        self.home = top / "home"
        self.home.mkdir()
        self._top = top
        self._user = user
        self.environment = {"HOME": str(self.home), "USER": user.pw_name, "LOGNAME": user.pw_name}
        ids = [f"--reuid={user.pw_uid}", f"--regid={user.pw_gid}", "--clear-groups"]
        self.under = ["setpriv", *ids] if os.getuid() == 0 else []

    def check_out(self, checkout):
        """A copy of this checkout with a virtual environment in it, and that one's Python."""
        shutil.copytree(ROOT, checkout, ignore=_left_out)
        base = _within_reach(Path(sys.base_prefix), self._top / "python", "site-packages", "test")
        packages = _within_reach(Path(sysconfig.get_path("purelib")), self._top / "packages")
        self.environment |= {"PYTHONPATH": ""}
        if base != Path(sys.base_prefix) and sysconfig.get_config_var("Py_ENABLE_SHARED"):
            self.environment["LD_LIBRARY_PATH"] = str(base / "lib")
        python = base / "bin" / f"python{sysconfig.get_python_version()}"
        subprocess.run([python, "-m", "venv", "--without-pip", self._top / "venv"], check=True)
        venv = (self._top / "venv").rename(checkout / ".venv")
        [own] = venv.glob("lib/python*/site-packages")
        (own / "paths.pth").write_text(f"../../../../workflow\n{packages}\n")
        return venv / "bin" / "python"

    def hand_over(self):
        owner = f"{self._user.pw_uid}:{self._user.pw_gid}"
        subprocess.run(["chown", "-R", "--no-dereference", owner, self.home], check=True)


def _left_out(folder, names):
    at_top = ("results", "tests", "docs") if Path(folder) == ROOT else ()
    return shutil.ignore_patterns(".*", "__pycache__", *at_top)(folder, names)


@contextmanager
def ordinary_account():
    """Root gets a new one for the time of the test. Anyone else already has one."""
    with ExitStack() as held:
        top = Path(held.enter_context(tempfile.TemporaryDirectory(prefix="account-", dir="/tmp")))
        top.chmod(0o755)
        user = pwd.getpwuid(os.getuid())
        if user.pw_uid == 0:
            name = f"pqcycles{os.getpid()}"
            subprocess.run(["useradd", "--no-create-home", "-d", top / "home", name], check=True)
            held.callback(subprocess.run, ["userdel", name], check=False)
            user = pwd.getpwnam(name)
        yield Account(top, user)
