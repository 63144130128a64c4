"""usage: gate.py SEED STEPS

Makes a project in the working directory, and flips one of its switches at each step.
"""

import json
import random
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlparse

from findings import ROOT, WARNING
from lsp_client import Server

ACME = ROOT / "test/checks/Inputs"
SOURCES = ["main.cpp", "store.cpp", "guard.cpp", "wrap.cpp", "report.cpp"]

# Each switch has a text for off and for on, and is marked @name@ in one file.
SWITCHES = {
    "constant": ("8", "1"),
    "guard": ("false", "true"),
    "decorator": ("aside.submit([&pool] { flush(pool); })", "flush(pool)"),
    "timed": ("try_wait", "wait"),
    "setting": ("8", "1"),
    "second": ("", "pool.submit([] {}).wait();"),
    "other": ("", "audits.submit([&] { flush(audits); });"),
    "nesting": ("", "links.take(), links.give_back();"),
    "comment": ("// NOLINT(pool-nested-wait)", ""),
    "padding": ("", "\n\n// Moves the lines below."),
}
FILES = {
    ".pooltidy.yaml": (ACME / "acme.yaml").read_text() + "sizes:\n  report_threads: @setting@\n",
    "limits.h": "constexpr int kThreads = @constant@;\n",
    "finish.ipp": "template <class Ticket> void finish(Ticket ticket) { ticket.@timed@(); }\n",
    "guard.cpp": "bool may_flush() { return @guard@; }\n",
    "wrap.cpp": """#include "acme.h"
void flush(acme::Pool &pool);
static acme::Pool aside(64);
void wrapped(acme::Pool &pool) { @decorator@; }
""",
    "store.cpp": """#include "acme.h"
@padding@
void flush(acme::Pool &pool) {
  pool.submit([] {}).wait(); @comment@
}
""",
    "report.cpp": """#include "acme.h"
#include "finish.ipp"
int report_threads = 8;
static acme::Database links(1);
void report() {
  acme::Pool reports(report_threads), exports(1);
  reports.submit([&] {
    reports.submit([] {}).wait();
  });
  exports.submit([&] {
    links.take();
    @nesting@
    links.give_back();
    finish(exports.submit([] {}));
  });
}
""",
    "main.cpp": """#include "acme.h"
#include "limits.h"
bool may_flush();
void flush(acme::Pool &pool), wrapped(acme::Pool &pool), report();
int main() {
  acme::Pool pool(kThreads), guarded(1), plain(1), audits(1);
  pool.submit([&] {
    flush(pool);
    @second@
  });
  if (may_flush())
    guarded.submit([&] { flush(guarded); });
  plain.submit([&] { wrapped(plain); });
  @other@
  report();
}
""",
}


def run(*command, statuses=(0,)):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode in statuses, (command, history, done.returncode, done.stdout, done.stderr)
    return done.stdout


def write(state):
    for name, text in FILES.items():
        Path(name).write_text(re.sub(r"@(\w+)@", lambda mark: SWITCHES[mark[1]][state[mark[1]]], text))


def commit():
    run("git", "add", ".")
    run("git", "-c", "user.name=test", "-c", "user.email=test", "commit", "-qm", "step", "--allow-empty")
    run("pooltidy", "check", "--write-baseline", "build/known.yaml")


def warnings(output):
    return sorted((Path(file).name, int(line), text) for file, line, text, _ in WARNING.findall(output))


def faults(output):
    """Names each by its file, its line's text and its pool, which moving it leaves alone."""
    named = set()
    for said in output.splitlines():
        if warning := WARNING.search(said):
            file = Path(warning[1])
            place = file.name, file.read_text().splitlines()[int(warning[2]) - 1].split("//")[0].strip()
            named.add((*place, re.search("'.*?'", warning[3])[0]))
        elif further := re.search("note: the same fault shows on ('.*?')", said):
            named.add((*place, further[1]))
    return named


def hook():
    """Runs the command of the hook's definition, on the files that it would be given."""
    definition = (ROOT / ".pre-commit-hooks.yaml").read_text()
    entry, files = re.search(r"entry: (.*)", definition)[1], re.search(r"files: '(.*)'", definition)[1]
    return [*shlex.split(entry), *(name for name in run("git", "diff", "--name-only").split() if re.search(files, name))]


def shown_in_editor():
    # Once the second round has begun to answer, all the marks of the first have come.
    server.edit("acme.h", header)
    server.edit("acme.h", header)
    latest = {message["params"]["uri"]: message["params"]["diagnostics"] for message in server.seen
              if message.get("method") == "textDocument/publishDiagnostics"}
    return sorted((Path(unquote(urlparse(uri).path)).name, mark["range"]["start"]["line"] + 1, mark["message"])
                  for uri, marks in latest.items() for mark in marks)


signal.alarm(900)  # An answer that never comes must fail, not hang.
seed, steps = map(int, sys.argv[1:])
chance, history = random.Random(seed), []
state = dict.fromkeys(SWITCHES, False)

header = (ACME / "acme.h").read_text().replace("void wait();", "void wait();\n  bool try_wait();")
Path("acme.h").write_text(header)
Path(".gitignore").write_text("build\n")
Path("build").mkdir()
Path("build/compile_commands.json").write_text(json.dumps(
    [{"directory": str(Path.cwd()), "file": name, "command": f"c++ -c {name} -o build/{name}.o"} for name in SOURCES]))
plugin = run("pooltidy", "plugin-path").strip()
run("git", "init", "-q")
write(state)
commit()
base = faults(run("pooltidy", "check"))
server = Server()
server.edit("acme.h", header, opening=True)

stopped = passed = 0
for _ in range(steps):
    # Faults are switched on more often than off, so that they meet each other.
    switch = chance.choices(list(state), [1 if on else 3 for on in state.values()])[0]
    state[switch] = not state[switch]
    history.append(switch)
    write(state)
    output = run("pooltidy", "check", statuses=(0, 1))
    found = warnings(output)
    gates = [["pooltidy", "check", "--since", "HEAD"], hook(), ["pooltidy", "check", "--baseline", "build/known.yaml"]]
    changed = set(run("git", "diff", "--name-only").split())
    if faults(output) - base:
        stopped += 1
        for gate in gates:
            run(*gate, statuses=(1,))
    elif changed <= {"limits.h", "guard.cpp", ".pooltidy.yaml"}:
        # No finding has a note in these, so one that is old must not stop the change.
        passed += 1
        for gate in gates[:2]:
            run(*gate)

    assert shown_in_editor() == found, (history, shown_in_editor(), found)
    run("pooltidy", "index")
    tidy = run("clang-tidy", "--load", plugin, "--config={Checks: '-*,pool-*', HeaderFilterRegex: .}", "-p", "build", *SOURCES)
    assert warnings(tidy) == found, (history, tidy, found)
    if chance.random() < 0.7:
        commit()
        base = faults(output)

server.process.stdin.close()
server.process.wait()
print(f"{stopped} changes had a new finding, and {passed} were let through")
assert stopped >= steps // 4, "the test is idle"
