# shellcheck shell=bash
# Each fuzzer has one core for the same time. Arguments: RUNS SECONDS.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"
runs=$1 seconds=$2

for run in $(seq "$runs"); do
    printf "%s $run\n" guided unguided csmith stress processes
done | on_every_core "$seconds"
seq -f 'replay %g' "$runs" | on_every_core "$seconds"
for run in $(seq "$runs"); do
    cat ./*-"$run"/result.json
done >results.json
# shellcheck disable=SC2016
tabulate '
    . as $all | def of($name; figure): [$all[] | select(.name == $name and .cpu) | figure] | median;
    def blocks($name): [$all[] | select(.name == $name and .blocks) | .blocks] | median;
    (["Fuzzer", "Confirmed buckets", "Seconds to the first", "Programs a second",
      "Instructions a second", "libLLVM blocks"] | heading),
    ({guided: "diverge", unguided: "diverge without feedback", csmith: "csmith, -O0 against -O2",
      stress: "llvm-stress into llc", processes: "Our programs, separate processes"}
     | to_entries[] | .key as $name
     | [.value, of($name; .bugs), of($name; .first // infinite), of($name; .programs / .cpu),
        of($name; .instructions / .cpu), blocks($name)] | row),
    (["csmith and llvm-stress together", null, null, null, null, blocks("both")] | row),
    "\nReduction aside, diverge compares \(of("guided"; .programs / (.cpu - .reducing)) | round)" +
    " programs a second, with \(of("guided"; .share) * 100 | round)% of its CPU time in LLVM."
' results.json
