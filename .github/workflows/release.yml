# Builds and tests every wheel. A tag such as v1.2.3 also publishes them.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  sdist:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14"
      - run: make wheel
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test -f "dist/urlcore-${GITHUB_REF_NAME#v}.tar.gz"
      - name: Run the main job on the sdist's fallback
        run: |
          URLCORE_PURE=1 python -m pip install dist/*.tar.gz
          python tests/packaging/main_job.py interpreted
      - uses: actions/upload-artifact@v7
        with:
          name: sdist
          path: dist/*.tar.gz

  wheels:
    needs: sdist
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: sdist
      - name: Build from the sdist, and run the main job on each wheel
        shell: bash
        run: |
          tar -xzf urlcore-*.tar.gz --strip-components=1
          pipx run "cibuildwheel>=4,<5" --output-dir wheelhouse
      - uses: actions/upload-artifact@v7
        with:
          name: wheels-${{ matrix.os }}
          path: wheelhouse/*.whl

  publish:
    if: github.ref_type == 'tag'
    needs: wheels
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - uses: pypa/gh-action-pypi-publish@release/v1
