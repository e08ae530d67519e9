# shellcheck shell=bash
# --llvm on what LLVM's developers have: static or per-component trees, and versions not yet released.
source tests/support/testing.sh

stock=/usr/lib/llvm-22
need "$stock"/bin/{ld.lld,llvm-config} afl-fuzz ar c++ cc jq objcopy
[[ -f $stock/lib/libLLVMCore.a ]] || skip "llvm-22-dev is not installed"
export XDG_CACHE_HOME=$scratch/cache
case=seeds/statepoint/explicit-invoke.ll

links() {
    find "$XDG_CACHE_HOME" -name libLLVM.so -printf '%p %T@\n'
}

blocks_in() {
    jq --arg name "$1" '.components[] | select(.name == $name) | .reached' "$scratch/out"
}

expect_coverage() {
    expect_status 0 "$DIVERGE" internal coverage --llvm "$1" "$case"
    (($(blocks_in InstCombine) > 1000 && $(blocks_in "X86 back end") > 1000 &&
        $(blocks_in Support) > 100)) || fail "no coverage of $1: $(cat "$scratch/out")"
}

# Static libraries are linked once, whichever of the tree's folders is named.
tree="$scratch/static tree"
mkdir -p "$tree/lib" "$tree/bin"
ln -s "$stock"/lib/libLLVM*.a "$tree/lib"
expect_status 0 "$DIVERGE" check --llvm "$tree" "$case" --flag -regalloc=pbqp
first=$(links)
for folder in "$tree/" "$tree/lib" "$tree/bin"; do
    expect_status 0 "$DIVERGE" check --llvm "$folder" "$case"
done
[[ $first && $(links) == "$first" ]] || fail "linked again without a change: $(links)"
expect_coverage "$tree"

# A rebuilt library is what runs next, and the old link goes.
rm "$tree/lib/libLLVMCore.a"
cp "$stock/lib/libLLVMCore.a" "$tree/lib"
objcopy --redefine-sym LLVMGetVersion=LLVMGetStockVersion "$tree/lib/libLLVMCore.a"
echo 'void LLVMGetVersion(int *a, int *b, int *c) { *a = 99; *b = *c = 0; }' |
    cc -c -fPIC -x c - -o "$scratch/version.o"
ar rs "$tree/lib/libLLVMCore.a" "$scratch/version.o"
expect_status 0 "$DIVERGE" check --json --llvm "$tree" "$case"
expect_text '"llvm": "99.0.0"'
(($(links | wc -l) == 1)) || fail "old links pile up: $(links)"

# In a build tree, a libLLVM that the last build left alone is not the code to test.
ln -s "$stock/lib/libLLVM.so.22.1" "$tree/lib"
expect_status 0 "$DIVERGE" check --json --llvm "$tree" "$case"
expect_text '"llvm": "22.'
printf '# CMake\nCMAKE_HOME_DIRECTORY:INTERNAL=/llvm\n' >"$tree/CMakeCache.txt"
expect_status 0 "$DIVERGE" check --json --llvm "$tree" "$case"
expect_text '"llvm": "99.0.0"'

rm "$tree/lib/libLLVMSupport.a"
expect_status 2 "$DIVERGE" check --llvm "$tree" "$case"
expect_text "cannot link the libraries in $tree/lib"
rm "$tree/lib/libLLVMX86CodeGen.a"
expect_status 2 "$DIVERGE" check --llvm "$tree" "$case"
expect_text "LLVM_TARGETS_TO_BUILD must include X86"
expect_status 2 "$DIVERGE" check --llvm "$scratch/cache" "$case"
expect_text "holds no libLLVM"

# A shared library for each component. Debian's X86 libraries hide what they share, so they go
# into one.
tree=$scratch/shared
mkdir -p "$tree/lib"
share() {
    local name=$1
    shift
    cc -shared -fuse-ld=lld -B "$stock/bin" -o "$tree/lib/$name.so" -Wl,-soname,"$name.so" \
        -Wl,-rpath,"$tree/lib",--whole-archive,--no-as-needed "$@" -Wl,--no-whole-archive -lstdc++
}
read -ra archives < <("$stock/bin/llvm-config" --link-static --libfiles passes x86codegen \
    x86asmparser irreader linker bitwriter)
support=() x86=() others=()
for archive in "${archives[@]}"; do
    case ${archive##*/libLLVM} in
    X86*) x86+=("$archive") ;;
    Core.a | IRReader.a | CodeGen.a | SelectionDAG.a | AsmPrinter.a | GlobalISel.a | Bit[RW]*.a | \
        TransformUtils.a | Instrumentation.a | Linker.a | *InstCombine.a | ScalarOpts.a | ipo.a | \
        Vectorize.a | Coroutines.a | Analysis.a | MC.a | MCParser.a | Target*.a | AsmParser.a | \
        Passes.a | Demangle.a) others+=("$archive") ;;
    *) support+=("$archive") ;;
    esac
done
share libLLVMSupport "${support[@]}" -l:libz3.so.4 -l:libz.so.1 -l:libzstd.so.1
for archive in "${others[@]}"; do
    share "$(basename "$archive" .a)" "$archive" "$tree/lib/libLLVMSupport.so"
done
share libLLVMX86CodeGen "${x86[@]}" "$tree/lib/libLLVMSupport.so"
for name in AsmParser Desc Info; do
    share "libLLVMX86$name" "$tree/lib/libLLVMX86CodeGen.so"
done
expect_status 0 "$DIVERGE" check --llvm "$tree" "$case"
expect_coverage "$tree"
for seconds in 2 6 20 60; do # A busy machine needs longer to start.
    expect_status 0 "$DIVERGE" fuzz -o "$scratch/campaign" --llvm "$tree" --time $seconds --jobs 1 \
        --triage 0
    expect_status 0 "$DIVERGE" status --json "$scratch/campaign"
    ! jq -e '.compared > 0' "$scratch/out" >/dev/null || break
done
jq -e '.compared > 0 and .blocks > 50000' "$scratch/out" >/dev/null || fail "$(cat "$scratch/out")"

# A newer LLVM is taken at its behaviour, not at its number. Each of these stands in for one.
future() {
    cc -shared -fPIC -x c - -x none -o "$scratch/libLLVM.so.99.0git" \
        -Wl,--no-as-needed "$stock/lib/libLLVM.so.22.1" <<EOF
#define _GNU_SOURCE
#include <dlfcn.h>
#define STOCK(name) ((long (*)())dlsym(RTLD_NEXT, #name))
void LLVMGetVersion(int *a, int *b, int *c) { *a = 99; *b = *c = 0; }
$1
EOF
}
expect_refusal() {
    future "$1"
    expect_status 2 "$DIVERGE" check --llvm "$scratch/libLLVM.so.99.0git" "$case"
    expect_text "describes '$2"
}
future ""
DIVERGE_LLVM_PATH=$scratch expect_status 0 "$DIVERGE" check --json "$case"
expect_text '"llvm": "99.0.0"'
expect_refusal 'int LLVMGetInstructionOpcode(void *v) {
    int n = STOCK(LLVMGetInstructionOpcode)(v); return n == 14 ? 15 : n == 15 ? 14 : n; }' udiv
expect_refusal 'int LLVMGetTypeKind(void *t) {
    int n = STOCK(LLVMGetTypeKind)(t); return n == 18 ? 1 : n; }' bfloat
expect_refusal 'long LLVMGetOperand(void *v, int i) {
    int is_store = (int)STOCK(LLVMGetInstructionOpcode)(v) == 28;
    return STOCK(LLVMGetOperand)(v, is_store ? 1 - i : i); }' store
expect_refusal 'int LLVMGetFastMathFlags(void *v) {
    return STOCK(LLVMGetFastMathFlags)(v) << 1; }' "fadd reassoc"
