# shellcheck shell=bash
# Compute-heavy programs in both interpreters. Argument: RUNS.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

ours() { diverge run "$1" >ours.txt; }
theirs() { "$LLVM_BIN/lli" -force-interpreter "$1" >theirs.txt; }

for source in "$bench"/kernels/*.c; do
    name=$(basename "$source" .c)
    # lli's interpreter lacks most of the intrinsics that optimizing would bring in.
    "$LLVM_BIN/clang" -O0 -Xclang -disable-O0-optnone -S -emit-llvm "$source" -o - |
        "$LLVM_BIN/opt" -passes=mem2reg,simplifycfg -S -o "$name.ll"
    for _ in $(seq "$1"); do
        echo "{\"name\": \"$name\", \"ours\": $(cpu_seconds ours "$name.ll"),
               \"theirs\": $(cpu_seconds theirs "$name.ll")}"
        [[ -s ours.txt ]] && cmp ours.txt theirs.txt >&2 || exit 1
    done
done >results.json
tabulate '
    (["Program", "diverge run, s", "lli -force-interpreter, s", "Ratio"] | heading),
    (group_by(.name)[] | [.[0].name, (map(.ours) | median), (map(.theirs) | median),
                          (map(.theirs / .ours) | median)] | row)' results.json
