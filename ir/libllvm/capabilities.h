// How LLVM's versions differ, by name. Each is found out from the loaded library where it shows
// there, so a build from the middle of a release cycle is taken for what it is.
#pragma once

#include "ir/libllvm/llvm.h"

enum capability {
    HAS_SAMESIGN,
    HAS_SAMESIGN_ACCESSOR,
    HAS_SWITCH_CASE_ACCESSOR, // The values of a switch's cases are then no operands.
    HAS_AA_PIPELINE_SETTER,
    HAS_CAPTURES, // In place of nocapture.
    HAS_NOFPCLASS_METADATA,
    HAS_MINIMUMNUM,
    HAS_CLMUL,
    HAS_SPLICE_LEFT,
    HAS_UNSIZED_LIFETIMES,
    HAS_MASKED_ALIGN_ATTRIBUTE,   // In place of an operand.
    HAS_EXPANDLOAD_ADDRESS_SPACE, // It is overloaded on its pointer.
    HAS_ONLY_SPEED_PIPELINES,     // default<Os> and default<Oz> are gone.
    HAS_CANONICALIZE_ON_X86,
    HAS_VARIABLE_MATRIX_STRIDE,
    HAS_EMPTY_LANE_MASK, // llvm.get.active.lane.mask with a count of zero is not poison.
    HAS_IMPLIED_EVEX512, // AVX-512's features give 512-bit registers on any CPU.
    CAPABILITY_COUNT,
};

bool llvm_has(enum capability capability);

// NULL where the loaded LLVM does not parse the text.
LLVMModuleRef parse_sample(LLVMContextRef context, const char *text);
