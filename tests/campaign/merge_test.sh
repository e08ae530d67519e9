# shellcheck shell=bash
# Nodes share a folder; campaigns that shared nothing are merged; an old folder still works.
source tests/campaign/campaigns.sh

shared=$scratch/shared
plant_finding "$scratch/seeds" planted
start_campaign "$shared" --node one --family eh --triage 0 --seeds "$scratch/seeds"
first=$campaign
wait_until holds "$shared" '.queue > 10'
start_campaign "$shared" --node two --family eh --triage 0
wait_until holds "$shared" '.nodes == 2 and .synced > 0 and (.findings | length) > 0'
expect_status 2 "$DIVERGE" fuzz -o "$shared" --node one
expect_text "node one is already running"
expect_status 2 "$DIVERGE" fuzz -o "$shared"
kill "$first"
wait "$first"
expect "$shared" .running
stop_campaign TERM 0

# A requeued task runs for what is left of its time, which here is nothing.
expect_status 0 "$DIVERGE" fuzz -o "$shared" --jobs 1 --node two --run-id 7 --time 1 --triage 0
execs=$(query "$shared" .execs)
expect_status 0 "$DIVERGE" fuzz -o "$shared" --jobs 1 --node two --run-id 7 --time 1 --triage 0
expect "$shared" ".execs == $execs"

old=$scratch/old
cp -r tests/campaign/data/format-1 "$old"
expect "$old" '.format == 1 and .queue == 3 and .execs > 0 and (.findings | length) == 1'
expect "$old" '.findings[0] | .reduced and .verdict == "wrong-code"'
old_id=$(query "$old" '.findings[0].id')
expect_status 0 "$DIVERGE" report "$old" -o "$scratch/old.html"
expect_text "$old_id" "$scratch/old.html"

merged=$scratch/merged
expect_status 0 "$DIVERGE" merge "$shared" "$old" -o "$merged"
queue=$(find "$shared/corpus" "$old/corpus" -name '*.ll' -printf '%f\n' | sort -u | wc -l)
counts='[.findings[].count] | add'
expect "$merged" ".queue == $queue and .execs == $execs + $(query "$old" .execs) and
    .blocks >= $(query "$shared" .blocks) and .history[-1].execs == .execs and
    ($counts) == $(query "$shared" "$counts") + $(query "$old" "$counts") and
    any(.findings[]; .id == \"$old_id\" or any(.aliases[]; . == \"$old_id\"))"
before=$(query "$merged" .)
expect_status 0 "$DIVERGE" merge "$old" "$shared" "$merged" -o "$merged"
[[ $(query "$merged" .) == "$before" ]] || fail "merging again changed the campaign"

# Without feedback, only seeds join the corpus.
start_campaign "$merged" --triage 0 --no-feedback --family eh
wait_until holds "$merged" ".running and .execs > $(query "$merged" .execs) + 60"
stop_campaign TERM 0
expect "$merged" ".queue == $queue"

start_campaign "$old" --triage 0
wait_until holds "$old" '.replayed == 3 and .queue > 3'
stop_campaign TERM 0
expect "$old" "any(.findings[]; .id == \"$old_id\" and .reduced)"
