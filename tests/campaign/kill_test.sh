# shellcheck shell=bash
# kill -9 at random moments loses nothing and leaves nothing behind.
# DIVERGE_TEST_KILL_ROUNDS sets the number of rounds.
source tests/campaign/campaigns.sh

RANDOM=${DIVERGE_TEST_SEED:-1}
folder=$scratch/campaign
touch "$scratch/ids" "$scratch/corpus" "$scratch/fuzzers"

remember() {
    query "$folder" '.findings[] | .id, .aliases[]' >>"$scratch/ids"
    find "$folder" -path "$folder/corpus/*.ll" >>"$scratch/corpus"
}

check_folder() {
    local lost file
    [[ -s $scratch/ids && -s $scratch/corpus ]] || fail "there was nothing to lose"
    lost=$(comm -23 <(sort -u "$scratch/ids") <(query "$folder" '.findings[] | .id, .aliases[]' | sort))
    [[ -z $lost ]] || fail "lost the buckets $lost"
    while read -r file; do
        [[ -s $file ]] || fail "lost $file"
    done < <(sort -u "$scratch/corpus" && query "$folder" '.findings[].path' | sed "s|^|$folder/|")
    find "$folder" -name '*.json' -print0 | xargs -0 -n 1 jq -e type >/dev/null ||
        fail "a JSON file does not parse"
    # The fifth column is the pid that made the segment.
    ! awk '{ print $5 }' /proc/sysvipc/shm | grep -xFf "$scratch/fuzzers" ||
        fail "a shared-memory segment is left"
}

plant_finding "$scratch/seeds" planted
start_campaign "$folder" --seeds "$scratch/seeds"
wait_until holds "$folder" '.execs > 0 and (.findings | length) > 0'

# afl-fuzz's command line names the worker too.
find_victims() {
    mapfile -t victims < <(comm -23 <(processes_running "$1" | sort) \
        <([[ $1 == afl-fuzz ]] || processes_running afl-fuzz | sort))
    ((${#victims[@]}))
}

# Whatever else dies, the campaign goes on, and reports no bug for it.
for victim in "internal breed" "internal work" "afl-fuzz" "internal sort"; do
    wait_until find_victims "$victim"
    processes_running afl-fuzz >>"$scratch/fuzzers"
    kill_pids "${victims[@]}"
    wait_until find_victims "$victim"
done
execs=$(query "$folder" .execs)
wait_until holds "$folder" ".execs > $execs + 100"
expect "$folder" '.running and .restarts >= 3 and all(.findings[]; .reason | test("KILL|Killed") | not)'

for ((round = 1; round <= ${DIVERGE_TEST_KILL_ROUNDS:-3}; round++)); do
    sleep "$((RANDOM % 3)).$((RANDOM % 100))"
    remember
    processes_running afl-fuzz >>"$scratch/fuzzers"
    if ((round % 2)); then kill_campaigns; else kill_pids "$campaign"; fi
    wait "$campaign" 2>/dev/null && fail "round $round: the campaign had ended by itself"
    wait_until nothing_runs
    check_folder
    plant_finding "$scratch/seeds" "planted-$round"
    start_campaign "$folder" --seeds "$scratch/seeds"
done

execs=$(query "$folder" .execs)
wait_until holds "$folder" ".running and .execs > $execs"
stop_campaign TERM 0
check_folder
# The lit test of a verifier bug is no case, and is broken on purpose.
mapfile -t findings < <(find "$folder/findings" -name '*.ll' ! -name test.ll)
expect_status 0 "$DIVERGE" internal coverage "$folder/corpus" "${findings[@]}" \
    --config "passes=none codegen=O0"
jq -e '.verdicts | .agree > 0 and .["invalid-input"] == null' "$scratch/out" >/dev/null ||
    fail "a case does not parse: $(jq .verdicts "$scratch/out")"
