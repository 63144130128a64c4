#!/usr/bin/env python3
"""Compares pooltidy with clang-tidy on a configured build directory.

Ratios are of processor time, from one run. The project and its build directory
are only read: an edited copy of a file is mounted over it, in a namespace that
only this run sees.
"""

import argparse
import json
import os
import pathlib
import random
import re
import statistics
import subprocess
import sys
import tempfile

from measure import Cost, measure

BASELINE_CHECKS = "-*,concurrency-*"
PARSE = ("index", "--shard=1/1")
IN_NAMESPACE = "POOLTIDY_BENCHMARK_NAMESPACE"
STATEMENT = re.compile(rb"[;{]\s*\n(?=[ \t]*(return\b|(if|for|while) ?\())")


def read_options():
    root = pathlib.Path(__file__).resolve().parents[2]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=pathlib.Path)
    parser.add_argument("--sample", type=int, help="files of each language for clang-tidy and for changes (default: all)")
    parser.add_argument("--parse-only", action="store_true", help="leave out the runs that solve the program")
    parser.add_argument("-j", "--jobs", type=int, default=2)
    parser.add_argument("--pooltidy", default=root / "build/bin/pooltidy")
    parser.add_argument("--clang-tidy", default="clang-tidy-22")
    return parser.parse_args()


def read_database(build):
    """One entry for each file, by its absolute path."""
    entries = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        path = os.path.normpath(os.path.join(entry["directory"], entry["file"]))
        if re.search(r"\.(c|cc|cpp|cxx|c\+\+|C)$", path):
            entries.setdefault(path, entry)
    return entries


def edited(text, chance):
    """Adds a line before a random statement, or a function if there is none."""
    places = [match.end() for match in STATEMENT.finditer(text)]
    if not places:
        return text + b"\nvoid added_%d(void) {}\n" % chance.randrange(10**9)
    place = chance.choice(places)
    return text[:place] + b"{ int added = 1; ++added; }\n" + text[place:]


def row(name, cost, ratio=""):
    print(f"| {name} | {cost.cpu:.2f} s | {cost.wall:.2f} s | {cost.megabytes:.0f} MB | {ratio} |", flush=True)


class Benchmark:
    def __init__(self, options, work):
        self.options, self.work, self.chance = options, work, random.Random(1)
        entries = read_database(options.build)
        (work / "compile_commands.json").write_text(json.dumps(list(entries.values())))
        self.count = len(entries)
        self.baseline, self.whole = {}, 0
        # A file of C takes a small part of the time of one of C++, so each language has its own sample.
        for is_c in (False, True):
            if files := sorted(file for file in entries if file.endswith(".c") == is_c):
                chosen = self.chance.sample(files, min(options.sample or len(files), len(files)))
                self.baseline |= {file: self.tidy(file) for file in chosen}
                self.whole += statistics.mean(map(self.baseline.get, chosen)) * len(files)

    def pooltidy(self, *arguments):
        command = (self.options.pooltidy, *arguments, "-p", self.work, f"-j{self.options.jobs}")
        cost = measure(*command, statuses=[0, 1, 2])
        # A site that is cut short gives status 2, but that run has done its work.
        errors = re.findall(rb"^pooltidy: error: (?!the analyser's own bounds).*", cost.errors, re.M)
        assert not errors, errors
        return cost

    def tidy(self, file, *arguments, checks=BASELINE_CHECKS):
        quiet = ["--config={}", "--extra-arg=-w", f"--checks={checks}"]
        return measure(self.options.clang_tidy, "-p", self.work, *quiet, *arguments, file, statuses=[0]).cpu

    def whole_run(self, name, cost):
        row(name, cost, f"{self.whole / cost.cpu:.1f}× as fast")

    def changes(self, name, *arguments):
        """Each edit stays, so that a run finds just one file changed."""
        costs = {}
        for number, file in enumerate(self.baseline):
            copy = self.work / f"edited-{number}"
            copy.write_bytes(edited(pathlib.Path(file).read_bytes(), self.chance))
            subprocess.run(["mount", "--bind", copy, file], check=True)
            costs[file] = self.pooltidy(*arguments, "--verbose")
        self.report_changes(name, costs)
        solved = {file: cost for file, cost in costs.items() if b"solved afresh" in cost.errors}
        if solved:
            self.report_changes(f"the {len(solved)} of {len(costs)} that needed solving", solved)

    def report_changes(self, name, costs):
        middle = sorted(costs.values(), key=lambda cost: cost.cpu)[len(costs) // 2]
        ratio = statistics.median(self.baseline[file] / cost.cpu for file, cost in costs.items())
        row(name, middle, f"{ratio:.1f}× as fast as on that file")

    def plugin(self):
        """The runs alternate, so that a change in the machine's load hits both."""
        load = "--load=" + measure(self.options.pooltidy, "plugin-path").output.decode().strip()
        pairs = [(self.tidy(file), self.tidy(file, load, checks=f"{BASELINE_CHECKS},pool-*")) for file in self.baseline]
        plain, loaded = map(sum, zip(*pairs))
        print(f"| plugin, with the index | | | | {loaded / plain - 1:+.1%} |")

    def run(self):
        print(
            f"{self.count} files, {self.options.jobs} jobs. clang-tidy takes {self.whole:.0f} s "
            f"of processor time, going by {len(self.baseline)} of them.\n\n"
            "| Run | Processor | Clock | Peak memory | Against clang-tidy |\n|---|---|---|---|---|"
        )
        parsing = self.pooltidy(*PARSE)
        self.whole_run("parsing, cold", parsing)
        self.whole_run("parsing, nothing changed", self.pooltidy(*PARSE))
        if self.options.parse_only:
            return self.changes("parsing, one file changed", *PARSE)

        solving, warm = self.pooltidy("check"), self.pooltidy("check")
        assert solving.output == warm.output, "the cache changed the findings"
        peak = max(parsing.megabytes, solving.megabytes)
        self.whole_run("check, cold", Cost(parsing.cpu + solving.cpu, parsing.wall + solving.wall, peak))
        self.whole_run("check, nothing changed", warm)
        for subcommand in ("pools", "index"):
            self.whole_run(f"{subcommand}, nothing changed", self.pooltidy(subcommand))
        self.plugin()
        self.changes("check, one file changed", "check")


if __name__ == "__main__":
    chosen_options = read_options()
    if IN_NAMESPACE not in os.environ:
        os.environ[IN_NAMESPACE] = "1"
        os.execvp("unshare", ["unshare", "--map-root-user", "--mount", sys.executable, *sys.argv])
    with tempfile.TemporaryDirectory() as folder:
        Benchmark(chosen_options, pathlib.Path(folder)).run()
