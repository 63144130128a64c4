"""Writes the shop's database in many ways, and compares each one's findings with the file given."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

SHOP = Path.cwd()
SOURCES = ["main.cpp", "pricing.cpp"]


def entry(file, flags="", compiler="g++", directory=SHOP, objects="build"):
    output = shlex.quote(f"{objects}/{Path(file).name}.o")
    return {"directory": str(directory), "file": str(file),
            "command": f"{compiler} {flags} -c {shlex.quote(str(file))} -o {output}"}


def program(flags="", **options):
    return [entry(file, flags, **options) for file in SOURCES]


def copy(name):
    folder = SHOP / name
    folder.mkdir()
    for file in [*SOURCES, "pool.h", "pricing.h"]:
        shutil.copy(file, folder)
    return folder


Path("needs.h").write_text("#ifndef GIVEN\n#error\n#endif\n")
Path("flags.rsp").write_text('-DGIVEN "-DTEXT=two words"\n')
Path("start.S").write_text(".globl start\nstart: ret\n")
Path("solver.f90").write_text("end\n")
Path("legacy.c").write_text("int class(int new) { return undeclared(new); }\n")
Path("link").symlink_to(SHOP)
awkward = copy("my shöp")
twin = copy("twin")
(twin / "main.cpp").write_text(Path("main.cpp").read_text().replace("pricing(requests)", "pricing(spare)"))
(twin / "pricing.cpp").write_text(Path("pricing.cpp").read_text() + "\n")

DATABASES = {
    "GCC's flags": program("-fno-gnu-unique -fconcepts-diagnostics-depth=2 -Werror -Wlogical-op -flto=4 "
                           "-fno-tree-vrp --param max-inline-insns-auto=9 -specs=absent -pedantic-errors"),
    "values that Clang rejects": program("-fsanitize=bounds-strict -fdiagnostics-format=json -mtune=intel "
                                         "-mfpmath=both"),
    "module mapper": program("-std=gnu++20 -MD -MT x.o -MF absent/x.d -fmodules-ts -fmodule-mapper=x.modmap "
                             "-fdeps-format=p1689r5 -x c++"),
    "Clang's module map": program("-std=c++20 @absent.modmap", compiler="clang++"),
    "plugins": program("-fplugin=absent.so -Xclang -load -Xclang absent.so -Xclang -add-plugin -Xclang absent"),
    "ccache": program(compiler="/usr/bin/ccache /usr/bin/c++"),
    "other launchers": program(compiler="env CCACHE_CPP2=1 ccache distcc g++"),
    "response file": program("@flags.rsp -include needs.h"),
    "flags for the preprocessor": program("-Wp,-DGIVEN -include needs.h"),
    "dependency file through the preprocessor": program("-Wp,-MD,absent/x.d"),
    "relative paths": [entry(f"../{file}", directory=SHOP / "build") for file in SOURCES],
    "relative directory": program(directory="."),
    "symbolic link": program(directory=SHOP / "link"),
    "spaces and letters": [entry(awkward / file, directory=awkward) for file in SOURCES],
    "listed twice": program() + program("-fPIC", objects="shared") + program(directory=SHOP / "link"),
    "other order": program()[::-1],
    "other languages": program() + [entry("legacy.c", compiler="gcc"), entry("start.S", compiler="gcc"),
                                    entry("solver.f90", compiler="gfortran")],
    "two programs": program() + program(directory=twin),
    **{standard: program(f"-std={standard}") for standard in ["c++11", "gnu++14", "c++17", "c++2a", "c++23"]},
}

clean = Path(sys.argv[1]).read_text()
wrong = 0
for name, entries in DATABASES.items():
    Path("variant.json").write_text(json.dumps(entries))
    run = subprocess.run(["pooltidy", "check", "-p", "variant.json"], capture_output=True, text=True)
    if run.returncode != 1 or run.stdout.replace(f"{awkward.name}/", "") != clean:
        print(f"{name}: status {run.returncode}\n{run.stdout}{run.stderr}")
        wrong += 1
sys.exit(wrong)
