# Fuzzes each pull request to LLVM. Copy this to .github/workflows/ in your llvm-project, and set
# the repository variable DIVERGE_REPOSITORY to the OWNER/NAME of a copy of diverge.
name: diverge

on:
  pull_request:
    paths: ["llvm/lib/**", "llvm/include/**"]

permissions:
  contents: read

concurrency:
  group: diverge-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  patch:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 360
    defaults:
      run:
        shell: bash
    env:
      CCACHE_MAXSIZE: 2G
      CCACHE_COMPILERCHECK: content
    steps:
      # Without git, the checkout would be an archive with no history.
      - name: Install the tools
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends \
            ca-certificates git ccache cmake ninja-build g++ lld python3 zstd
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          echo "CCACHE_DIR=$RUNNER_TEMP/ccache" >> "$GITHUB_ENV"

      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          filter: blob:none
          persist-credentials: false

      - name: Find the merge base
        id: base
        env:
          TARGET: ${{ github.event.pull_request.base.sha }}
          DIVERGE_REPOSITORY: ${{ vars.DIVERGE_REPOSITORY }}
        run: |
          : "${DIVERGE_REPOSITORY:?set this repository variable to the OWNER/NAME of diverge}"
          base=$(git merge-base "$TARGET" HEAD)
          echo "commit=$base" >> "$GITHUB_OUTPUT"

      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.DIVERGE_REPOSITORY }}
          path: diverge
          persist-credentials: false

      - name: Build diverge
        run: diverge/scripts/build

      - uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/ccache
          key: diverge-ccache-${{ github.event.pull_request.head.sha }}
          restore-keys: diverge-ccache-

      - uses: actions/cache/restore@v4
        id: old
        with:
          path: build-old
          key: diverge-base-${{ steps.base.outputs.commit }}-${{ hashFiles('.github/workflows/*') }}

      # Both are built in one folder from one source path, so the second build compiles only what
      # the pull request changed, and the two differ in nothing else.
      - name: Build LLVM at the merge base and at the head
        env:
          BASE: ${{ steps.base.outputs.commit }}
          HEAD: ${{ github.event.pull_request.head.sha }}
        run: |
          build() {
            git checkout -q --detach "$1"
            cmake -S llvm -B build -G Ninja -DCMAKE_BUILD_TYPE=Release \
              -DLLVM_ENABLE_ASSERTIONS=ON -DLLVM_TARGETS_TO_BUILD=X86 -DLLVM_USE_LINKER=lld \
              -DLLVM_LINK_LLVM_DYLIB=ON -DLLVM_APPEND_VC_REV=OFF -DLLVM_INCLUDE_TESTS=OFF \
              -DCMAKE_C_COMPILER_LAUNCHER=ccache -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
            ninja -C build LLVM opt llc
            for part in LLVM opt llc; do
              cmake --install build --component "$part" --prefix "$PWD/$2"
            done
          }
          [[ -d build-old ]] || build "$BASE" build-old
          build "$HEAD" build-new

      # Saved before the fuzzing, so that a job with a finding keeps them too.
      - uses: actions/cache/save@v4
        if: steps.old.outputs.cache-hit != 'true'
        with:
          path: build-old
          key: ${{ steps.old.outputs.cache-primary-key }}

      - uses: actions/cache/save@v4
        if: always()
        with:
          path: ${{ runner.temp }}/ccache
          key: diverge-ccache-${{ github.event.pull_request.head.sha }}

      - name: Fuzz the change
        env:
          BASE: ${{ steps.base.outputs.commit }}
        run: |
          status=0
          diverge/build/diverge patch -o diverge-patch --llvm build-new --baseline build-old \
            --since "$BASE" --time 5m || status=$?
          if [[ -f diverge-patch/summary.md ]]; then
            cat diverge-patch/summary.md >> "$GITHUB_STEP_SUMMARY"
          fi
          if ((status == 3)); then
            echo "::warning::diverge never reached the changed code, so the change is untested."
            exit 0
          fi
          exit "$status"

      # As an archive, because an artifact cannot hold the colons in AFL++'s file names.
      - name: Pack the results
        if: always()
        run: if [[ -d diverge-patch ]]; then tar -czf diverge-patch.tar.gz diverge-patch; fi

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: diverge-patch
          path: diverge-patch.tar.gz
          if-no-files-found: ignore
