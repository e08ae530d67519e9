#!/bin/bash
# `pack` drops what adds no coverage, and what it writes opens with tar and imports again.
source tests/support/testing.sh

mkdir "$scratch/cases"
for name in a b c; do
    printf '; %s\ndefine i32 @main() {\n  ret i32 7\n}\n' $name >"$scratch/cases/$name.ll"
done
printf 'define double @f(double %%a) {\n  %%r = fmul double %%a, 3.0\n  ret double %%r\n}\n' \
    >"$scratch/cases/product.ll"
expect_status 0 "$DIVERGE" pack "$scratch/cases" -o "$scratch/corpus.tar.gz" --jobs 1
tar -tzf "$scratch/corpus.tar.gz" >"$scratch/names"
expect_text diverge-pack.json "$scratch/names"
expect_text cases/product.f. "$scratch/names"
(($(grep -c '^cases/' "$scratch/names") < 4)) || fail "equal cases were all kept"

expect_status 0 "$DIVERGE" import "$scratch/corpus.tar.gz" tests/import/data -o "$scratch/again"
expect_text 'fmul double' "$scratch"/again/*
expect_text 'ret i32 7' "$scratch"/again/seven.*

refused() {
    expect_status 2 "$DIVERGE" import "$scratch/bad.tar.gz" -o "$scratch/none"
    expect_text "$1"
}
head -c 300 "$scratch/corpus.tar.gz" >"$scratch/bad.tar.gz"
refused 'cannot be read'
tar -czf "$scratch/bad.tar.gz" -C "$scratch" cases
refused 'not a corpus pack'
echo '{"format": 2}' >"$scratch/diverge-pack.json"
tar -czf "$scratch/bad.tar.gz" -C "$scratch" diverge-pack.json cases
refused 'format 2'
truncate -s 65M "$scratch/huge.ll"
tar -cf - -C "$scratch" huge.ll | gzip -1 >"$scratch/bad.tar.gz"
refused 'limit of 64 MiB'
cp "$scratch/corpus.tar.gz" "$scratch/bad.tar.gz"
printf 'XXXX' | dd of="$scratch/bad.tar.gz" bs=1 conv=notrunc status=none \
    seek=$(($(stat -c %s "$scratch/bad.tar.gz") - 8))
refused 'checksum'
head -c -4 "$scratch/corpus.tar.gz" >"$scratch/bad.tar.gz"
refused 'cut short'
