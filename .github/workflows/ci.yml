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
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # the API is compared with the release, and the snapshots with the base
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2 # for Lean
      - run: rustup component add clippy rustfmt
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - id: ci
        run: .ci/run
      # A failed test stops .ci/run before verify has marked the lines at fault.
      - name: Annotate the conjecture files
        if: failure() && steps.ci.outcome == 'failure'
        run: cargo xtask verify
      # HEAD is the pull request merged into its base, so its first parent is that base.
      - name: Summarise the changes to the snapshots
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        run: cargo xtask diff HEAD^1 HEAD >> "$GITHUB_STEP_SUMMARY"
