// Readable names for what a case contains. Triage builds bucket keys and titles from them.
// Campaigns use them to avoid known bugs (struct avoidance), and mutators ask whether they may use
// one (swarm_allows).
#pragma once

#include "ir/case/config.h"
#include "ir/libllvm/llvm.h"

// From the most telling kind to the least. What nearly every case has (ret, i32, printf) has no
// name.
enum feature_kind {
    // statepoint, invoked-statepoint, relocate, derived-pointer, gc-result, deopt, gc-transition,
    // gc, invoke, token-pad, cleanup, catch, filter, resume, vararg, va_arg, musttail, tail,
    // indirect-call, dynamic-alloca, overaligned-alloca, many-arguments, large-result, inline-asm
    FEATURES_OF_CONSTRUCTS = 1 << 0,
    // Conventions and the attributes that change how values are passed, as IR spells them:
    // tailcc, win64cc, byval, sret, inreg, signext, swifterror; and those that shape the frame:
    // zero-call-used-regs, probe-stack, sspreq
    FEATURES_OF_CALLS = 1 << 1,
    // Without the overload suffix: llvm.fshl, llvm.masked.load, llvm.va_copy
    FEATURES_OF_INTRINSICS = 1 << 2,
    // odd-int, i128, wide-int, half, bfloat, float, double, x86_fp80, fp128, vector, odd-vector,
    // bool-vector, pointer-vector, aggregate
    FEATURES_OF_TYPES = 1 << 3,
    // Opcodes as IR spells them (sdiv, shufflevector, switch, phi), and loop, volatile, atomic,
    // poison, undef
    FEATURES_OF_OPERATIONS = 1 << 4,
    // Flags and other attributes: nsw, exact, inbounds, fast-math, range, noalias, optsize
    FEATURES_OF_PROMISES = 1 << 5,
    // pass:licm, pass:default<O2>, codegen:O0, cpu:znver4, feature:+bmi, option:global-isel
    FEATURES_OF_CONFIG = 1 << 6,

    FEATURES_OF_MODULE = FEATURES_OF_CONFIG - 1,
    ALL_FEATURES = FEATURES_OF_MODULE | FEATURES_OF_CONFIG,
};

// The features of the given kinds, each once: by kind, then by name. `config` may be NULL.
GStrv case_features(LLVMModuleRef module, const struct config *config, unsigned kinds);

// As IR spells it, such as "tailcc"; NULL for the C convention and for unknown ones.
const char *convention_feature(unsigned convention);

// Generated cases hash their values with functions whose names start with this. Those are not
// under test: they have no features, and mutators leave them alone.
#define CHECKSUM_NAME "print.checksum"
bool is_checksum_function(LLVMValueRef function);

// Makes cases that have all of these features rarer. Of those that would have been made, only the
// share `keep`, from 0 to 1, is made.
struct avoidance {
    const char *const *features; // Ends in NULL.
    double keep;
};

// The feature of each pass in a pipeline, in order. Parameters are left out, except for an
// optimization level: "pass:sroa", "pass:default<O2>".
GStrv pass_features(const char *passes);

// The header line that lists, with commas, the mutators that made a case from its parent.
#define MUTATIONS_DIRECTIVE "mutations"
