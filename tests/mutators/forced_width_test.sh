#!/bin/bash
# Configurations force vector widths, which must not let the vectorizer round differently.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh

# Adding 1 to 2^24 changes nothing, but adding 2 does.
cat >"$scratch/induction.ll" <<'IR'
define i32 @main() {
entry:
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %count.next, %loop ]
  %sum = phi float [ 16777216.0, %entry ], [ %sum.next, %loop ]
  %sum.next = fadd float %sum, 1.0
  %count.next = add i32 %count, 1
  %more = icmp ult i32 %count.next, 8
  br i1 %more, label %loop, label %done
done:
  %status = fptoui float %sum.next to i32
  ret i32 %status
}
IR
expect_status 0 "$DIVERGE" check "$scratch/induction.ll" --passes loop-vectorize \
    --flag -force-vector-width=2
