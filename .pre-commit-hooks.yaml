# Runs the pooltidy that is on the PATH.
- &hook
  id: pooltidy
  name: pooltidy
  description: Finds thread-pool misuse that touches the committed files.
  entry: pooltidy check
  language: system
  types_or: [c, c++]
  # One run sees the whole program and parses in parallel.
  require_serial: true

# The same, but it installs this version's wheel for itself; see setup.py.
- <<: *hook
  id: pooltidy-wheel
  language: python
