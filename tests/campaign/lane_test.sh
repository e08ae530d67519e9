# shellcheck shell=bash
# A seeded campaign runs the fast lane, counts it apart from the programs, and keeps its parents.
source tests/campaign/campaigns.sh

folder=$scratch/campaign
start_campaign "$folder" --seeds tests/lane/data --triage 0
wait_until holds "$folder" '.lane_mutants > 1000 and .lane_parents > 3 and .execs > 5'
stop_campaign INT 0
expect_text "changed and compared" "$scratch/log"
expect "$folder" '.lane_mutants > 5 * .execs and .lane_compared > 0 and
    .lane_compared <= .lane_changed and .lane_changed <= .lane_mutants and
    .lane_inputs > .lane_compared and .lane_microseconds < 1e6 * .cpu_seconds and
    .execs == ([.verdicts[]] | add) and .mutator_crashes == 0 and .restarts == 0'
grep -rqE '@(may_throw|llvm.abs.i32)\(|shufflevector' "$folder/lane" ||
    fail "no parent descends from the seeds"
! grep -rq '^define.*@subject(' "$folder/corpus" || fail "a function of the lane is in the corpus"

expect_status 0 "$DIVERGE" merge "$folder" -o "$scratch/merged"
diff -r "$folder/lane" "$scratch/merged/lane" || fail "a merge lost the lane's parents"

mutants=$(query "$folder" .lane_mutants) parents=$(query "$folder" .lane_parents)
start_campaign "$folder" --no-feedback --triage 0
wait_until holds "$folder" ".lane_mutants > $mutants"
stop_campaign INT 0
expect "$folder" ".lane_parents == $parents"

# With --passes, programs and the lane run that pipeline alone.
folder=$scratch/one-pass
start_campaign "$folder" --passes early-cse --triage 0
wait_until holds "$folder" '.lane_parents > 3 and .queue > 20'
stop_campaign INT 0
pipelines=$(grep -rhoP '^; config:.* passes=\K\S+' "$folder/corpus" "$folder/lane" | sort -u)
[[ $pipelines == *early-cse* ]] || fail "early-cse did not run: $pipelines"
! grep -vE '^(function\()?early-cse\)?(,rewrite-statepoints-for-gc)?$' <<<"$pipelines" ||
    fail "other passes ran"
