name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95 --component clippy,rustfmt && rustup default 1.95
      # It installs the other systems' standard libraries.
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run

  binaries:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: cargo test --locked
      - run: python scripts/package.py
      - name: Every platform searches the same tree
        run: target/"$(rustc --print host-tuple)"/release/tabiya bench | awk 'END { print $1 }' | diff --strip-trailing-cr assets/bench.nodes -
      - uses: actions/upload-artifact@v6
        with:
          name: tabiya-${{ runner.os }}-${{ runner.arch }}
          if-no-files-found: error
          path: target/dist

  wheels:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Zig links against an old glibc, so that the wheel installs on older systems.
          - { os: ubuntu-24.04, flags: --zig --compatibility manylinux2014 }
          - { os: ubuntu-24.04-arm, flags: --zig --compatibility manylinux2014 }
          - { os: windows-latest }
          - { os: macos-latest }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install --requirement .ci/requirements.txt "maturin[zig]"
      - run: python scripts/package.py --wheel ${{ matrix.flags }}
      - run: pip install target/dist/*.whl && pytest
      - uses: actions/upload-artifact@v6
        with:
          name: tabiya-wheel-${{ runner.os }}-${{ runner.arch }}
          if-no-files-found: error
          path: target/dist

  npm:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal --target wasm32-unknown-unknown && rustup default stable
      - run: scripts/package.py wasm32-unknown-unknown
      - run: npm ci --prefix tests/browser --no-audit --no-fund --ignore-scripts
      - run: CHROMIUM=google-chrome tests/browser/wasm/run.sh target/dist/*.tgz
      - uses: actions/upload-artifact@v6
        with:
          name: tabiya-wasm
          if-no-files-found: error
          path: target/dist
