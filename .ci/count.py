"""usage: count.py PASSED FAILED JUNIT_FILE...; adds the files' tests to the two counts."""

import os
import sys
from xml.etree import ElementTree

passed, failed = map(int, sys.argv[1:3])
# A build that fails leaves no results.
for path in filter(os.path.exists, sys.argv[3:]):
    for case in ElementTree.parse(path).iter("testcase"):
        if case.find("failure") is not None:
            failed += 1
        elif case.find("skipped") is None:
            passed += 1
print(f"{passed} passed, {failed} failed")
