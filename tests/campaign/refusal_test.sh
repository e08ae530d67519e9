# shellcheck shell=bash
# A campaign that cannot start or go on says why, and harms nothing.
source tests/campaign/campaigns.sh

mkdir "$scratch/notes"
echo precious >"$scratch/notes/file"
expect_status 2 "$DIVERGE" fuzz -o "$scratch/notes" --time 1
expect_text "not a campaign"
[[ $(ls -A "$scratch/notes") == file ]] || fail "a refused folder was changed"
expect_status 2 "$DIVERGE" status "$scratch/notes"
expect_status 2 "$DIVERGE" merge "$scratch/notes" -o "$scratch/new"
expect_status 2 "$DIVERGE" fuzz -o "$scratch/notes/file" --time 1

mkdir "$scratch/future"
echo '{"format": 99}' >"$scratch/future/campaign.json"
expect_status 2 "$DIVERGE" fuzz -o "$scratch/future" --time 1
expect_text "newer diverge"

expect_status 2 "$DIVERGE" fuzz -o "$scratch/new" --seeds "$scratch/missing"
expect_text "$scratch/missing"
expect_status 2 "$DIVERGE" fuzz -o "$scratch/new" --node ../up
expect_status 2 "$DIVERGE" fuzz -o "$scratch/new" --time soon
expect_status 2 env PATH="$scratch/notes" "$DIVERGE" fuzz -o "$scratch/new"
expect_text "afl-fuzz"
[[ ! -e $scratch/new ]] || fail "a refused start made its folder"

mkdir "$scratch/bin"
printf '#!/bin/sh\necho "this afl-fuzz is broken"\nexit 1\n' >"$scratch/bin/afl-fuzz"
chmod +x "$scratch/bin/afl-fuzz"
expect_status 2 env PATH="$scratch/bin" "$DIVERGE" fuzz -o "$scratch/new" --jobs 1
expect_text "afl-fuzz keeps failing"
expect_text "this afl-fuzz is broken"
