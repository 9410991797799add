name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm # Debian, for its Chromium
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the summary compares two revisions
      - run: rustup component add clippy rustfmt
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - id: ci
        run: .ci/run
      # A failed test stops .ci/run before verify has marked the lines at fault.
      - name: Annotate the conjecture files
        if: failure() && steps.ci.outcome == 'failure'
        run: cargo xtask verify
      - name: Summarise the changes to the snapshots
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: cargo xtask diff "$BASE" HEAD >> "$GITHUB_STEP_SUMMARY"
