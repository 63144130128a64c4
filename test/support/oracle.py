"""Builds and runs a test program, to show that it behaves as its test says.

usage: oracle.py hangs|goes-wrong|finishes FILE... [FLAGS]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "runtime" / "include"
OUTCOMES = {0: "finishes", 1: "goes-wrong"}

expected, *arguments = sys.argv[1:]
with tempfile.TemporaryDirectory() as folder:
    program = f"{folder}/program"
    subprocess.run(["clang++", "-std=c++20", "-pthread", "-w", "-fuse-ld=lld", f"-I{INCLUDE}",
                    *arguments, "-o", program], check=True)
    try:
        # A program that should end gets all the time that a busy machine needs.
        status = subprocess.run([program], cwd=folder, timeout=2 if expected == "hangs" else 60).returncode
        outcome = OUTCOMES.get(status, f"ends with status {status}")
    except subprocess.TimeoutExpired:
        outcome = "hangs"
if outcome != expected:
    sys.exit(f"expected '{expected}', but the program {outcome}")
