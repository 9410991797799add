name: Slow files

on:
  pull_request:
    paths: ["conjectures/**", "snapshots/**"]
  schedule:
    - cron: "17 3 * * 0"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2 # the merge commit of a pull request, and its base
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      # The timeouts leave time to say what was decided.
      - name: Verify the files that the pull request touches
        if: github.event_name == 'pull_request'
        run: .ci/touched HEAD^1 cargo xtask verify --timeout 5h
      - name: Verify every file
        if: github.event_name != 'pull_request'
        run: cargo xtask verify --slow --timeout 5h

  lean:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run corpus_in_lean
