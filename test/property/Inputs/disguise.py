"""Renames every user identifier and deals the functions out to other files.

usage: disguise.py SEED FOLDER PROGRAM...

A PROGRAM is a source file or a folder of them. The findings must not change.
All the programs become one, a namespace each, so that the standard headers are
parsed only a few times.
"""

import random
import re
import string
import subprocess
import sys
from pathlib import Path

from findings import findings

FILES = 3
FIXED = set("""auto bool break catch char class const constexpr continue decltype default delete do double else
    explicit false for friend if inline int main namespace new nullptr operator private public return static stdout
    struct template this thread_local throw true try typename unsigned using void while""".split())
# Members of standard classes that the programs also use as names of their own.
LIBRARY_MEMBERS = {"count", "lock"}
TOKEN = re.compile(r"""(?P<kept>"[^"]*"|'[^']*'|\b\d\w*|\bstd(?:::\w+)+|\bPOOLTIDY_\w+)
                       |(?P<member>\.|->)?(?P<name>[A-Za-z_]\w*)""", re.X)
FUNCTION = re.compile(r"(?!template|inline|class|struct)(?:static )?(?P<head>(?:[\w:]+ )*(?P<name>[\w:~]+)\(.*?\)) \{")
VARIABLE = re.compile(r"^((?:POOLTIDY_\w+\(.*?\) )+|static |(?=thread_local))")


def read(program, includes):
    """The program's own code, without comments. Adds the rest to includes."""
    seen = set()

    def expand(path):
        if path in seen:
            return ""
        seen.add(path)
        text = path.read_text()
        includes.update(re.findall(r"#include <.*>", text))
        text = re.sub(r"#include <.*>|#pragma once", "", text)
        return re.sub(r'#include "(.*)"', lambda found: expand(path.parent / found[1]), text)

    text = "".join(map(expand, sorted(program.glob("*.cpp")) if program.is_dir() else [program]))
    return subprocess.run(["clang++", "-E", "-P", "-D__clang_analyzer__", "-xc++", "-"], input=text, text=True,
                          capture_output=True, check=True).stdout.replace("int main()", "int entry()")


def declarations(code):
    """Yields the lines of each top-level declaration."""
    lines, depth = [], 0
    for line in filter(str.strip, code.splitlines()):
        lines.append(line)
        depth += line.count("{") - line.count("}")
        if depth == 0 and line.endswith((";", "}")):
            yield lines
            lines = []


def separate(programs):
    """Returns the includes, the header's lines, and the lines of each function that can move."""
    includes, header, functions = set(), [], []
    for number, program in enumerate(programs):
        opening = f"namespace program{number} {{"
        header.append(opening)
        for first, *rest in declarations(read(program, includes)):
            if function := FUNCTION.match(first):
                header += [] if "::" in function["name"] else [function["head"] + ";"]
                functions.append([opening, first.removeprefix("static "), *rest, "}"])
            else:
                header += [VARIABLE.sub(lambda found: found[1].replace("static ", "") + "inline ", first), *rest]
        header.append("}")
    functions.append(["int main() {", *(f"program{number}::entry();" for number in range(len(programs))), "}"])
    return sorted(includes), header, functions


def analyse(folder, includes, header, sources, names):
    """Writes the files under new names, and gives their findings under the old ones.

    Each line is a pair: a number that it keeps wherever it goes, and its text.
    """
    def rename(token):
        is_kept = token["kept"] or (token["member"] and token["name"] in LIBRARY_MEMBERS)
        return token[0] if is_kept else (token["member"] or "") + names.get(token["name"], token["name"])

    folder.mkdir(parents=True, exist_ok=True)
    files = {"all.h": header, **sources}
    for name, lines in files.items():
        top = includes if name == "all.h" else ['#include "all.h"']
        (folder / name).write_text("\n".join([*top, *(TOKEN.sub(rename, text) for _, text in lines), ""]))
        files[name] = [None] * len(top) + lines
    old = {new: name for name, new in names.items()}
    return {(*files[Path(file).name][line - 1], re.sub(r"\w+", lambda word: old.get(word[0], word[0]), message), check)
            for file, line, message, check in findings(folder, sources)}


def main():
    chance, folder = random.Random(int(sys.argv[1])), Path(sys.argv[2])
    programs = list(map(Path, sys.argv[3:]))
    includes, header, functions = separate(programs)
    code = "\n".join(sum(functions, header))
    own = {token["name"] for token in TOKEN.finditer(code) if token["name"] and not token["member"]} - FIXED
    names = {name: "".join(chance.choices(string.ascii_letters, k=10)) for name in sorted(own)}

    numbers = iter(range(sys.maxsize))
    header, *functions = ([(next(numbers), text) for text in lines] for lines in [header, *functions])
    before = analyse(folder / "plain", includes, header, {"all.cpp": sum(functions, [])}, {})
    chance.shuffle(functions)
    dealt = {f"part{file}.cpp": sum(functions[file::FILES], []) for file in range(FILES)}
    after = analyse(folder / "disguised", includes, header, dealt, names)

    for finding in sorted(before ^ after):
        print("lost:" if finding in before else "gained:", *finding[1:])
    print(f"{len(names)} names changed, {len(functions)} functions moved, {len(before)} findings of these checks:")
    print(*sorted({finding[-1] for finding in before}), sep="\n")
    return before != after


sys.exit(main())
