"""Set-up for the lit tests. test/README.md describes the substitutions."""

import os
import pathlib
import shlex
import sys
import sysconfig

import lit.formats

config.name = "pooltidy"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cpp", ".test"]
config.excludes = ["Inputs", "benchmarks", "runtime", "support", "unit"]
config.test_source_root = os.path.join(config.source_dir, "test")
config.test_exec_root = os.path.join(config.build_dir, "test")

bin_dir = os.path.join(config.build_dir, "bin")
# conda-forge keeps FileCheck and its kin here.
llvm_utilities = os.path.join(config.llvm_tools_dir, "../libexec/llvm")
config.environment["PATH"] = os.pathsep.join(
    [bin_dir, config.llvm_tools_dir, llvm_utilities, config.environment["PATH"]]
)
# The test of the packages builds a clone, and should find it in the cache.
for name in ["CCACHE_DIR", "CMAKE_BUILD_PARALLEL_LEVEL", "HOME", "LANG", "LC_ALL", "XDG_CACHE_HOME"]:
    if name in os.environ:
        config.environment[name] = os.environ[name]

if config.llvm_major >= 22:
    config.available_features.add("lsp")
if os.path.exists(os.path.join(config.build_dir, "test/fuzz/StoredFuzzer")):
    config.available_features.add("fuzzer")
if os.path.exists(os.path.join(config.source_dir, ".git")):
    config.available_features.add("git-checkout")
# Bear talks to itself by that name, which a bare root does not define.
if os.path.exists("/etc/hosts") and "localhost" in pathlib.Path("/etc/hosts").read_text():
    config.available_features.add("localhost")
# These tests download from the npm registry, so they run only when asked to.
if os.environ.get("POOLTIDY_TEST_NPM"):
    config.available_features.add("npm")
    config.environment = {**os.environ, **config.environment}


def script(name):
    path = os.path.join(config.test_source_root, "support", name)
    return shlex.join([sys.executable, path])


def system_headers(*folders):
    arch = sysconfig.get_config_var("MULTIARCH")
    return " ".join(f"-isystem /usr/{folder.format(arch)}" for folder in folders)


config.substitutions += [
    ("%qt", system_headers("include/{}/qt6", "include/{}/qt6/QtCore")),
    ("%glib", system_headers("include/glib-2.0", "lib/{}/glib-2.0/include")),
    ("%check_pooltidy", script("check_pooltidy.py")),
    ("%compare_facts", script("compare_facts.py") + " %pooltidy"),
    ("%write_database", script("write_database.py")),
    ("%python", shlex.quote(sys.executable)),
    ("%pooltidy", shlex.quote(os.path.join(bin_dir, "pooltidy"))),
    ("%hangs", script("oracle.py") + " hangs"),
    ("%goes_wrong", script("oracle.py") + " goes-wrong"),
    ("%finishes", script("oracle.py") + " finishes"),
    ("%exits", script("exits.py")),
    ("%plugin", shlex.quote(os.path.join(config.build_dir, "lib/pooltidy/pooltidy.so"))),
    ("%llvm", str(config.llvm_major)),
    ("%werror", config.werror),
    ("%root", shlex.quote(config.source_dir)),
    ("%build", shlex.quote(config.build_dir)),
]
