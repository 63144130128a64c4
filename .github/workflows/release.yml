# A tag such as v0.2.0 builds the packages, tries them on a bare system, and
# publishes them. Started by hand on a branch, it stops before publishing.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - name: Hold the tag to the version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(<runtime/version.txt)"
      - run: ./dev package
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/dist/*
          if-no-files-found: error

  try:
    needs: build
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: packages
          path: dist
      - run: packaging/try.sh dist

  publish:
    if: github.ref_type == 'tag'
    needs: try
    runs-on: ubuntu-latest
    environment: release
    permissions:
      contents: write
      id-token: write # PyPI trusts this workflow, so there is no token to keep.
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
          path: dist
      - run: mkdir wheels && cp dist/*.whl wheels
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: wheels
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --notes 'See CHANGELOG.md.'
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
