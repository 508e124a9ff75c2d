# Builds the archives, wheels and npm tarballs of each platform. For a tag, attaches them to a draft release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu runners, because the executables require the glibc with which they are built.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15-intel, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: python -m pip install "maturin>=1.8,<2"
      - run: packaging/build-release.sh dist
      - name: Run the main job from the wheel and from the npm tarballs
        run: |
          cd "$RUNNER_TEMP"
          echo 'requests.get(url)' >example.py
          python -m pip install --no-index --find-links "$GITHUB_WORKSPACE/dist" ast-find
          ast-find 'call(prop="get")' example.py | grep -F requests.get
          npm install --no-audit --no-fund "$GITHUB_WORKSPACE"/dist/ast-find-*.tgz
          node node_modules/ast-find/bin/ast-find.js 'call(prop="get")' example.py | grep -F requests.get
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: artifacts
      - name: Create the draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          # Each runner packs the launcher and the pi package; those from Linux have Unix line endings and modes.
          mkdir dist
          for directory in artifacts/{windows,macos,ubuntu}*; do cp "$directory"/* dist; done
          (cd dist && sha256sum -- * >../SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "$GITHUB_REF_NAME" SHA256SUMS dist/*
