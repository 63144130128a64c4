"""usage: edit_sequence.py POOLTIDY PROJECT SEED ROUNDS

Edits a copy of test/speed/Inputs/project at random. After each edit, the facts
and the findings from the cache must be those of a plain, fresh run.
"""

import os
import pathlib
import random
import re
import subprocess
import sys

from write_database import write_database

program, root, seed, rounds = sys.argv[1], pathlib.Path(sys.argv[2]), *map(int, sys.argv[3:])
flags = []


def swap(name, one, other, keep_time=False):
    path = root / name
    before, text = path.stat(), path.read_text()
    path.write_text(text.replace(one, other) if one in text else text.replace(other, one))
    assert path.read_text() != text
    if keep_time:
        assert path.stat().st_size == before.st_size
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def toggle(name, text):
    path = root / name
    path.unlink() if path.exists() else path.write_text(text)


def source():
    swap("src/main.cpp", "page(pages)", "page(parts)")


def shared_header():
    swap("include/jobs.h", "struct Header : Job {", "struct Header final : Job { int spare = 1;")


def same_size_and_time():
    swap("include/settings.h", "THREADS 1", "THREADS 2", keep_time=True)


def flag():
    flags[:] = [] if flags else ["-DTHREADS=5"]


def settings():
    toggle(".pooltidy.yaml", "sizes: {pages: 9}\n")


def source_file():
    toggle("src/extra.cpp", '#include "jobs.h"\nPool extra(3);\n')


def shadowing_header():
    toggle("src/settings.h", "#undef THREADS\n#define THREADS 7\n")


def missing_header():
    toggle("include/optional.h", "#pragma once\n")


def run(*arguments):
    done = subprocess.run([program, *arguments, "-p", root / "build"], capture_output=True, text=True)
    assert done.returncode in (0, 1, 2), done.stderr
    return done.returncode, done.stdout, done.stderr


def main():
    toggle("include/optional.h", "#pragma once\n")
    swap("src/header.cpp", "\nvoid", '#include "optional.h"\nvoid')
    edits = rounds * [source, shared_header, same_size_and_time, flag, settings, source_file, shadowing_header, missing_header]
    random.Random(seed).shuffle(edits)
    answers, hits = set(), 0
    for step, edit in enumerate(edits):
        edit()
        write_database(root, flags)
        status, facts, log = run("dump", "--verbose")
        hits += int(re.search(r"(\d+) from the cache", log)[1])
        plainly = ["--plain", "--cache-dir", root / f"empty-{step}"]
        assert (status, facts) == run("dump", *plainly)[:2], (step, edit.__name__)
        cached, fresh = run("check"), run("check", *plainly)
        assert cached == fresh, (step, edit.__name__, cached, fresh)
        answers.add(fresh)
    # The test is idle unless the cache is used and the answer moves.
    assert hits > len(edits) and len(answers) > 2, (hits, answers)


main()
