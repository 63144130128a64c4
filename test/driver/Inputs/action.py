"""usage: action.py REPOSITORY [INPUT=VALUE...]

Runs the shell steps of the repository's action as a runner would, and prints what each other step would be given.
"""

import os
import pathlib
import re
import subprocess
import sys

import yaml

repository = pathlib.Path(sys.argv[1]).resolve()
action = yaml.safe_load((repository / "action.yml").read_text())
temporary = pathlib.Path(os.environ["RUNNER_TEMP"])
context = {"runner.temp": str(temporary), "github.sha": "COMMIT"}
context |= {f"inputs.{name}": fields["default"] for name, fields in action["inputs"].items()}
context |= dict(f"inputs.{argument}".split("=", 1) for argument in sys.argv[2:])


def expand(text):
    return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: context.get(match[1], ""), text)


def holds(condition):
    tests = (re.fullmatch(r"(\S+) ([=!])= '(.*)'", test).groups() for test in condition.split(" && "))
    return all((context.get(name, "") == value) == (sign == "=") for name, sign, value in tests)


for step in action["runs"]["steps"]:
    if "if" in step and not holds(step["if"]):
        continue
    if "uses" in step:
        print(step["uses"], *(f"{name}={expand(value)}" for name, value in step["with"].items()), flush=True)
        continue
    outputs = temporary / "outputs"
    outputs.write_text("")
    variables = {name: expand(value) for name, value in step.get("env", {}).items()}
    status = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", expand(step["run"])],
        cwd=expand(step.get("working-directory", ".")),
        env={**os.environ, **variables, "GITHUB_ACTION_PATH": str(repository), "GITHUB_OUTPUT": str(outputs)},
    ).returncode
    if status:
        sys.exit(status)
    context |= dict(f"steps.{step['id']}.outputs.{line}".split("=", 1) for line in outputs.read_text().splitlines())
