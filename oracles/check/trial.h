// One case on its way through the stages, in the child of a check.
#pragma once

#include "oracles/check/child_report.h"
#include "oracles/check/compiler.h"
#include "oracles/check/stages.h"

struct trial {
    const struct job *job;
    const struct check_options *options;
    struct config config;
    struct progress progress;
    uint64_t stage_start;
    LLVMModuleRef module;
    struct compiler compiler;
    execution *reference;
    bool passes_ran;
    const char *doubt;          // Why a difference in behaviour would be no finding.
    const char *obstacle;       // Why the compiled code cannot be compared at all.
    const char *overlooked;     // What the case says that the interpreter does not see.
    bool may_lose_references;   // Passes were free to keep a reference across a collection.
    const GArray *deopt_values; // To compare; NULL for none.
};

// Starts a stage, or ends the child if the options ask for no more.
void trial_enter(struct trial *trial, enum stage stage, enum actor actor);
void trial_hand_to(struct trial *trial, enum actor actor);
void trial_send_progress(const struct trial *trial);
void trial_put_deopt_values(enum report_field field, const GArray *values);

// These end the child.
_Noreturn void trial_decide(struct trial *trial, enum verdict verdict, const char *reason);
_Noreturn void trial_decide_as_interpreted(struct trial *trial);

// Ends the child as `unsupported` unless `reason` is NULL. If the program has no defined result,
// that is said instead.
void trial_give_up_if(struct trial *trial, const char *reason);

// optimize.c: the stage that runs the passes, and two checks that code generation repeats.
void trial_optimize(struct trial *trial);
void trial_weigh(struct trial *trial);

// refine.c. The first judges trial->module against `source`, what it was before the passes; that is
// NULL where no function is to be run alone.
void trial_judge_passes(struct trial *trial, LLVMModuleRef source);
_Noreturn void trial_judge_pairs(struct trial *trial, LLVMModuleRef source, GBytes *source_text);
