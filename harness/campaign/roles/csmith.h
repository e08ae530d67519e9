// Generates a small C program with csmith, and compiles it to IR with the loaded LLVM's clang.
#pragma once

#include "support/rng.h"

typedef struct csmith {
    char *program, *headers, *clang;
} csmith;

// Fails, naming what is missing, where the tools are not installed.
csmith *csmith_find(GError **error);
void csmith_free(csmith *tools);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(csmith, csmith_free)

// One case, which may not terminate. The tools leave files in the `scratch` folder.
GBytes *csmith_generate(const csmith *tools, const char *scratch, struct rng *rng, GError **error);
