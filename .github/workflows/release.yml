name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - name: Test what needs no sandbox
        if: runner.os == 'macOS'
        run: env -u CI .ci/test-portable
      - name: Test
        if: runner.os == 'Linux'
        # With CI set, a test fails where it would skip for want of a tool, and these machines lack some.
        run: env -u CI cargo test --locked
      - run: release/build
      - run: release/try
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/dist-files/*

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: files
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" files/* --draft --repo "$GITHUB_REPOSITORY" --notes "See README.md."
        env:
          GH_TOKEN: ${{ github.token }}
