# shellcheck shell=bash
# What the parts of scripts/bench share. Each runs in an empty folder of its own.
set -euo pipefail
bench=$(dirname "${BASH_SOURCE[0]}")

diverge() {
    "$DIVERGE" "$@" --llvm "$BENCH_LLVM"
}

# cpu_seconds COMMAND...: prints the CPU time of the command and all its children.
cpu_seconds() {
    local TIMEFORMAT='%U %S'
    { time "$@" >>log 2>&1; } 2>&1 | awk '{ print $1 + $2 }'
}

# Of modules as LLVM prints them.
count_instructions() {
    cat "$@" | grep -cE '^  [^] ;]'
}

# tabulate FILTER FILE: runs jq over all the records, with the helpers of table.jq.
tabulate() {
    jq -rs -L "$bench" "include \"table\"; $1" "$2"
}

setting() {
    sed -nE "/^; config:/{s/ flags=.*//; s/.* $2=([^ ]*).*/\1/p}" "$1"
}

# by_processes CASE: judges a case as a script around stock tools would. Fails on a finding.
by_processes() {
    local input=$1 passes codegen cpu features flags runtime=()
    passes=$(setting "$1" passes) codegen=$(setting "$1" codegen)
    cpu=$(setting "$1" cpu) features=$(setting "$1" features)
    read -ra flags < <(sed -n 's/^; config:.* flags=//p' "$1" && echo)
    flags+=("-mcpu=${cpu:-x86-64}" "-mattr=$features")
    if grep -q '^define.* gc "' "$1" && ! grep -q 'gc\.statepoint\|rewrite-statepoints' "$1"; then
        passes=${passes/#none/verify},rewrite-statepoints-for-gc
    fi
    ! grep -q '@dv_gc_' "$1" || runtime=(runtime.o)
    if [[ $passes != none ]]; then
        timeout 10 "$LLVM_BIN/opt" "${flags[@]}" "-passes=${passes:-default<O2>}" "$1" -o case.bc ||
            return
        input=case.bc
    fi
    timeout 10 "$LLVM_BIN/llc" "${flags[@]}" "-${codegen:-O2}" -relocation-model=pic -filetype=obj \
        "$input" -o case.o || return
    cc case.o "${runtime[@]}" -no-pie -lstdc++ -lm -latomic -o case || return
    cmp -s "$1.expected" <(timeout 2 ./case || echo "status $?")
}

# generate FOLDER SEED COUNT: makes cases, with what the interpreter expects beside each.
generate() {
    local case
    cc -O2 -c "$(dirname "$DIVERGE")"/share/diverge/runtime/*.c -o runtime.o
    diverge gen -o "$1" --seed "$2" --count "$3" >>log
    for case in "$1"/*.ll; do
        { diverge run "$case" 2>/dev/null || echo "status $?"; } >"$case.expected"
        ! grep -q 'status 125$' "$case.expected" || rm "$case" "$case.expected"
    done
}

# on_every_core SECONDS: runs bench/contender.sh for each line of "NAME RUN", each on one core.
on_every_core() {
    local cores
    mapfile -t cores < <(taskset -cp $$ | sed 's/.*: //' | tr , '\n' |
        awk -F- '{ for (core = $1; core <= $NF; core++) print core }')
    # shellcheck disable=SC2016
    CORES=${cores[*]} xargs -L 1 -P "${#cores[@]}" --process-slot-var=SLOT bash -c \
        'cores=($CORES); exec taskset -c "${cores[SLOT]}" bash "$0" "$@"' "$bench/contender.sh" "$1"
}

csmith_clang() {
    timeout 60 "$LLVM_BIN/clang" -w -I/usr/include/csmith "$@"
}

# csmith_failure SEED: prints how SEED.c fails, if it does. Adds it to `compared` if it ran twice.
csmith_failure() {
    if ! csmith_clang -O0 "$1.c" -o slow || ! csmith_clang -O2 "$1.c" -o fast; then
        echo crash
    elif timeout 1 ./slow >expected; then
        cmp -s expected <(timeout 5 ./fast) || echo "wrong code"
        echo "$1" >>compared
    fi
}

stress_compiles() {
    timeout 10 "$LLVM_BIN/llc" -O2 -filetype=obj "$1" -o /dev/null
}
