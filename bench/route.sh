# shellcheck shell=bash
# The same programs of up to 100 instructions, by both routes. Argument: RUNS.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

generate cases 1 400
programs=()
for case in cases/*.ll; do
    (($(count_instructions "$case") > 100)) || ! diverge check "$case" >>log || programs+=("$case")
done

all_by_processes() {
    for case in "${programs[@]}"; do
        by_processes "$case" || echo "$case" >>disagreements
    done
}

for _ in $(seq "$1"); do
    echo "{\"ours\": $(cpu_seconds diverge check --jobs 1 "${programs[@]}"),
           \"theirs\": $(cpu_seconds all_by_processes), \"count\": ${#programs[@]}}"
done >results.json
tabulate '
    (["Programs", "diverge check, ms each", "Separate processes, ms each", "Ratio"] | heading),
    ([.[0].count, (map(1000 * .ours / .count) | median), (map(1000 * .theirs / .count) | median),
      (map(.theirs / .ours) | median)] | row)' results.json
[[ ! -e disagreements ]] || echo "The routes disagree on $(sort -u disagreements | wc -l) programs."
