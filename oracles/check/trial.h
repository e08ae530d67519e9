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
    LLVMModuleRef original; // A copy from before the passes, where one is needed.
    struct compiler compiler;
    execution *reference;
    bool passes_ran, places_polls;
    const char *doubt;          // Why a difference in behaviour would be no finding.
    const char *obstacle;       // Why the compiled code cannot be compared at all.
    const char *foreign_part;   // What the module has that x86-64 has no code for.
    const char *overlooked;     // What the case says that the interpreter does not see.
    bool may_lose_references;   // Passes were free to keep a reference across a collection.
    const GArray *deopt_values; // To compare; NULL for none.
    const char *patch_sites;    // For dv_set_traps.
};

// Starts a stage, or ends the child if the options ask for no more.
void trial_enter(struct trial *trial, enum stage stage, enum actor actor);
void trial_hand_to(struct trial *trial, enum actor actor);
void trial_send_progress(const struct trial *trial);
// Makes this run the one that the compiled code is held to.
void trial_expect(struct trial *trial, execution *run);
void trial_put_deopt_values(enum report_field field, const GArray *values);

// These end the child.
_Noreturn void trial_decide(struct trial *trial, enum verdict verdict, const char *reason);
_Noreturn void trial_decide_as_interpreted(struct trial *trial);

// Ends the child as `unsupported` unless `reason` is NULL. If the program has no defined result,
// that is said instead.
void trial_give_up_if(struct trial *trial, const char *reason);

// optimize.c: the stage that runs the passes, and what code generation starts with.
void trial_optimize(struct trial *trial);
void trial_lower_guards(struct trial *trial);
void trial_weigh(struct trial *trial);

// managed/polls.c: before and after a pipeline that places safepoint polls.
void trial_expect_polls(struct trial *trial);
void trial_allow_polls(struct trial *trial);

// managed/widened.c. Where the optimized program has a run that the original has only if some guard
// fails without cause, expects that run. Where that cannot be settled, sets the trial's doubt.
void trial_allow_widening(struct trial *trial);

// refine.c. The first judges trial->module against `source`, what it was before the passes; that is
// NULL where no function is to be run alone.
void trial_judge_passes(struct trial *trial, LLVMModuleRef source);
_Noreturn void trial_judge_pairs(struct trial *trial, LLVMModuleRef source, GBytes *source_text);
