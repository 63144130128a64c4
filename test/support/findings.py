"""Runs the command for the tests that generate their programs."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WARNING = re.compile(r"^(.*):(\d+):\d+: warning: (.*) \[([\w-]+)\]$", re.M)


def findings(folder, files, *options):
    """Returns (file, line, message, check) for each, from an analysis that left nothing out."""
    flags = ["-std=c++20", "-w", f"-I{ROOT}/runtime/include", f"-I{ROOT}/test/checks/Inputs"]
    result = subprocess.run(["pooltidy", "check", "--allow-no-pool", *options, *files, "--", *flags],
                            cwd=folder, capture_output=True, text=True)
    if result.returncode not in (0, 1):
        sys.exit(f"the analysis in {folder} is incomplete:\n{result.stderr}")
    return [(file, int(line), message, check) for file, line, message, check in WARNING.findall(result.stdout)]
