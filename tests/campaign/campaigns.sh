# shellcheck shell=bash
# What the campaign tests share. They wait for conditions, never for a fixed time, so that a busy
# machine only makes them slower.
source tests/support/testing.sh
need afl-fuzz jq

# The processes of the campaigns that this test started, known by a mark in their environment.
campaign_processes() {
    grep -lsxzF "DIVERGE_TEST_MARK=$scratch" /proc/[0-9]*/environ | cut -d/ -f3 || true
}

# processes_running TEXT: those whose command line has TEXT, the oldest first.
processes_running() {
    local pid
    for pid in $(campaign_processes | sort -n); do
        if [[ $(tr '\0' ' ' 2>/dev/null <"/proc/$pid/cmdline") == *"$1"* ]]; then echo "$pid"; fi
    done
}

kill_pids() {
    (($# == 0)) || kill -9 "$@" 2>/dev/null || true
}

kill_campaigns() {
    local pids
    mapfile -t pids < <(campaign_processes)
    kill_pids "${pids[@]}"
}
trap 'kill_campaigns; rm -rf "$scratch"' EXIT

# start_campaign DIR OPTION...: sets $campaign to its pid. It prints to $scratch/log.
start_campaign() {
    DIVERGE_TEST_MARK=$scratch "$DIVERGE" fuzz --jobs 1 -o "$@" >>"$scratch/log" 2>&1 &
    campaign=$!
}

# await_exit N: the campaign ends with that status and leaves nothing running.
await_exit() {
    local status=0
    wait "$campaign" || status=$?
    [[ $status == "$1" ]] || fail "fuzz exited with $status, not $1: $(cat "$scratch/log")"
    nothing_runs || fail "left running: $(campaign_processes)"
}

# stop_campaign SIGNAL STATUS
stop_campaign() {
    kill "-$1" "$campaign"
    await_exit "$2"
}

nothing_runs() {
    [[ -z $(campaign_processes) ]]
}

# query DIR FILTER: applies a jq filter to the campaign's status.
query() {
    "$DIVERGE" status --json --details "$1" | jq -r "$2"
}

holds() {
    [[ $(query "$1" "$2" 2>/dev/null) == true ]]
}

expect() {
    holds "$@" || fail "not $2 in: $("$DIVERGE" status --json "$1")"
}

wait_until() {
    local deadline=$((SECONDS + 240))
    until "$@"; do
        ((SECONDS < deadline)) || fail "timed out waiting for: $*: $(cat "$scratch/log")"
        sleep 0.5
    done
}

# A finding on every LLVM: a sound module that claims to break a rule of the verifier.
plant_finding() {
    mkdir -p "$1"
    printf '; expect-verifier: reject %s\ndefine i32 @main() {\n  ret i32 0\n}\n' "$2" >"$1/$2.ll"
}
