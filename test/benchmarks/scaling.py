#!/usr/bin/env python3
"""Shows how time and memory grow with a generated program, ten times over.

Each program has a nested wait, which a run must find. Before it waits, the task
goes through many files, a long chain of calls or a wide fan of them. Or there are
many executables on one library, many entry points or many tasks.
"""

import argparse
import pathlib
import shutil
import sys
import tempfile

from measure import measure

ROOT = pathlib.Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "test/support"))
from write_database import write_database  # noqa: E402


def function(number, callees):
    declarations = "".join(f"int step{each}(int);\n" for each in callees)
    calls = "".join(f"  value += step{each}(value);\n" for each in callees)
    return f"{declarations}int step{number}(int value) {{\n{calls}  return value + 1;\n}}\n"


def files(count):
    """A binary tree of calls, with a file for each function."""
    return [function(n, [c for c in (2 * n + 1, 2 * n + 2) if c < count]) for n in range(count)]


def chain(length):
    return ["".join(function(n, [n + 1][: length - n - 1]) for n in range(length))]


def fan(width):
    return [function(0, range(1, width)) + "".join(function(n, []) for n in range(1, width))]


def executables(count):
    """Each has a pool at namespace scope, and nests a wait through the library."""
    library = "void render(Pool &pool) { Page page(pool); pool.submit(page); sem_wait(&page.done); }\n"
    program = "void render(Pool &);\nstatic Pool pool(1);\nint main() { render(pool); }\n"
    return [function(0, []) + library] + [program] * count


def entries(count):
    """No main reaches them, and each waits for a task of its own on one pool."""
    entry = "void entry{0}() {{ Part<{0}> part; shared.submit(part); sem_wait(&part.done); }}\n"
    common = "Pool shared(4);\nvoid show(int);\ntemplate <int N> struct Part : Job { void run() override { show(N); } };\n"
    return [function(0, []) + common + "".join(map(entry.format, range(count)))]


def tasks(count):
    """Each has a nested wait of its own on one pool."""
    task = (
        "struct Task{0} : Job {{\n"
        "  void run() override {{ Header part; shared.submit(part); sem_wait(&part.done); }}\n}};\n"
    )
    submits = "".join(f"  shared.submit(*new Task{n});\n" for n in range(count))
    start = f"int main() {{\n{submits}}}\n"
    return [function(0, []), "static Pool shared(4);\n" + "".join(map(task.format, range(count))) + start]


SIZES = {files: 500, chain: 20, fan: 200, executables: 20, entries: 100, tasks: 50}


def generate(folder, sources):
    shutil.copytree(ROOT / "test/speed/Inputs/project", folder)
    page = folder / "src/page.cpp"
    page.write_text("int step0(int);\n" + page.read_text().replace("  Header header;", "  step0(0);\n  Header header;"))
    for number, text in enumerate(sources):
        (folder / f"src/step{number}.cpp").write_text('#include "jobs.h"\n' + text)
    write_database(folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pooltidy", default=ROOT / "build/bin/pooltidy")
    parser.add_argument("--files", type=int, default=SIZES[files], help="in the smaller program")
    parser.add_argument("--shape", action="append", choices=[shape.__name__ for shape in SIZES], help="default: all")
    parser.add_argument("-j", "--jobs", type=int, default=2)
    options = parser.parse_args()
    print("| Program | Run | Small | Large | Time | Memory |\n|---|---|---|---|---|---|")
    for shape, size in {**SIZES, files: options.files}.items():
        if options.shape and shape.__name__ not in options.shape:
            continue
        costs = []
        for scale in (size, 10 * size):
            with tempfile.TemporaryDirectory() as folder:
                project = pathlib.Path(folder, "project")
                generate(project, shape(scale))
                command = [options.pooltidy, "check", f"-j{options.jobs}", "-p", project / "build"]
                costs.append([measure(*command, statuses=[1]) for _ in range(2)])
        for run, small, large in zip(("cold", "nothing changed"), *costs):
            print(
                f"| {shape.__name__}: {size}, {10 * size} | {run} "
                f"| {small.cpu:.2f} s, {small.megabytes:.0f} MB | {large.cpu:.2f} s, {large.megabytes:.0f} MB "
                f"| {large.cpu / small.cpu:.1f}× | {large.megabytes / small.megabytes:.1f}× |",
                flush=True,
            )


if __name__ == "__main__":
    main()
