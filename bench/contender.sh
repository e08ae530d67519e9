# shellcheck shell=bash
# One run of one fuzzer, unless it is done. Arguments: SECONDS NAME RUN. Leaves NAME-RUN/result.json.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"
seconds=$1 name=$2 run=$3
[[ ! -e $name-$run/result.json ]] || exit 0
rm -rf "$name-$run"
mkdir -p "$name-$run/ir"
cd "$name-$run"
touch failures failed compared

# A peer's loop appends to `compared` for each program, and "SECONDS SIGNATURE" to `failures`.
# Only the loop is timed. Afterwards ir/ gets each program with its configuration, for run_replay.
peer_result() {
    jq -nc --arg name "$name" --argjson cpu "$1" \
        --argjson instructions "$2" --argjson programs "$(wc -l <compared)" \
        --argjson bugs "$(cut -d ' ' -f 2- failures | sort -u | wc -l)" \
        --argjson first "$(awk '{ print $1; exit } END { if (!NR) print "null" }' failures)" \
        '{$name, $cpu, $programs, $instructions, $bugs, $first}'
}

csmith_loop() {
    local seed=$((run * 1000000))
    SECONDS=0
    while ((seed++, SECONDS < seconds)); do
        csmith --seed $seed -o $seed.c
        csmith_failure $seed | sed "s/.*/$SECONDS & $seed/" >>failures
    done
}

run_csmith() {
    local cpu source level
    cpu=$(cpu_seconds csmith_loop)
    for source in [0-9]*.c; do
        for level in O0 O2; do
            echo "; config: passes=default<$level> codegen=$level" >"ir/${source%.c}-$level.ll"
            csmith_clang -$level -Xclang -disable-llvm-passes -S -emit-llvm "$source" -o - \
                >>"ir/${source%.c}-$level.ll"
        done
    done
    mapfile -t compared < <(sed 's|.*|ir/&-O0.ll|' compared)
    peer_result "$cpu" "$(count_instructions /dev/null "${compared[@]}")"
}

stress_loop() {
    local seed=$((run * 1000000))
    SECONDS=0
    while ((seed++, SECONDS < seconds)); do
        "$LLVM_BIN/llvm-stress" -seed $seed -o ir/$seed.ll
        if ! stress_compiles ir/$seed.ll 2>errors; then
            echo "$SECONDS $(grep -o "^LLVM ERROR: [A-Za-z ]*\|Running pass '[^']*'" errors | xargs -0)" |
                paste -s >>failures
            echo $seed >>failed
        fi
        echo $seed >>compared
    done
}

run_stress() {
    local cpu
    cpu=$(cpu_seconds stress_loop)
    sed -i '1i ; config: passes=none codegen=O2' ir/*.ll
    peer_result "$cpu" "$(count_instructions ir/*.ll)"
}

# process_batch FOLDER START: START is how many of the run's seconds are gone.
process_batch() {
    local case
    SECONDS=$2
    for case in "$1"/*.ll; do
        ((SECONDS < seconds)) || return 0
        by_processes "$case" || echo "$SECONDS $case" >>suspects
        echo "$case" >>compared
    done
}

# Generating, interpreting and bucketing are left out of its time, in its favour.
run_processes() {
    local cpu time case batch=0 gone=0 start
    touch suspects
    while ((batch++, gone < seconds * 1000000)); do
        generate "batch$batch" $((run * 1000 + batch)) $((seconds / 2 + 1))
        start=${EPOCHREALTIME/./}
        cpu_seconds process_batch "batch$batch" $((gone / 1000000)) >>batch_seconds
        gone=$((gone + ${EPOCHREALTIME/./} - start))
    done
    cpu=$(jq -s add batch_seconds)
    while read -r case; do
        cp "$case" "ir/${case/\//-}"
    done <compared
    while read -r time case; do
        diverge reduce "$case" -o "$case.reduced" >>log 2>&1 || continue
        bash "$case.reduced/repro.sh" >>log 2>&1 || (($? != 1)) ||
            echo "$time $(head -n 1 "$case.reduced/report.md")" >>failures
    done <suspects
    peer_result "$cpu" "$(count_instructions ir/*.ll)"
    diverge internal coverage ir | jq -c '{name: "processes", blocks}'
}

# Not a fuzzer: counts the blocks of two that have finished, apart and together.
run_replay() {
    diverge internal coverage "../csmith-$run/ir" "../stress-$run/ir" |
        jq -c '{name: "csmith", blocks: .paths[0].blocks}, {name: "stress", blocks: .paths[1].blocks},
               {name: "both", blocks}'
}

# A bucket counts if it was reduced within the time, and stock tools show its bug.
run_campaign() {
    local start=$EPOCHSECONDS seen folder
    diverge fuzz -o campaign --time "${seconds}s" --jobs 1 --seed "$run" "$@" >>log 2>&1
    diverge status campaign --json >status.json
    jq -r '.findings[] | select(.reduced and (.flaky | not)) | "\(.first_seen) \(.folder)"' \
        status.json | while read -r seen folder; do
        bash "campaign/$folder/repro.sh" >>log 2>&1 || (($? != 1)) || echo $((seen - start))
    done >failures
    jq -c --arg name "$name" --slurpfile times failures \
        '{$name, cpu: .cpu_seconds, programs: .compared, instructions, bugs: ($times | length),
          first: ($times | min), blocks, share: .llvm_share, reducing: .cpu_by_stage.triage}' \
        status.json
}

case $name in
guided) run_campaign ;;
unguided) run_campaign --no-feedback ;;
*) "run_$name" ;;
esac >unfinished.json
mv unfinished.json result.json
