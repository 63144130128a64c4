"""Holds the command and the plugin to one file's FileCheck expectations."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "runtime" / "include"
DIAGNOSTIC = re.compile(r"^(?:\S.*?:\d+:\d+: )?(?:fatal )?(?:warning|error|note): .*\n", re.M)
FAULT = re.compile(r"warning: .*\[pool-[\w-]+\]$", re.M)


def run(command, **options):
    return subprocess.run(command, capture_output=True, text=True, errors="replace", **options)


def verify(name, result, status, args):
    """Returns whether the diagnostics and the exit status are as expected."""
    diagnostics = "".join(DIAGNOSTIC.findall(result.stdout))
    prefixes = args.check_prefixes.split(",")
    source = Path(args.file).read_text(errors="replace")
    problem = ""
    if result.returncode != status:
        problem = f"exit status {result.returncode}, not {status}"
    elif any(re.search(rf"\b{prefix}(-[A-Z]+(-\d+)?)?:", source) for prefix in prefixes):
        problem = run(
            ["FileCheck", args.file, "--allow-empty", "--allow-unused-prefixes", "--dump-input=never",
             f"--check-prefixes={args.check_prefixes}", "--implicit-check-not={{warning|error}}:"],
            input=diagnostics,
        ).stderr
    elif diagnostics:
        problem = "expected silence"
    if problem:
        print(f"The {name} failed: {problem}\nIts output:\n{diagnostics}{result.stderr}")
    return not problem


def main():
    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    flags = ["--", "-std=c++20", "-pthread", "-w", f"-idirafter{INCLUDE}", *words[split + 1:]]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--whole-program", action="store_true", help="other files could clear the findings")
    parser.add_argument("--checks", default="")
    parser.add_argument("--config", default="")
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--check-prefixes", "--check-prefix", default="CHECK")
    args = parser.parse_args(words[:split])

    command = run(["pooltidy", "check", "--allow-no-pool", args.file, "--checks", args.checks, "--config", args.config,
                   *(f"--set={size}" for size in args.set), *flags])
    tidy_config = {
        "Checks": f"-*,pool*,{args.checks}",
        "HeaderFilterRegex": ".*",
        "CheckOptions": {"pooltidy.Config": args.config, "pooltidy.Sizes": ";".join(args.set)},
    }
    load = run(["pooltidy", "plugin-path"]).stdout.strip()
    plugin = run(["clang-tidy", "--load", load, f"--config={tidy_config}", args.file, *flags])

    passed = [verify("command", command, 1 if FAULT.search(command.stdout) else 0, args)]
    if args.whole_program:
        args.check_prefixes = "NOTHING"
    passed.append(verify("plugin", plugin, 0, args))
    return 0 if all(passed) else 1


sys.exit(main())
