#include "harness/triage/cure/variants.h"

#include "harness/reduce/candidate.h"
#include "ir/functions.h"
#include "ir/instructions.h"
#include "mutators/lane/mutate.h"
#include "support/child.h"
#include "support/rng.h"

#include <string.h>

enum { CPU_SECONDS = 5, TRIES_PER_VARIANT = 4 };

static const struct step *const steps[] = {
#define STEP(id) &step_##id,
#define THEN_DETAILS
#include "harness/reduce/steps/steps.def"
#undef THEN_DETAILS
#undef STEP
};

struct request {
    GBytes *source;
    const check_result *result;
    unsigned most;
    GHashTable *seen; // Texts.
    GString *reply;   // Each text ends with a zero.
};

struct site_of_step {
    const struct step *step;
    unsigned site;
};

static bool offer(struct request *request, GBytes *text) {
    if (!text || !g_hash_table_add(request->seen, text))
        return false;
    g_string_append_len(request->reply, g_bytes_get_data(text, NULL),
                        (gssize)g_bytes_get_size(text));
    g_string_append_c(request->reply, '\0');
    return true;
}

static GArray *all_sites(const struct candidate_rules *rules, GBytes *source) {
    GArray *sites = g_array_new(false, false, sizeof(struct site_of_step));
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autoptr(edit) work = step_is_allowed(rules, steps[i])
                                   ? candidate_open(rules, source, steps[i]->traits & READS_TRACE)
                                   : NULL;
        if (work)
            steps[i]->collect(work);
        for (struct site_of_step at = {steps[i], 0}; work && at.site < work->sites->len; at.site++)
            g_array_append_val(sites, at);
    }
    return sites;
}

// What the reducer would try next: each lacks one thing that the failure may need.
static void make_simpler(void *argument, GString *reply) {
    struct request *request = argument;
    request->reply = reply;
    const struct failure failure = failure_of(request->result);
    const bool runs =
        failure.is_violation ? failure.is_in_main : failure.verdict == VERDICT_WRONG_CODE;
    const struct candidate_rules rules = {.config = request->result->config,
                                          .naming = RENAME_ALL,
                                          .defined = runs,
                                          .must_run = runs,
                                          .limits = CAMPAIGN_LIMITS};
    const struct candidate any_size = {request->source,
                                       {G_MAXUINT, G_MAXUINT, G_MAXUINT, G_MAXUINT}};
    g_autoptr(GArray) sites = all_sites(&rules, request->source);
    struct rng rng = {1};
    for (unsigned made = 0, tries = TRIES_PER_VARIANT * request->most;
         made < request->most && sites->len && tries; tries--) {
        const unsigned index = rng_below(&rng, sites->len);
        const struct site_of_step at = g_array_index(sites, struct site_of_step, index);
        g_array_remove_index_fast(sites, index);
        made += offer(request, candidate_make(&rules, &any_size, at.step, at.site, 1).text);
    }
}

static GBytes *mutant_of(const struct request *request, uint64_t seed) {
    g_autoptr(ir_case) parsed = case_parse("case", request->source, NULL);
    LLVMValueRef parent =
        parsed ? LLVMGetNamedFunction(parsed->module, request->result->example->function) : NULL;
    if (!parent)
        return NULL;
    g_autoptr(lane_mutator) mutator = lane_mutator_new(parsed->module, NULL, seed);
    lane_mutator_aim(mutator, parent, NULL);
    if (!lane_mutant(mutator, "variant"))
        return NULL;
    function_delete_body(parent);
    return module_verify(parsed->module, NULL) ? case_print(parsed) : NULL;
}

// Other constants, flags and operations. These also reach the fault by other paths.
static void make_mutants(void *argument, GString *reply) {
    struct request *request = argument;
    request->reply = reply;
    for (unsigned made = 0, seed = 1;
         made < request->most && seed <= TRIES_PER_VARIANT * request->most; seed++)
        made += offer(request, mutant_of(request, seed));
}

static void collect(GPtrArray *variants, child_work *work, struct request request) {
    request.seen = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    struct child_result child = child_run(work, &request, CPU_SECONDS);
    for (size_t at = 0; child.finished && at < child.reply->len;) {
        const size_t length = strlen(child.reply->str + at);
        g_ptr_array_add(variants, g_bytes_new(child.reply->str + at, length));
        at += length + 1;
    }
    child_result_clear(&child);
    g_hash_table_unref(request.seen);
}

GPtrArray *near_variants(GBytes *source, const check_result *result, unsigned most) {
    GPtrArray *variants = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    const bool is_function = result->example && !failure_of(result).is_in_main;
    collect(variants, make_simpler,
            (struct request){source, result, .most = is_function ? most / 3 : most});
    if (is_function)
        collect(variants, make_mutants,
                (struct request){source, result, .most = most - variants->len});
    return variants;
}
