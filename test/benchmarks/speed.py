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
PARSE = ("index", "--shard=1/1")


def read_options():
    root = pathlib.Path(__file__).resolve().parents[2]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=pathlib.Path)
    parser.add_argument("--sample", type=int, help="files for clang-tidy and for changes (default: all)")
    parser.add_argument("--parse-only", action="store_true", help="leave out the runs that solve the program")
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


class Benchmark:
    def __init__(self, options, work):
        self.options, self.work = options, work
        self.entries = read_database(options.build)
        self.use(self.entries)
        count = len(self.entries)
        chosen = random.Random(1).sample(range(count), min(options.sample or count, count))
        self.baseline = {i: self.tidy(i, f"--checks={BASELINE_CHECKS}") for i in chosen}
        self.whole = statistics.mean(self.baseline.values()) * count

    def use(self, entries):
        (self.work / "compile_commands.json").write_text(json.dumps(entries))

    def pooltidy(self, *arguments):
        return measure(self.options.pooltidy, *arguments, "-p", self.work, f"-j{self.options.jobs}")

    def tidy(self, index, *arguments):
        quiet = ["--config={}", "--extra-arg=-w"]
        file = self.entries[index]["file"]
        return measure(self.options.clang_tidy, "-p", self.work, *quiet, *arguments, file, statuses=[0]).cpu

    def whole_run(self, name, cost):
        row(name, cost, f"{self.whole / cost.cpu:.1f}× as fast")

    def changes(self, name, *arguments):
        costs = {}
        for i in self.baseline:
            path = self.work / pathlib.Path(self.entries[i]["file"]).name
            self.use([*self.entries[:i], stand_in(self.entries[i], path), *self.entries[i + 1 :]])
            with path.open("a") as source:
                source.write(f"void added_for_{arguments[0]}_{i}(void) {{}}\n")
            costs[i] = self.pooltidy(*arguments)
        self.use(self.entries)
        middle = sorted(costs.values(), key=lambda cost: cost.cpu)[len(costs) // 2]
        ratio = statistics.median(self.baseline[i] / cost.cpu for i, cost in costs.items())
        row(name, middle, f"{ratio:.1f}× as fast as on that file")

    def plugin(self):
        path = measure(self.options.pooltidy, "plugin-path").output.decode().strip()
        loaded = sum(self.tidy(i, f"--checks={BASELINE_CHECKS},pool-*", f"--load={path}") for i in self.baseline)
        print(f"| plugin, with the index | | | | {loaded / sum(self.baseline.values()) - 1:+.1%} |")

    def run(self):
        print(
            f"{len(self.entries)} files, {self.options.jobs} jobs. clang-tidy takes {self.whole:.0f} s "
            f"of processor time, going by {len(self.baseline)} of them.\n\n"
            "| Run | Processor | Clock | Peak memory | Against clang-tidy |\n|---|---|---|---|---|"
        )
        parsing = self.pooltidy(*PARSE)
        self.whole_run("parsing, cold", parsing)
        self.whole_run("parsing, nothing changed", self.pooltidy(*PARSE))
        self.changes("parsing, one file changed", *PARSE)
        if self.options.parse_only:
            return

        solving, warm = self.pooltidy("check"), self.pooltidy("check")
        assert solving.output == warm.output, "the cache changed the findings"
        peak = max(parsing.megabytes, solving.megabytes)
        self.whole_run("check, cold", Cost(parsing.cpu + solving.cpu, parsing.wall + solving.wall, peak, b""))
        self.whole_run("check, nothing changed", warm)
        for subcommand in ("pools", "index"):
            self.whole_run(f"{subcommand}, nothing changed", self.pooltidy(subcommand))
        self.plugin()
        self.changes("check, one file changed", "check")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Benchmark(read_options(), pathlib.Path(folder)).run()
