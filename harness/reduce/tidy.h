// The one form in which candidates are printed, so that equal programs are equal text.
#pragma once

#include "ir/case/case.h"

enum naming {
    RENAME_ALL,
    RENAME_LOCALS, // For a failure that depends on a symbol's name.
    RENAME_NOTHING,
};

// This changes the module: afterwards, only free it.
GBytes *tidy_print(ir_case *source, enum naming naming);

// Counts what a reproducer is better without: undef, and accesses and calls through null.
unsigned count_blemishes(LLVMModuleRef module, GBytes *text);

// See is_foldable.
unsigned count_foldable(LLVMModuleRef module);
