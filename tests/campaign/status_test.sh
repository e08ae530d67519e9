# shellcheck shell=bash
# The status in words says when making a case has crashed.
source tests/campaign/campaigns.sh

folder=$scratch/campaign
cp -r tests/campaign/data/format-1 "$folder"
expect_status 0 "$DIVERGE" status "$folder"
! grep -q '^  mutators' "$scratch/out" || fail "crashes are shown where there were none"

sed -i 's/"mutator_crashes": 0/"mutator_crashes": 1232/' "$folder/nodes/local/state.json"
expect_status 0 "$DIVERGE" status "$folder"
expect_text "mutators  1,232 crashes while making a case"
