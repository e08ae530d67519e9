// Finds the pass that causes a finding, by bisecting the pipeline.
#pragma once

#include "harness/triage/suspect.h"

enum blamed_stage { BLAME_UNKNOWN, BLAME_VERIFIER, BLAME_MIDDLE_END, BLAME_BACK_END };

struct blame {
    enum blamed_stage stage;
    char pass[96]; // As opt or llc names it, without parameters; empty where unknown.
    // The back end fails with every optional pass off. `pass` then names instruction selection,
    // which stands for all that cannot be switched off.
    bool unoptimized;
    // Where the pass leaves invalid IR and only a later one fails on it, the verifier's message.
    char complaint[200];
    // Either may be empty. The optional machine pass without which the fault of `pass` does not
    // show, and what the machine verifier says first, which is after `pass`.
    char exposed_by[96], machine_complaint[160];
};

const char *blamed_stage_name(enum blamed_stage stage); // "middle end"

// Where the failure allows, the suspect also becomes the module that the blamed part was given,
// with no other pass. Bisecting the back end does not help to reduce a case, and is left out unless
// the case is `reduced`.
struct blame blame_suspect(struct suspect *suspect, bool reduced);
