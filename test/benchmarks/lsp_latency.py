#!/usr/bin/env python3
"""usage: lsp_latency.py BUILD FILE...

Times the language server's answer to an edit of each file, against clang-tidy on that file.
Each figure is a median, and the ratio is of processor time. pooltidy must be on the PATH.
"""

import os
import statistics
import sys
import time
from pathlib import Path

from measure import measure

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from lsp_client import Server  # noqa: E402


def processor_seconds(process):
    """With those of the workers that have ended."""
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def time_edit(server, file, text):
    cpu, wall = processor_seconds(server.process), time.perf_counter()
    server.edit(file, text)
    return processor_seconds(server.process) - cpu, time.perf_counter() - wall


def main(build, *files):
    server = Server("-p", build)
    for file in files:
        text = Path(file).read_text()
        server.edit(file, text, opening=True)
        # Each edit moves every line, so that no stored result can answer it.
        costs = [time_edit(server, file, "\n" * lines + text) for lines in range(1, 8)]
        cpu, wall = map(statistics.median, zip(*costs))
        server.edit(file, text)
        tidy = measure("clang-tidy-22", "--config={Checks: '-*,concurrency-*'}", "-p", build, file).cpu
        print(f"{file}: edit {cpu:.2f} s ({wall:.2f} s by the clock), clang-tidy {tidy:.2f} s, {tidy / cpu:.1f}× as fast")
    server.process.stdin.close()
    server.process.wait()


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 2 else sys.exit(__doc__)
