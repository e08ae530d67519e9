#include "harness/import/import.h"

#include <string.h>
#include <sys/wait.h>

#include "harness/import/convert.h"
#include "harness/import/front_end.h"
#include "harness/import/pack.h"
#include "harness/import/result.h"
#include "harness/import/retarget.h"
#include "harness/import/run_lines.h"
#include "ir/case/source.h"
#include "oracles/check/options.h"
#include "support/files.h"
#include "support/pool.h"

#include <xxhash.h>

enum { CHILD_SECONDS = 2 * CONVERSION_SECONDS };

struct input {
    char *name;
    GBytes *source; // NULL for a file that is still to be read.
    char *problem;  // Why it is known to be unreadable.
};

struct request {
    const struct input *input;
    enum import_purpose purpose;
    bool drivers;
};

// The first group of the first match, or NULL.
static char *find_in_text(const char *pattern, GBytes *source) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match_full(regex, g_bytes_get_data(source, NULL), g_bytes_get_size(source), 0, 0,
                              &match, NULL)
               ? g_match_info_fetch(match, 1)
               : NULL;
}

// Tells most cases from their text, which saves parsing them twice.
static bool passes_through(GBytes *source, enum import_purpose purpose) {
    if (purpose == IMPORT_TO_KEEP || source_is_bitcode(source) ||
        (purpose == IMPORT_TO_SEED && g_bytes_get_size(source) > CASE_SIZE_LIMIT))
        return false;
    g_autofree char *expectation = source_directive(source, "expect-verifier");
    g_autofree char *main = find_in_text("^(define [^@;\n]*\\bi32 @main\\(\\))", source);
    g_autofree char *triple = find_in_text("^target triple *= *\"([^\"]+)\"", source);
    g_autofree char *collector =
        find_in_text("^define .* gc \"(?!statepoint-example\"|coreclr\")([^\"]*)", source);
    return expectation ||
           (main && !collector && (!triple || is_native_triple(triple)) &&
            (purpose == IMPORT_TO_CHECK ? !is_lit_test(source)
                                        : source_count_directives(source, "config") == 1));
}

static import_result *convert_input(const struct request *request) {
    const struct input *input = request->input;
    if (input->problem)
        return result_invalid(REASON_UNREADABLE, input->problem);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) read =
        input->source ? g_bytes_ref(input->source) : read_as_ir(input->name, &error);
    const bool links = read && request->purpose != IMPORT_TO_CHECK;
    g_autoptr(GBytes) source =
        links ? with_library(input->name, read, &error) : g_steal_pointer(&read);
    if (!source)
        return result_invalid(needs_front_end(input->name) ? REASON_UNCOMPILED : REASON_UNREADABLE,
                              error->message);
    return passes_through(source, request->purpose)
               ? result_unchanged(source)
               : convert_module(input->name, source, request->purpose, request->drivers);
}

static void convert_in_child(void *request, GString *reply) {
    g_autoptr(import_result) result = convert_input(request);
    result_encode(result, reply);
}

static char *describe_death(const struct child_result *child) {
    const char *said = child->diagnostics->str;
    if (child->timed_out)
        return g_strdup_printf("it took more than %d s", CHILD_SECONDS);
    if (*said)
        return g_strndup(said, strcspn(said, "\n"));
    return g_strdup(WIFSIGNALED(child->wait_status) ? g_strsignal(WTERMSIG(child->wait_status))
                                                    : "it exited");
}

// Where the child died, a second one that makes no drivers tells whether the input is to blame.
static import_result *result_of(const struct child_result *child, struct request request) {
    if (child->finished)
        return result_decode(child->reply);
    g_autofree char *death = describe_death(child);
    request.drivers = false;
    struct child_result retry = child_run(convert_in_child, &request, CHILD_SECONDS);
    import_result *result = retry.finished ? result_decode(retry.reply) : result_new();
    g_free(result->reason);
    g_free(result->detail);
    result->verdict = retry.finished ? VERDICT_UNSUPPORTED : VERDICT_INVALID_INPUT;
    result->reason = g_strdup(retry.finished ? REASON_GAVE_UP : REASON_UNPARSED);
    result->detail = retry.finished ? g_strdup_printf("no driver could be made: %s", death)
                                    : g_strdup_printf("%s: LLVM could not read it: %s",
                                                      request.input->name, death);
    child_result_clear(&retry);
    return result;
}

import_result *import_source(const char *name, GBytes *source, enum import_purpose purpose) {
    if (passes_through(source, purpose))
        return result_unchanged(source);
    struct request request = {&(struct input){(char *)name, source, NULL}, purpose, true};
    struct child_result child = child_run(convert_in_child, &request, CHILD_SECONDS);
    import_result *result = result_of(&child, request);
    child_result_clear(&child);
    return result;
}

static void input_clear(void *data) {
    struct input *input = data;
    g_free(input->name);
    g_bytes_unref(input->source);
    g_free(input->problem);
}

// Takes over `source`.
static void add_input(GArray *inputs, const char *name, GBytes *source, const GError *error) {
    struct input input = {g_strdup(name), source, error ? g_strdup(error->message) : NULL};
    g_array_append_val(inputs, input);
}

static void add_pack(GArray *inputs, const char *path) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) pack = pack_read(path, &error);
    if (!pack)
        add_input(inputs, path, NULL, error);
    for (unsigned i = 0; pack && i < pack->len; i++) {
        const struct pack_entry *entry = pack->pdata[i];
        g_autofree char *name = g_build_filename(path, entry->name, NULL);
        GBytes *source = source_clean(name, entry->source, &error);
        add_input(inputs, name, source, error);
        g_clear_error(&error);
    }
}

static bool is_importable(const char *path) {
    return source_has_ir_extension(path) || needs_front_end(path) || pack_has_extension(path);
}

static GArray *list_inputs(const char *const *paths) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *path = paths; *path; path++)
        collect_files(*path, is_importable, files);
    GArray *inputs = g_array_new(false, false, sizeof(struct input));
    g_array_set_clear_func(inputs, input_clear);
    for (unsigned i = 0; i < files->len; i++) {
        const char *file = files->pdata[i];
        if (file_is_pack(file)) {
            add_pack(inputs, file);
        } else {
            g_autoptr(GError) error = NULL;
            GBytes *source = strcmp(file, "-") == 0 ? source_read(file, &error) : NULL;
            add_input(inputs, file, source, error);
        }
    }
    return inputs;
}

static int by_hash_of_name(const void *one, const void *other) {
    const char *names[] = {((const struct input *)one)->name, ((const struct input *)other)->name};
    const uint64_t first = XXH3_64bits(names[0], strlen(names[0]));
    const uint64_t second = XXH3_64bits(names[1], strlen(names[1]));
    return (first > second) - (first < second);
}

struct tree {
    GArray *inputs;
    enum import_purpose purpose;
    import_visitor *visit;
    void *context;
};

static struct request request_for(const struct tree *tree, unsigned job) {
    return (struct request){&g_array_index(tree->inputs, struct input, job), tree->purpose, true};
}

static void convert_job(void *tree, unsigned job, GString *reply) {
    struct request request = request_for(tree, job);
    convert_in_child(&request, reply);
}

static bool finish_job(void *context, unsigned job, const struct child_result *child) {
    const struct tree *tree = context;
    struct request request = request_for(tree, job);
    g_autoptr(import_result) result = result_of(child, request);
    return tree->visit(request.input->name, result, job, tree->inputs->len, tree->context);
}

static void import_inputs(struct tree tree, unsigned jobs) {
    llvm_option_names(); // Once here, and not in every child.
    pool_run(tree.inputs->len, jobs, CHILD_SECONDS, convert_job, finish_job, &tree);
}

void import_tree(const char *const *paths, enum import_purpose purpose, unsigned jobs,
                 import_visitor *visit, void *context) {
    g_autoptr(GArray) inputs = list_inputs(paths);
    import_inputs((struct tree){inputs, purpose, visit, context}, jobs);
}

void import_seeds(const char *const *paths, unsigned jobs, import_visitor *visit, void *context) {
    g_autoptr(GArray) inputs = list_inputs(paths);
    g_array_sort(inputs, by_hash_of_name);
    import_inputs((struct tree){inputs, IMPORT_TO_SEED, visit, context}, jobs);
}
