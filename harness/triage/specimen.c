#include "harness/triage/specimen.h"

#include "harness/code/naming.h"
#include "harness/triage/identity.h"
#include "harness/triage/passes.h"
#include "ir/case/directives.h"
#include "ir/libllvm/plugins.h"
#include "support/names.h"

#include <inttypes.h>

enum {
    TRIES = 3, // Wrong code that reads garbage can come out right by luck.
    MARKS = 10,
    SMALL_FUNCTION = 400,      // Bytes of machine code.
    BYTES_AN_INSTRUCTION = 40, // Of IR.
};

static specimen *specimen_new(const struct reduce_options *options) {
    specimen *subject = g_new0(specimen, 1);
    diagnosis_copy(&subject->diagnosis, NULL);
    subject->options = *options;
    subject->options.check.config = NULL;
    subject->options.check.interpret_optimized = true;
    subject->suspects = g_array_new(false, false, sizeof(uint32_t));
    subject->taken = g_hash_table_new(NULL, NULL);
    subject->cured = g_hash_table_new(NULL, NULL);
    return subject;
}

specimen *specimen_at(const char *name, const char *path, const struct diagnosis *earlier,
                      const struct reduce_options *options) {
    specimen *subject = specimen_new(options);
    subject->name = g_strdup(name);
    subject->path = g_strdup(path);
    if (earlier && diagnosis_is_current(earlier))
        diagnosis_copy(&subject->diagnosis, earlier);
    return subject;
}

specimen *specimen_of(GBytes *source, const check_result *result,
                      const struct reduce_options *options) {
    specimen *subject = specimen_new(options);
    subject->source = g_bytes_ref(source);
    subject->result = result;
    return subject;
}

void specimen_free(specimen *subject) {
    if (!subject)
        return;
    g_free(subject->name);
    diagnosis_clear(&subject->diagnosis);
    g_array_unref(subject->suspects);
    g_free(subject->path);
    g_bytes_unref(subject->source);
    check_result_free(subject->own_result);
    g_hash_table_unref(subject->taken);
    g_hash_table_unref(subject->cured);
    g_free(subject);
}

static bool is_interrupted(const specimen *subject) {
    return subject->options.interrupted && *subject->options.interrupted;
}

GBytes *specimen_source(specimen *subject) {
    if (!subject->source)
        subject->source = source_read(subject->path, NULL);
    return subject->source;
}

static check_result *check_anew(specimen *subject) {
    if (!specimen_source(subject))
        return check_result_new(VERDICT_INVALID_INPUT, "it cannot be read");
    struct check_options check = subject->options.check;
    if (subject->may_hang)
        check.compile_ms =
            quick_compile_ms(g_bytes_get_size(subject->source) / BYTES_AN_INSTRUCTION);
    for (unsigned tries = 1;; tries++) {
        g_autoptr(check_result) result = check_source("case", subject->source, &check);
        if (result->verdict != VERDICT_AGREE || tries == TRIES)
            return g_steal_pointer(&result);
    }
}

// Where a pass crashes on invalid IR is chance, so the case is then taken to stop just before it.
static void prefer_invalid_ir(specimen *subject) {
    const check_result *crash = subject->result;
    g_autofree char *only = only_pass(crash->config.passes);
    if (crash->stage != STAGE_OPTIMIZE || !crashes_by_signal(crash) || only)
        return;
    struct check_options check = subject->options.check;
    check.config = &crash->config;
    check.last_stage = STAGE_OPTIMIZE;
    check.refines = false;
    check.bisect_limit = EVERY_PASS;
    g_autoptr(check_result) logged = check_source("case", subject->source, &check);
    check.bisect_limit = MAX((int)last_bisected_pass(logged->diagnostics, NULL) - 1, 0);
    g_autoptr(check_result) before = check_source("case", subject->source, &check);
    if (before->verdict != VERDICT_INVALID_OUTPUT)
        return;
    subject->options.check.bisect_limit = check.bisect_limit;
    check_result_free(subject->own_result);
    subject->result = subject->own_result = g_steal_pointer(&before);
}

static const check_result *result_of(specimen *subject) {
    if (subject->is_checked)
        return subject->result;
    subject->is_checked = true;
    if (!subject->result)
        subject->result = subject->own_result = check_anew(subject);
    subject->verdict = subject->result->verdict;
    prefer_invalid_ir(subject);
    return subject->result;
}

bool specimen_comes_out_right(specimen *subject) {
    return is_right(result_of(subject));
}

static void add_frames(GArray *offsets, const check_result *result) {
    for (size_t i = 0; i < G_N_ELEMENTS(result->frames) && result->frames[i]; i++) {
        uint32_t offset;
        // A return address can lie just past a function that ends in a call.
        if (image_offset(loaded_image(), (uintptr_t)result->frames[i] - (i > 0), &offset))
            g_array_append_val(offsets, offset);
    }
}

// A small function serves many callers, and any of them may hand it a bad pointer.
static char *crash_symptom(const check_result *result, const GArray *frames) {
    const struct image *image = loaded_image();
    const uint32_t place = g_array_index(frames, uint32_t, 0);
    const struct code_range *function = image_function_at(image, place);
    const struct code_range *caller =
        function && function->end - function->start < SMALL_FUNCTION && frames->len > 1
            ? image_function_at(image, g_array_index(frames, uint32_t, 1))
            : NULL;
    return g_strdup_printf("%s|%016" PRIx64 "|%016" PRIx64, verdict_name(result->verdict),
                           code_fingerprint(image, place),
                           caller ? code_fingerprint(image, caller->start) : 0);
}

static char *symptom_of(specimen *subject, enum cause_basis *basis) {
    const check_result *result = subject->result;
    const bool is_conclusive = signature_is_conclusive(result);
    if (result->verdict == VERDICT_COMPILER_CRASH)
        add_frames(subject->suspects, result);
    if (subject->suspects->len && crashes_by_signal(result)) {
        *basis = CAUSE_BY_SYMPTOM;
        return crash_symptom(result, subject->suspects);
    }
    *basis = is_conclusive           ? CAUSE_BY_SYMPTOM
             : may_have_cure(result) ? CAUSE_OPEN
                                     : CAUSE_BY_OUTLINE;
    // One fault in a pass can break several rules of the IR's verifier.
    return *basis == CAUSE_OPEN && !is_bad_machine_code(result)
               ? g_strdup(verdict_name(result->verdict))
               : signature_of(subject->source, result);
}

static char *digest_of(GBytes *source, const struct config *config) {
    if (source_is_bitcode(source))
        return g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, source);
    g_autoptr(GRegex) comments =
        g_regex_new("^(;.*)?\\n", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *text = source_text(source), *settings = config_format(config);
    g_autofree char *bare = g_regex_replace_literal(comments, text, -1, 0, "", 0, NULL);
    g_autofree char *both = g_strconcat(settings, "\n", bare, NULL);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA1, both, -1);
}

static void describe_failure(specimen *subject) {
    struct diagnosis *diagnosis = &subject->diagnosis;
    const check_result *result = subject->result;
    g_autofree char *symptom = symptom_of(subject, &diagnosis->basis);
    set_text(&diagnosis->symptom, symptom);
    set_text(&diagnosis->verdict, verdict_name(subject->verdict));
    g_autofree char *digest = digest_of(subject->source, &result->config);
    set_text(&diagnosis->digest, digest);
    const enum failure_side side = failure_of(result).side;
    if (side != SIDE_UNKNOWN)
        set_text(&diagnosis->side,
                 blamed_stage_name(side == SIDE_MIDDLE_END ? BLAME_MIDDLE_END : BLAME_BACK_END));
    g_autofree char *outline = outline_of(subject->source, result);
    set_text(&diagnosis->outline, outline);
    struct feature_sets sets = feature_sets_of(subject->source, result);
    if (!result->example)
        names_add_strv(diagnosis->needs, sets.telling);
    names_add_strv(diagnosis->features, sets.all);
    feature_sets_clear(&sets);
}

bool specimen_examine(specimen *subject) {
    struct diagnosis *diagnosis = &subject->diagnosis;
    if (*diagnosis->build)
        return *diagnosis->symptom;
    const check_result *result = result_of(subject);
    const bool fails = verdict_is_finding(result->verdict);
    if (!fails && is_interrupted(subject))
        return false;
    if (fails)
        describe_failure(subject);
    set_text(&diagnosis->build, build_with_plugins());
    subject->has_news = true;
    return fails;
}

static struct failing_case as_failing(specimen *subject) {
    const check_result *result = result_of(subject);
    return failing_case_of(subject->source, result, &subject->options.check);
}

static void remember(GHashTable *answers, struct branch branch, bool answer) {
    g_hash_table_insert(answers, GSIZE_TO_POINTER(branch_number(branch)), GINT_TO_POINTER(answer));
}

static bool recall(GHashTable *answers, struct branch branch, bool *answer) {
    void *found = NULL;
    const bool has_it = g_hash_table_lookup_extended(
        answers, GSIZE_TO_POINTER(branch_number(branch)), NULL, &found);
    *answer = found;
    return has_it;
}

static void add_suspects(specimen *subject, const GArray *branches) {
    for (unsigned i = 0; i < branches->len; i++)
        g_array_append_val(subject->suspects, g_array_index(branches, struct branch, i).jump);
}

void specimen_diagnose(specimen *subject) {
    struct diagnosis *diagnosis = &subject->diagnosis;
    if (!specimen_examine(subject) || diagnosis->basis != CAUSE_OPEN ||
        !may_have_cure(result_of(subject)))
        return;
    const struct failing_case failing = as_failing(subject);
    struct cure_search found = search_cures(&failing, subject->options.interrupted);
    if (!is_interrupted(subject)) {
        g_array_append_vals(diagnosis->cures, found.cures->data, found.cures->len);
        g_array_append_vals(diagnosis->marks, found.specific->data,
                            MIN(found.specific->len, MARKS));
        diagnosis->basis = found.cures->len ? CAUSE_BY_CURES : CAUSE_BY_OUTLINE;
        add_suspects(subject, found.cures);
        add_suspects(subject, found.specific);
        subject->has_news = true;
    }
    cure_search_clear(&found);
}

void specimen_watch(specimen *subject, const GArray *branches) {
    g_autoptr(GArray) unknown = g_array_new(false, false, sizeof(struct branch));
    for (unsigned i = 0; i < branches->len; i++) {
        const struct branch branch = g_array_index(branches, struct branch, i);
        if (recall(subject->taken, branch, &(bool){0}))
            continue;
        remember(subject->taken, branch, false);
        if (branch_target(branch, &(uint32_t){0})) // A stored one may be anything.
            g_array_append_val(unknown, branch);
    }
    if (!unknown->len || !may_have_cure(result_of(subject)))
        return;
    const struct failing_case failing = as_failing(subject);
    g_autofree unsigned *takes = g_new0(unsigned, unknown->len);
    // What does not fail on this run would seem cured by anything.
    if (count_branches(&failing, failing.source, unknown, takes) != RUN_FAILS)
        return;
    for (unsigned i = 0; i < unknown->len; i++)
        remember(subject->taken, g_array_index(unknown, struct branch, i), takes[i]);
}

bool specimen_takes(specimen *subject, struct branch branch) {
    g_autoptr(GArray) one = g_array_new(false, false, sizeof(struct branch));
    specimen_watch(subject, g_array_append_val(one, branch));
    bool answer;
    return recall(subject->taken, branch, &answer) && answer;
}

bool specimen_is_cured_by(specimen *subject, struct branch branch) {
    const GArray *own = subject->diagnosis.cures;
    for (unsigned i = 0; i < own->len; i++) {
        if (branch_number(g_array_index(own, struct branch, i)) == branch_number(branch))
            return true;
    }
    bool answer;
    if (recall(subject->cured, branch, &answer))
        return answer;
    if (!specimen_takes(subject, branch))
        return false;
    const struct failing_case failing = as_failing(subject);
    answer = is_cured_by(&failing, branch);
    remember(subject->cured, branch, answer);
    return answer;
}

char *specimen_key(const specimen *subject) {
    const struct diagnosis *diagnosis = &subject->diagnosis;
    if (diagnosis->basis == CAUSE_BY_SYMPTOM)
        return g_strdup(diagnosis->symptom);
    if (diagnosis->basis != CAUSE_BY_CURES)
        return g_strconcat(diagnosis->symptom, "|outline|", diagnosis->outline, NULL);
    const struct branch best = g_array_index(diagnosis->cures, struct branch, 0);
    g_autofree char *needs = names_join(diagnosis->needs, ",");
    return g_strdup_printf("%s|%016" PRIx64 "|%d|%s", diagnosis->symptom,
                           code_fingerprint(loaded_image(), best.jump), best.taken, needs);
}
