# The checkers have a prefix of their own: beside the build's libraries, clang-tools resolves to version 10.
channels: [conda-forge]
dependencies:
  - clang-tools=22
  - clang=22
  - ruff=0.16
  - mypy=2.3
  - shellcheck=0.11
