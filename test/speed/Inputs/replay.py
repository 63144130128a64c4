"""usage: replay.py POOLTIDY PROJECT SEED

Makes and undoes each edit below, in a random order, to a copy of ./project.
"""

import pathlib
import random
import subprocess
import sys

from write_database import write_database

program, root, seed = sys.argv[1], pathlib.Path(sys.argv[2]), int(sys.argv[3])

EXTRA = """\
#include "jobs.h"
#include <pooltidy/annotations.h>
void note(int line);
struct Options { int threads = 2; };
struct Quiet : Header { /*override*/ };
int spare = 0;
int unused(int n) { return n + 1; }
void tune(Options &options) { /*tune*/ }
void library(Job &job) {
  note(__LINE__);
  Options options;
  /*annotation*/ Pool own(options.threads + spare);
  Quiet quiet;
  own.submit(quiet);
  own.submit(job);
}
/*one*/
/*other*/
"""
UNREAD = [
    ("src/page.cpp", "void Page", "\n\n  void Page"),
    ("include/pool.h", "struct Job", "// A line.\nstruct Job"),
    ("src/extra.cpp", "void note", "\nvoid note"),
    ("src/extra.cpp", "return n + 1;", "while (n < 9) n *= 2;\nreturn n + 1;"),
    ("src/extra.cpp", "/*one*/", "int added() { return 7; }"),
]
READ = [
    ("src/main.cpp", "pages(THREADS)", "pages(THREADS + 1)"),
    ("src/main.cpp", "parts(1)", "parts(3)"),
    ("src/page.cpp", "sem_wait", "sem_trywait"),
    ("src/header.cpp", "run() {", "run() { sem_post(&done);"),
    ("src/extra.cpp", "threads = 2", "threads = 3"),
    ("src/extra.cpp", "spare = 0", "spare = 1"),
    ("src/extra.cpp", "/*override*/", "void run() override {}"),
    ("src/extra.cpp", "/*annotation*/", "POOLTIDY_THREADS(8)"),
    # The solver never enters tune(), but it asks whether a field can change.
    ("src/extra.cpp", "/*tune*/", "options.threads = 4;"),
    ("src/extra.cpp", "/*other*/", "void entry() { Pool more(5); Header job; more.submit(job); }"),
]


def run(*arguments):
    done = subprocess.run([program, *arguments, "--verbose", "-p", root / "build"], capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout, "the last report still holds" in done.stderr


def main():
    (root / "src/extra.cpp").write_text(EXTRA)
    write_database(root, [])
    run("check")
    edits = 2 * (UNREAD + READ)
    random.Random(seed).shuffle(edits)
    made, answers = set(), set()
    for edit in edits:
        name, *texts = edit
        old, new = reversed(texts) if edit in made else texts
        made ^= {edit}
        text = (root / name).read_text()
        assert old in text, edit
        (root / name).write_text(text.replace(old, new, 1))
        findings, was_replayed = run("check")
        assert was_replayed == (edit in UNREAD), edit
        assert findings == run("check", "--no-cache")[0], edit
        assert run("pools")[0] == run("pools", "--no-cache")[0], edit
        answers.add(findings)
    assert len(answers) > 3, answers


main()
