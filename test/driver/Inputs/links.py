"""Lists the links that lead to no file within FOLDER, or to no heading.

usage: links.py FOLDER PAGE...
"""

import re
import sys
from pathlib import Path


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"^#+ (.*)", prose(page), re.M)}


def leads_somewhere(page, link):
    file, _, anchor = link.partition("#")
    target = (page.parent / file if file else page).resolve()
    return target.is_relative_to(folder) and target.exists() and (not anchor or anchor in anchors(target))


folder = Path(sys.argv[1]).resolve()
broken = [
    f"{page}: {link}"
    for page in map(Path, sys.argv[2:])
    for link in re.findall(r"\]\(([^):]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    if not leads_somewhere(page, link)
]
print(*broken, sep="\n")
sys.exit(bool(broken))
