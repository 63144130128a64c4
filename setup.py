"""What pre-commit installs for the pooltidy-wheel hook: nothing but this version's wheel.

packaging/build.sh makes that wheel. A pyproject.toml beside this file would make
pip fetch a build backend too, which a private folder of wheels may not have.
"""

from pathlib import Path

from setuptools import setup

VERSION: str = (Path(__file__).parent / "runtime/version.txt").read_text().strip()

setup(name="pooltidy-hook", version=VERSION, packages=[], install_requires=[f"pooltidy=={VERSION}"])
