#!/usr/bin/env bash
# diverge regress, end to end. A valid module that claims to be invalid fails on every LLVM.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh

good=$'define i32 @main() {\n  ret i32 0\n}'
suite="$scratch/my suite"
printf '; config: passes=none\n%s\n' "$good" >"$scratch/good.ll"
printf '; expect-verifier: reject <made&up>\r\n%s\r\n' "$good" >"$scratch/a <bad> one.ll"

expect_status 1 "$DIVERGE" regress "$scratch/a <bad> one.ll" "$scratch/good.ll" --junit "$scratch/junit.xml"
expect_text '2 reproducers, 1 new, 1 passing'
expect_text 'a &lt;bad&gt; one.ll' "$scratch/junit.xml"
expect_text '<failure' "$scratch/junit.xml"

expect_status 0 "$DIVERGE" regress --add "$scratch/a <bad> one.ll" "$suite"
entry=$suite/a-bad-one.ll
expect_text ': verifier-mismatch' "$entry"
expect_status 0 "$DIVERGE" regress --add "$scratch/a <bad> one.ll" "$suite"
expect_text 'already there'
echo 'not IR' >"$suite/README.md"
expect_status 0 "$DIVERGE" regress "$suite"
expect_text '1 reproducer, 1 still failing'

sed -i 's/: verifier-mismatch/: agree/' "$entry"
expect_status 1 "$DIVERGE" regress "$suite"
expect_text '1 regressed'
chmod 640 "$entry"
sed -i 's/$/\r/' "$entry"
expect_status 0 "$DIVERGE" regress --update "$suite"
[[ $(stat -c %a "$entry") == 640 ]] || fail "--update changed the file's mode"
! grep -qv $'\r$' "$entry" || fail "--update changed the file's line ends"
expect_status 0 "$DIVERGE" regress "$suite"

sed -i 's/verifier: reject/verifier: accept/' "$entry"
echo 'define i32 @main() from_the_future' >"$suite/newer.ll"
expect_status 0 "$DIVERGE" regress "$suite"
expect_text '1 fixed, 1 skipped'
expect_text 'perhaps meant for a newer LLVM'

expect_status 2 "$DIVERGE" regress --add "$suite/newer.ll" "$scratch/other"
expect_text 'no installed LLVM can judge it'
expect_status 2 "$DIVERGE" regress "$scratch/absent"
expect_status 2 "$DIVERGE" regress --add "$scratch/good.ll" "$entry"
mkdir "$scratch/empty"
expect_status 2 "$DIVERGE" regress "$scratch/empty" "$scratch/good.ll" --junit "$scratch/junit.xml"
expect_text 'holds no reproducers'
expect_text '<error' "$scratch/junit.xml"
expect_status 2 "$DIVERGE" regress --update "$scratch/empty"
