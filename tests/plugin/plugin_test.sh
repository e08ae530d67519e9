#!/usr/bin/env bash
# --load-pass-plugin, with a real plugin whose passes have planted faults.
source tests/support/testing.sh
need clang++-22 cc llvm-config-22 opt-22 afl-fuzz jq
debian_llvm 22 >/dev/null || skip "LLVM 22 is not installed"
llvm19=$(debian_llvm 19) || skip "LLVM 19 is not installed"

data=tests/plugin/data
plugin=$scratch/faulty.so
clang++-22 -std=c++17 -fno-rtti -fno-exceptions -fPIC -shared \
    -I "$(llvm-config-22 --includedir)" $data/faulty.cpp -o "$plugin"
loaded=(--llvm 22 --load-pass-plugin "$plugin")

# The passes run, with the plugin's own analysis, options and extension points.
expect_status 1 "$DIVERGE" check "${loaded[@]}" $data/narrow.ll --passes narrow-sub
expect_text wrong-code
expect_status 1 "$DIVERGE" check --llvm 22 -load-pass-plugin="$plugin" $data/offsets.ll \
    --passes fold-offsets
expect_text 'more poisonous'
expect_status 0 "$DIVERGE" check "${loaded[@]}" "${loaded[@]:2}" $data/narrow.ll
expect_status 1 "$DIVERGE" check "${loaded[@]}" $data/narrow.ll --flag -faulty-in-default-pipelines
expect_status 1 "$DIVERGE" check "${loaded[@]}" $data/divisor.ll --passes count-divisors
expect_text compiler-crash
expect_text 'pass: DivisorCounter'

# Its collector is used. Any other would leave the reference stale.
expect_status 0 "$DIVERGE" check "${loaded[@]}" $data/collected.ll --passes none
expect_status 3 "$DIVERGE" check --llvm 22 $data/collected.ll --passes none
expect_text 'no collector "vendor"'
sed s/vendor/forgetful/ $data/collected.ll >"$scratch/forgetful.ll"
expect_status 3 "$DIVERGE" check "${loaded[@]}" "$scratch/forgetful.ll" --passes none
expect_text undefined

# refused FILE CAUSE
refused() {
    expect_status 2 "$DIVERGE" check --llvm 22 --load-pass-plugin "$1" $data/narrow.ll
    expect_text "cannot load the plugin $1"
    expect_text "$2"
}

# refused_stub CODE CAUSE [LINKER_ARGUMENT...]
refused_stub() {
    cc -shared -fPIC -o "$scratch/stub.so" "${@:3}" -x c - <<<"$1"
    refused "$scratch/stub.so" "$2"
}

info='struct info { unsigned version; const char *names[2]; void (*callbacks[2])(void); };'
refused "$scratch/none.so" 'No such file'
refused $data/faulty.cpp 'invalid ELF header'
refused_stub 'int other;' 'not a pass plugin'
refused_stub "$info struct info llvmGetPassPluginInfo(void) { return (struct info){1}; }" \
    'version 1 of the plugin API'
refused_stub 'void absent(void); void llvmGetPassPluginInfo(void) { absent(); }' \
    'undefined symbol: absent'
refused_stub 'void llvmGetPassPluginInfo(void) { __builtin_trap(); }' 'crashes as it loads'
refused_stub 'void llvmGetPassPluginInfo(void) {}' 'Build it for LLVM 22' \
    -Wl,--no-as-needed "$llvm19"
expect_status 2 "$DIVERGE" check --llvm 19 --load-pass-plugin "$plugin" $data/narrow.ll
expect_text 'Build it for LLVM 19'

# A RUN line gets a plugin only from the command line, even if it knows where the file is.
for named in "=$plugin" ' %shlibdir/faulty%shlibext' '=%llvmshlibdir/faulty%pluginext'; do
    echo "; RUN: opt -load-pass-plugin$named -faulty-in-default-pipelines -O1 -S %s" |
        cat - $data/narrow.ll >"$scratch/run.ll"
    expect_status 3 "$DIVERGE" check --llvm 22 "$scratch/run.ll"
    expect_text 'give --load-pass-plugin PATH/faulty.so'
    expect_status 1 "$DIVERGE" check "${loaded[@]}" "$scratch/run.ll"
done

# blamed PASS FILE OPTION...
blamed() {
    found=$scratch/$1
    expect_status 0 "$DIVERGE" reduce "${loaded[@]}" --jobs 1 -o "$found" "${@:2}"
    grep -q "^; title: .*$1" "$found/repro.ll" || fail "$1 is not blamed: $(cat "$found/repro.ll")"
    expect_status 1 "$DIVERGE" check "${loaded[@]}" "$found/repro.ll"
    expect_status 3 "$DIVERGE" check --llvm 22 "$found/repro.ll"
    expect_text 'give --load-pass-plugin PATH/faulty.so'
    expect_status 1 "$found/repro.sh"
    expect_text "-load-pass-plugin=$plugin" "$found/test.ll"
    expect_text "-load-pass-plugin=$plugin" "$found/report.md"
    expect_text 'the plugin was built for another LLVM' "$found/report.md"
    ! grep -q regressed "$found/report.md" || fail "a plugin's fault is called a regression"
}

# Bisection cannot skip fold-offsets, and would blame the pass that prepares its input.
blamed fold-offsets $data/offsets_in_memory.ll --passes 'function(sroa,fold-offsets,dce)'
blamed offset-folder $data/offsets.ll --flag -faulty-required-in-default-pipelines
blamed subtraction-narrower $data/narrow.ll --flag -faulty-in-default-pipelines
blamed count-divisors $data/divisor.ll --passes sroa,count-divisors
expect_status 0 "$DIVERGE" regress "${loaded[@]}" "$found"
expect_text '1 still failing'
mv "$plugin" "$plugin.away"
expect_status 125 "$found/repro.sh"
mv "$plugin.away" "$plugin"

# A plugin is a change, and needs no tests: diverge's own seeds reach its fault.
expect_status 1 "$DIVERGE" patch "${loaded[@]}" --baseline 22 -o "$scratch/patch" --jobs 1 --seed 1 \
    --passes fold-offsets --fail-fast --time 3m
expect_text 'fold-offsets keeps nsw'

# A campaign covers the plugin, and keeps to it when it is resumed.
campaign=$scratch/campaign
echo '; config: passes=narrow-sub' | cat - $data/narrow.ll >"$scratch/seed.ll"
"$DIVERGE" fuzz "${loaded[@]}" -o "$campaign" --jobs 1 --triage 0 --time 1m \
    --seeds "$scratch/seed.ll" >"$scratch/log" 2>&1 &
fuzzer=$!
covers_plugin() {
    "$DIVERGE" status --json --details "$campaign" |
        jq -e 'any(.components[]?; .name == "faulty.so" and .reached > 0)' >/dev/null
}
until grep -rqs 'passes=narrow-sub' "$campaign/findings" && covers_plugin; do
    kill -0 $fuzzer || fail "the campaign missed the plugin or its fault: $(cat "$scratch/log")"
    sleep 0.2
done
kill $fuzzer
wait $fuzzer

mv "$plugin" "$plugin.away"
expect_status 2 "$DIVERGE" triage "$campaign"
expect_text "ran with the plugin $plugin"
mv "$plugin.away" "$plugin"
expect_status 2 "$DIVERGE" triage "$campaign" --llvm 19
expect_text 'built for another LLVM'
expect_status 0 "$DIVERGE" triage "$campaign" --jobs 1 --time 20s
expect_status 0 "$DIVERGE" status --json "$campaign"
jq -e 'any(.findings[]; (.title | contains("narrow-sub")) and (.flaky | not))' "$scratch/out" ||
    fail "no finding names the pass: $(cat "$scratch/out")"
