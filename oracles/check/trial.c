#include "oracles/check/trial.h"

#include "oracles/check/crash_handler.h"
#include "oracles/limitations/limitations.h"
#include "support/child.h"
#include "support/snapshot.h"

void trial_send_progress(const struct trial *trial) {
    child_report_put(FIELD_PROGRESS, &trial->progress, sizeof trial->progress);
}

static void close_stage(struct trial *trial) {
    const uint64_t now = cpu_microseconds();
    trial->progress.microseconds[trial->progress.stage] += now - trial->stage_start;
    trial->stage_start = now;
}

void trial_hand_to(struct trial *trial, enum actor actor) {
    trial->progress.actor = actor;
    trial_send_progress(trial);
    const uint64_t compile_time = trial->options->compile_ms * UINT64_C(1000);
    set_cpu_timer(actor == ACTOR_LLVM ? compile_time * MAX(trial->progress.allowances, 1)
                                      : compile_time + trial->options->limits.steps +
                                            UINT64_C(100) * trial->options->inputs);
}

void trial_decide(struct trial *trial, enum verdict verdict, const char *reason) {
    close_stage(trial);
    trial->progress.verdict = verdict;
    trial->progress.decided = true;
    child_report_put_text(FIELD_REASON, reason);
    trial_send_progress(trial);
    snapshot_exit(EXIT_SUCCESS);
}

void trial_decide_as_interpreted(struct trial *trial) {
    if (!trial->reference)
        trial_decide(trial, VERDICT_AGREE, NULL);
    trial_decide(trial, trial->reference->verdict, trial->reference->reason);
}

void trial_give_up_if(struct trial *trial, const char *reason) {
    if (!reason)
        return;
    if (trial->reference && !trial->progress.defined &&
        trial->reference->verdict != VERDICT_UNSUPPORTED)
        trial_decide_as_interpreted(trial);
    trial_decide(trial, VERDICT_UNSUPPORTED, reason);
}

void trial_enter(struct trial *trial, enum stage stage, enum actor actor) {
    if (stage > trial->options->last_stage)
        trial_decide_as_interpreted(trial);
    close_stage(trial);
    trial->progress.stage = stage;
    trial_hand_to(trial, actor);
    if (trial->options->on_stage)
        trial->options->on_stage(stage, trial->module, trial->options->context);
}

void trial_put_deopt_values(enum report_field field, const GArray *values) {
    child_report_put(field, values->data, values->len * sizeof(struct deopt_value));
}

void trial_expect(struct trial *trial, execution *run) {
    const struct behaviour *behaviour = &run->behaviour;
    struct progress *progress = &trial->progress;
    trial->reference = run;
    trial->doubt = trial->doubt ? trial->doubt : run->doubt;
    progress->defined = run->verdict == VERDICT_AGREE;
    progress->ending = behaviour->ending;
    progress->status = behaviour->status;
    child_report_put(FIELD_OUTPUT, behaviour->output->str, behaviour->output->len);
    const bool has_values = progress->defined && behaviour->deopt->len &&
                            behaviour->deopt->len <= DEOPT_LIMIT &&
                            deopt_operands_are_reported(trial->module);
    trial->deopt_values = has_values ? behaviour->deopt : NULL;
}
