"""Writes a compile database for the working directory. Each argument is a file and its own flags."""

import json
import pathlib
import sys

here = pathlib.Path.cwd()
entries = []
for file, *flags in map(str.split, sys.argv[1:]):
    compiler = "cc" if file.endswith(".c") else "c++"
    arguments = [compiler, "-isystem", str(here.parent / "system"), *flags, "-c", file]
    entries.append({"directory": str(here), "file": file, "arguments": arguments})
(here / "compile_commands.json").write_text(json.dumps(entries))
