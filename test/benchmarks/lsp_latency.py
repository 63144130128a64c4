#!/usr/bin/env python3
"""usage: lsp_latency.py BUILD FILE...

Times the language server's answer to an edit of each file, against clang-tidy on that file.
"""

import statistics
import subprocess
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from lsp_client import Server


def median_ms(action, runs):
    times = []
    for run in range(runs):
        start = time.perf_counter()
        action(run)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


build, *files = sys.argv[1:]
server = Server("-p", build)
for file in files:
    text = Path(file).read_text()
    server.edit(file, text, opening=True)
    # Each edit moves every line, so that no stored result can answer it.
    edit = median_ms(lambda run: server.edit(file, "\n" * (run + 1) + text), 7)
    tidy = median_ms(lambda run: subprocess.run(
        ["clang-tidy-22", "--config={Checks: '-*,concurrency-*'}", "-p", build, file], capture_output=True), 3)
    print(f"{file}: edit {edit:.0f} ms, clang-tidy {tidy:.0f} ms, ratio {edit / tidy:.2f}")
server.process.stdin.close()
server.process.wait()
