# Runs the pooltidy that is on the PATH.
- &hook
  id: pooltidy
  name: pooltidy
  description: Finds thread-pool misuse that a commit causes or touches.
  entry: pooltidy check --commit
  language: system
  files: '\.(c|cc|cpp|cxx|c\+\+|C|cppm|cu|cuh|hip|h|hh|hpp|hxx|h\+\+|H|ipp|tpp|tcc|txx|inl|inc|def)$'
  # A commit that only deletes a file, or changes the settings, names none.
  always_run: true
  # One run sees the whole program and parses in parallel.
  require_serial: true

# The same, but it installs this version's wheel for itself; see setup.py.
- <<: *hook
  id: pooltidy-wheel
  language: python
