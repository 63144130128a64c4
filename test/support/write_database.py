"""usage: write_database.py FOLDER [FLAG...]

Writes FOLDER/build/compile_commands.json for FOLDER/src/*.cpp.
"""

import json
import pathlib
import sys


def write_database(folder, flags=()):
    folder = pathlib.Path(folder).absolute()
    build = folder / "build"
    build.mkdir(exist_ok=True)
    command = ["c++", "-std=c++17", f"-I{folder}/include", *flags, "-c"]
    entries = [
        {"directory": str(build), "file": str(path), "arguments": [*command, str(path)]}
        for path in sorted(folder.glob("src/*.cpp"))
    ]
    (build / "compile_commands.json").write_text(json.dumps(entries))


if __name__ == "__main__":
    write_database(sys.argv[1], sys.argv[2:])
