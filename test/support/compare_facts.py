#!/usr/bin/env python3
"""Checks that the parsing shortcuts change no fact.

usage: compare_facts.py POOLTIDY ARGUMENT...

Dumps the facts of a program with and without the shortcuts, and compares them
entry by entry. A shared header may hold instantiations that a file alone would
not make, so it may add inline functions and what they refer to, and complete a
type. Any other difference is printed, and makes the status 1.
"""

import collections
import difflib
import re
import subprocess
import sys


def units(command):
    """Yields each unit's name and its entries, which are lists of lines."""
    name, lines = None, []
    with subprocess.Popen(command, stdout=subprocess.PIPE, errors="replace") as dump:
        for line in dump.stdout:
            if line.startswith("unit "):
                if name:
                    yield name, entries("".join(lines))
                name, lines = line[5:-1], []
            else:
                lines.append(line)
    if dump.returncode != 0:
        sys.exit(f"{' '.join(command)} failed")
    if name:
        yield name, entries("".join(lines))


def entries(text):
    # A closure is numbered by its place in the table; its key names it.
    closures = dict(re.findall(r"^type (closure\.\d+) \[(.*)\]", text, re.M))
    text = re.sub(r"closure\.\d+", lambda found: closures[found[0]], text)
    table = {}
    for entry in re.split(r"\n+(?! )", text):
        first = entry.partition("\n")[0]
        key = re.search(r" \[(\D.*)\]", first)
        if entry:
            table[(first.split()[0], key[1]) if key else first] = entry.split("\n")
    return table


def only_completes(plain, short):
    """Whether a type has gained its members, or more call operators."""
    if not plain[0].startswith("type "):
        return False
    gained = collections.Counter(short) - collections.Counter(plain)
    return " complete" not in plain[0] or (
        set(plain) <= set(short) and all("call-operator" in line for line in gained)
    )


def may_be_added(key, short):
    if key[0] != "function":
        return True
    return re.search(r" (inline|internal|synthetic)\b", short["callee", key[1]][0])


def main(program, *arguments):
    dump = [program, "dump", "--verbose"]
    counts = collections.Counter()
    for (name, plain), (other, short) in zip(
        units([*dump, "--plain", *arguments]), units([*dump, *arguments]), strict=True
    ):
        assert name == other
        counts["files"] += 1
        for key in {**plain, **short}:
            before, after = plain.get(key, []), short.get(key, [])
            if before == after:
                counts["equal"] += 1
            elif only_completes(before, after) if before else may_be_added(key, short):
                counts["added"] += 1
            else:
                counts["different"] += 1
                print(*difflib.unified_diff(before, after, name, lineterm=""), sep="\n")
    print(", ".join(f"{counts[n]} {n}" for n in ("files", "equal", "added", "different")))
    return counts["different"] != 0 or counts["equal"] == 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
