#!/usr/bin/env python3
"""Compares pooltidy with clang-tidy on a configured build directory.

Ratios are of processor time, from one run. The project and its build directory
are only read: a changed file is a stand-in that includes the real one and adds
a function.
"""

import argparse
import json
import os
import pathlib
import random
import shlex
import statistics
import tempfile

from measure import Cost, measure

BASELINE_CHECKS = "-*,concurrency-*"


def read_options():
    root = pathlib.Path(__file__).resolve().parents[2]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=pathlib.Path)
    parser.add_argument("--sample", type=int, help="files for clang-tidy and for changes (default: all)")
    parser.add_argument("-j", "--jobs", type=int, default=2)
    parser.add_argument("--pooltidy", default=root / "build/bin/pooltidy")
    parser.add_argument("--clang-tidy", default="clang-tidy-22")
    return parser.parse_args()


def read_database(build):
    """One entry for each file, which is named by its absolute path."""
    entries = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        path = os.path.normpath(os.path.join(entry["directory"], entry["file"]))
        arguments = entry.get("arguments") or shlex.split(entry["command"])
        arguments = [path if a == entry["file"] else a for a in arguments]
        entries.setdefault(path, {"directory": entry["directory"], "file": path, "arguments": arguments})
    return list(entries.values())


def stand_in(entry, path):
    path.write_text(f'#include "{entry["file"]}"\n')
    arguments = [str(path) if a == entry["file"] else a for a in entry["arguments"]]
    return {**entry, "file": str(path), "arguments": arguments}


def row(name, cost, ratio=""):
    print(f"| {name} | {cost.cpu:.2f} s | {cost.wall:.2f} s | {cost.megabytes:.0f} MB | {ratio} |", flush=True)


def main(options, work):
    entries = read_database(options.build)
    database = work / "compile_commands.json"
    database.write_text(json.dumps(entries))
    chosen = random.Random(1).sample(range(len(entries)), min(options.sample or len(entries), len(entries)))

    def pooltidy(*arguments):
        return measure(options.pooltidy, *arguments, "-p", work, f"-j{options.jobs}")

    def tidy(index, *more):
        return measure(options.clang_tidy, "-p", work, "--config={}", "--extra-arg=-w", *more, entries[index]["file"], statuses=[0]).cpu

    # A cold run in two steps, to show what each stage takes.
    parsing, solving = pooltidy("index", "--shard=1/1"), pooltidy("check")
    peak = max(parsing.megabytes, solving.megabytes)
    cold = Cost(parsing.cpu + solving.cpu, parsing.wall + solving.wall, peak, solving.output)
    warm = pooltidy("check")
    assert cold.output == warm.output, "the cache changed the findings"
    pools, index = pooltidy("pools"), pooltidy("index")

    plugin = measure(options.pooltidy, "plugin-path").output.decode().strip()
    baseline, loaded = {}, {}
    for i in chosen:
        baseline[i] = tidy(i, f"--checks={BASELINE_CHECKS}")
        loaded[i] = tidy(i, f"--checks={BASELINE_CHECKS},pool-*", f"--load={plugin}")
    whole = statistics.mean(baseline.values()) * len(entries)

    print(f"{len(entries)} files, {options.jobs} jobs. clang-tidy: {whole:.0f} s of processor time, from {len(chosen)} of them.\n")
    print("| Run | Processor | Clock | Peak memory | Against clang-tidy |\n|---|---|---|---|---|")
    row("check, cold", cold, f"{whole / cold.cpu:.1f}× faster")
    row("  of which parsing", parsing)
    row("check, nothing changed", warm, f"{whole / warm.cpu:.0f}× faster")
    row("pools, nothing changed", pools)
    row("index, nothing changed", index)

    def change(name, *arguments):
        costs = {}
        for i in chosen:
            path = work / pathlib.Path(entries[i]["file"]).name
            changed = [*entries[:i], stand_in(entries[i], path), *entries[i + 1 :]]
            with path.open("a") as source:
                source.write(f"void added_for_{arguments[0]}_{i}(void) {{}}\n")
            database.write_text(json.dumps(changed))
            costs[i] = pooltidy(*arguments)
        middle = sorted(costs.values(), key=lambda cost: cost.cpu)[len(costs) // 2]
        ratio = statistics.median(baseline[i] / costs[i].cpu for i in chosen)
        row(name, middle, f"{ratio:.1f}× the speed on that file")

    change("check, one file changed (median)", "check")
    change("  of which parsing", "index", "--shard=1/1")
    print(f"| plugin | | | | {sum(loaded.values()) / sum(baseline.values()) - 1:+.1%} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(read_options(), pathlib.Path(folder))
