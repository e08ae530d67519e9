#include "harness/triage/suspect.h"

#include "harness/reduce/novelty.h"
#include "ir/case/case.h"
#include "ir/case/directives.h"
#include "ir/functions.h"
#include "ir/instructions.h"
#include "support/child.h"

enum { PARSE_SECONDS = 120 };

struct printing {
    GBytes *source;
    bool strips_debug_info;
    const char *function; // If set, the others lose their bodies,
    bool keeps_callees;   // or those that nothing calls do.
    const char *dropped;  // If set, this one does.
};

static void keep_one_function(LLVMModuleRef module, const struct printing *printing) {
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_FUNCTION(function, module) {
            if (LLVMIsDeclaration(function) || g_str_equal(ir_name(function), printing->function) ||
                (printing->keeps_callees && LLVMGetFirstUse(function)))
                continue;
            function_delete_body(function);
            changed = true;
        }
    }
    module_remove_unused(module, true);
}

static void print_parsed(void *argument, GString *reply) {
    const struct printing *printing = argument;
    g_autoptr(ir_case) parsed = case_parse("case", printing->source, NULL);
    if (!parsed)
        return;
    strip_unmodelled_metadata(parsed->module);
    if (printing->function)
        keep_one_function(parsed->module, printing);
    LLVMValueRef dropped =
        printing->dropped ? LLVMGetNamedFunction(parsed->module, printing->dropped) : NULL;
    if (printing->dropped && (!dropped || LLVMIsDeclaration(dropped)))
        return;
    if (dropped)
        function_delete_body(dropped);
    if (printing->strips_debug_info)
        LLVMStripModuleDebugInfo(parsed->module);
    g_autoptr(GBytes) text = case_print(parsed);
    g_string_append_len(reply, g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text));
    if (!printing->strips_debug_info)
        return;
    g_autoptr(GRegex) notes =
        g_regex_new("^!llvm\\.debugify = .*\\n", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(notes, reply->str, -1, 0, "", 0, NULL);
    g_string_assign(reply, bare);
}

static GBytes *print_in_child(struct printing printing) {
    struct child_result child = child_run(print_parsed, &printing, PARSE_SECONDS);
    GBytes *text = NULL;
    if (child.finished && child.reply->len)
        text = g_bytes_new(child.reply->str, child.reply->len);
    child_result_clear(&child);
    return text;
}

GBytes *printed_case(GBytes *source) {
    return print_in_child((struct printing){.source = source});
}

GBytes *without_function(GBytes *source, const char *function) {
    return print_in_child((struct printing){source, .dropped = function});
}

GBytes *without_debug_info(GBytes *source) {
    return print_in_child((struct printing){source, .strips_debug_info = true});
}

struct suspect suspect_open(const char *name, GBytes *source,
                            const struct reduce_options *options) {
    struct suspect suspect = {.name = name,
                              .check = options->check,
                              .stays_new = options->stays_new,
                              .interrupted = options->interrupted};
    if (options->wall_seconds > 0)
        suspect.deadline = g_get_monotonic_time() + (gint64)(options->wall_seconds * 1e6);
    suspect.check.interpret_optimized = true;
    suspect.check.keep_optimized = true;

    check_result *result = check_source(name, source, &suspect.check);
    g_autoptr(GBytes) text = verdict_is_finding(result->verdict) ? printed_case(source) : NULL;
    suspect_become(&suspect, text ? text : source, result);
    suspect.check.config = NULL;
    return suspect;
}

void suspect_clear(struct suspect *suspect) {
    g_clear_pointer(&suspect->source, g_bytes_unref);
    g_clear_pointer(&suspect->result, check_result_free);
}

bool suspect_must_stop(const struct suspect *suspect) {
    return (suspect->interrupted && *suspect->interrupted) ||
           (suspect->deadline && g_get_monotonic_time() > suspect->deadline) ||
           (suspect->cpu_deadline > 0 && cpu_seconds_with_children() > suspect->cpu_deadline);
}

check_result *suspect_bisect(const struct suspect *suspect, int limit, enum stage last_stage) {
    struct check_options options = suspect->check;
    options.config = &suspect->result->config;
    options.bisect_limit = limit;
    options.last_stage = last_stage;
    return check_for_failure(suspect->name, suspect->source, options, &suspect->failure);
}

check_result *suspect_check(const struct suspect *suspect, GBytes *source,
                            const struct config *config) {
    struct check_options options = suspect->check;
    options.config = config;
    return check_for_failure(suspect->name, source, options, &suspect->failure);
}

bool suspect_fails_like(const struct suspect *suspect, const check_result *result) {
    const struct failure found = failure_of(result);
    return failure_matches(&suspect->failure, &found);
}

bool suspect_may_become(const struct suspect *suspect, GBytes *source, const check_result *result) {
    return !suspect->stays_new || ask_baseline(source, result, ASK_ONCE).novelty == NOVELTY_NEW;
}

void suspect_become(struct suspect *suspect, GBytes *source, check_result *result) {
    // Bitcode gets here only if it is no finding, and has no place for a comment.
    GBytes *next =
        source_is_bitcode(source) ? g_bytes_ref(source) : with_config(source, &result->config);
    suspect_clear(suspect);
    suspect->source = next;
    suspect->result = result;
    suspect->failure = failure_of(result);
}

bool suspect_try(struct suspect *suspect, GBytes *source, const struct config *config) {
    if (!source || suspect_must_stop(suspect))
        return false;
    g_autoptr(check_result) result = suspect_check(suspect, source, config);
    if (!suspect_fails_like(suspect, result) || !suspect_may_become(suspect, source, result))
        return false;
    suspect_become(suspect, source, g_steal_pointer(&result));
    return true;
}

void suspect_extract_function(struct suspect *suspect) {
    if (!suspect->failure.is_violation || suspect->failure.is_in_main)
        return;
    for (unsigned keeps_callees = 0; keeps_callees <= 1; keeps_callees++) {
        g_autoptr(GBytes) alone = print_in_child((struct printing){
            suspect->source, false, suspect->result->example->function, keeps_callees, NULL});
        const struct config config = suspect->result->config;
        if (suspect_try(suspect, alone, &config))
            return;
    }
}
