// What triage has learned about who can hit a finding.
#pragma once

#include "harness/triage/reach/rank.h"
#include "oracles/check/check.h"

// The files that hold it, and how each starts.
#define WIDER_FILE "wider.ll"
#define WIDER_MARK "; The same bug as in repro.ll, where more users can hit it.\n"
#define C_FILE "repro.c"
#define C_MARK "// diverge wrote this program from reduced IR"

// A C program on which clang has shown the bug.
typedef struct c_case {
    char *text;
    char *arguments; // For clang, quoted for a shell.
    bool is_run;     // Else it only has to be compiled.
    char *symptom;   // Lines for people.
} c_case;

// Each pointer may be NULL.
struct reach_evidence {
    enum reach rank;
    char *limit; // See reach_of.

    // Another case of the same bug, where that has a wider reach than the reproducer.
    GBytes *wider;
    check_result *wider_result;

    c_case *in_c;
};

void reach_evidence_clear(struct reach_evidence *reach);
void c_case_free(c_case *in_c); // Takes NULL too.

// The shell command that shows the bug, where the program is in a file of that name.
char *c_case_command(const c_case *in_c, const char *name);

// The program under a comment with that command and what it does.
GBytes *c_case_file(const c_case *in_c, const char *name);
