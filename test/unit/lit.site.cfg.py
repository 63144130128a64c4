"""Runs the GoogleTest programs in the folder that this file is copied to."""

import os

import lit.formats

config.name = "pooltidy-unit"
config.test_source_root = config.test_exec_root = os.path.dirname(__file__)
config.test_format = lit.formats.GoogleTest(".", "Tests")
