"""usage: workflows.py FOLDER

actionlint reads only workflows. This writes, as workflows, the steps of the
action and the manual's recipes, which then use the action of this checkout.
"""

import re
import sys
from pathlib import Path

import yaml

ROOT: Path = Path(__file__).resolve().parent.parent


def action_as_workflow() -> str:
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    inputs = {name: {"type": "string", **fields} for name, fields in action["inputs"].items()}
    outputs = {name: fields["value"] for name, fields in action["outputs"].items()}
    job = {"runs-on": "ubuntu-latest", "outputs": outputs, "steps": action["runs"]["steps"]}
    return yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}})


def recipes() -> list[str]:
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.S)
    return [re.sub(r"OWNER/pooltidy@\S+", "./", block) for block in blocks if "runs-on" in block]


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "action.yml").write_text(action_as_workflow())
    (recipe,) = recipes()
    (folder / "recipe.yml").write_text(recipe)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
