name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: nightly

jobs:
  fuzz:
    name: LLVM ${{ matrix.llvm }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        llvm: [19, 22]
    steps:
      - uses: actions/checkout@v4

      # A cache entry cannot be replaced, so each night saves a new one and restores the newest.
      - uses: actions/cache/restore@v4
        with:
          path: nightly-state
          key: campaign-${{ matrix.llvm }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: campaign-${{ matrix.llvm }}-

      - run: scripts/nightly --llvm ${{ matrix.llvm }} --time 1h

      - if: always()
        run: cat nightly-out/summary.md >> "$GITHUB_STEP_SUMMARY"

      - if: always()
        uses: actions/cache/save@v4
        with:
          path: nightly-state
          key: campaign-${{ matrix.llvm }}-${{ github.run_id }}-${{ github.run_attempt }}

      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: llvm-${{ matrix.llvm }}
          path: nightly-out
