"""Tags the wheel for the oldest glibc that has all that its programs ask for."""

import platform
import re
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# What every manylinux system has.
SYSTEM_LIBRARY = re.compile(r"ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s)\.so\.\d+")


def dynamic_section(program: Path) -> str:
    command = ["readelf", "--wide", "--dynamic", "--version-info", str(program)]
    return subprocess.check_output(command, text=True)


class PlatformTag(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        tree = Path(self.root, "tree")
        needs = dynamic_section(tree / "bin/pooltidy")
        for library in re.findall(r"\(NEEDED\).*\[(.*)\]", needs):
            if not SYSTEM_LIBRARY.fullmatch(library):
                raise RuntimeError(f"the command is not self-contained: it needs {library}")

        needs += "".join(map(dynamic_section, tree.glob("lib/pooltidy/*.so")))
        minor = max(map(int, re.findall(r"\bGLIBC_2\.(\d+)", needs)))
        build_data["tag"] = f"py3-none-manylinux_2_{minor}_{platform.machine()}"
        build_data["pure_python"] = False
