# shellcheck shell=bash
# How many planted faults each fuzzer finds, with one core for the same time. Arguments: RUNS SECONDS.
# shellcheck source=bench/planting.sh
source "$(dirname "$0")/planting.sh"
runs=$1 seconds=$2 faults_a_run=27

single=$PWD/single/$(basename "$stock")
mkdir -p single
cp "$stock" "$single"
if [[ ! -s sites ]]; then
    list_sites >unfinished && mv unfinished sites
fi

passes_seeds() {
    "$DIVERGE" check --llvm "$single" --passes O2 --inputs 1 "$bench"/../seeds/*/*.ll >>log 2>&1
}

# draw_sites RUN: from each area in turn. Nobody would ship a fault that breaks the simplest programs.
draw_sites() {
    local site drawn=0
    awk -v seed="$1" -v given="$BENCH_SITES" '
        BEGIN { srand(seed); while (given != "" && (getline line <given) > 0) wanted[line] }
        given == "" || $1 in wanted { print rand(), $0 }
    ' sites | sort -g | awk -v given="$BENCH_SITES" '{ $1 = given == "" ? turns[$4]++ : 0; print }' |
        sort -sn | cut -d ' ' -f 2- >candidates
    while ((drawn < faults_a_run)) && read -r site; do
        if with_fault "$single" "$site" passes_seeds; then
            echo "$site" && drawn=$((drawn + 1))
        fi
    done <candidates
}

# Each of these prints the fuzzer's failing inputs that fail on the library in the folder $1.
failing_guided() {
    jq -r '.findings[] | select(.flaky | not) | "guided-\($run)/campaign/\(.path)"' \
        --arg run "$run" "guided-$run/status.json" |
        { xargs -r "$DIVERGE" check --json --llvm "$1/$(basename "$stock")" || true; } |
        jq -r 'select(.verdict | test("wrong-code|compiler-|invalid-output")) | .file'
}

failing_csmith() {
    local seed
    awk '{ print $NF }' "csmith-$run/failures" | while read -r seed; do
        (cd "csmith-$run" && LD_LIBRARY_PATH=$1 csmith_failure "$seed" 2>>log) | sed "s/.*/$seed/"
    done
}

failing_stress() {
    local seed
    while read -r seed; do
        LD_LIBRARY_PATH=$1 stress_compiles "stress-$run/ir/$seed.ll" 2>>log || echo "$seed"
    done <"stress-$run/failed"
}

# A fault is found if some input of the fuzzer's fails with that fault alone, and not without it.
score() {
    local site area
    "failing_$1" "$PWD/single" | sort >fails_anyway
    while read -r site; do
        read -r _ _ area _ <<<"$site"
        with_fault "$single" "$site" "failing_$1" "$PWD/single" | sort | comm -23 - fails_anyway |
            jq -Rsc --arg name "$1" --argjson run "$run" --arg site "${site%% *}" --arg area "$area" \
                '{$name, $run, $site, $area, found: (length > 0)}'
    done <"sites-$run"
}

for run in $(seq "$runs"); do
    [[ ! -e scores-$run.json ]] || continue
    [[ -s sites-$run ]] || { draw_sites "$run" >unfinished && mv unfinished "sites-$run"; }
    faulty=$PWD/faulty/$(basename "$stock")
    mkdir -p faulty
    cp "$stock" "$faulty"
    plant "$faulty" <"sites-$run"
    printf "%s $run\n" guided csmith stress |
        BENCH_LLVM=$faulty LD_LIBRARY_PATH=$PWD/faulty on_every_core "$seconds"
    for name in guided csmith stress; do
        score $name
    done >unfinished
    mv unfinished "scores-$run.json"
done
rm -rf single faulty
cat scores-*.json >results.json
# shellcheck disable=SC2016 # The variables are jq's.
tabulate '
    def found($names): map(select(.found and (.name | IN($names[]))) | [.run, .site]) | unique | length;
    def planted: map([.run, .site]) | unique | length;
    def counts: planted, found(["guided"]), found(["csmith"]), found(["stress"]), found(["csmith", "stress"]);
    (["Area", "Planted", "diverge", "csmith", "llvm-stress", "Those two together"] | heading),
    (group_by(.area)[] | [.[0].area, counts] | row),
    (["All runs", counts] | row),
    "\nIn the median run, diverge found " +
    "\(group_by(.run) | map(100 * found(["guided"]) / planted) | median | round)% of the faults."
' results.json
