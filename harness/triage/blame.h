// Finds the part of LLVM that a finding comes from.
#pragma once

#include "oracles/check.h"

enum blamed_stage { BLAME_UNKNOWN, BLAME_READER, BLAME_VERIFIER, BLAME_MIDDLE_END, BLAME_BACK_END };

struct blame {
    enum blamed_stage stage;
    char pass[96]; // As opt or llc names it, without parameters; empty where unknown.
    // The back end fails with every optional pass off. `pass` then names instruction selection,
    // which stands for call and frame lowering too.
    bool unoptimized;
};

const char *blamed_stage_name(enum blamed_stage stage); // "middle end"
