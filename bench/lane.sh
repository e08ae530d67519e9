# shellcheck shell=bash
# The fast lane beside a campaign's programs, and beside its limit: copying the same functions and
# running their passes. Arguments: RUNS SECONDS. BENCH_SEEDS names the functions.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

# A lane's rate settles at once, and a campaign's within a minute or two.
alone=$(($2 < 10 ? $2 : 10))000 together=$(($2 < 120 ? $2 : 120))

lane() {
    diverge internal lane --milliseconds "$alone" "$@" "$BENCH_SEEDS" || (($? == 1))
}

for run in $(seq "$1"); do
    diverge fuzz -o "campaign-$run" --jobs 1 --triage 0 --time "$together" --seed "$run" \
        --seeds "$BENCH_SEEDS" >>log
    echo "{\"bare\": $(lane --bare --seed "$run"), \"lane\": $(lane --seed "$run"),
           \"campaign\": $(diverge status --json "campaign-$run")}"
done >results.json
# shellcheck disable=SC2016 # The variables are jq's.
tabulate '
    map({bare: (.bare.mutants / .bare.cpu_seconds), alone: (.lane.mutants / .lane.cpu_seconds)} +
        (.campaign | (.lane_microseconds / 1e6) as $lane |
         {within: (.lane_mutants / $lane),
          programs: ((.execs - .lane_cases) / (.cpu_seconds - $lane))})) as $runs |
    (["What", "A CPU second", "Times the programs", "Percent of the limit"] | heading),
    ([["Programs of a campaign", "programs"], ["Distinct mutants, in that campaign", "within"],
      ["Distinct mutants, lane alone", "alone"], ["Copying and passes alone", "bare"]][] as [$name, $key] |
     [$name, ($runs | map(.[$key]) | median), ($runs | map(.[$key] / .programs) | median),
      ($runs | map(100 * .[$key] / .bare) | median)] | row)' results.json
