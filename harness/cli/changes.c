#include "harness/cli/changes.h"

#include "harness/cli/cli.h"
#include "harness/patch/change/change.h"
#include "support/files.h"

#include <stdio.h>

static const char description[] =
    "Prints as JSON the functions whose machine code differs from the baseline's, the most\n"
    "changed first, with the addresses of the blocks that differ; and the tables that differ.\n\n"
    "  diverge internal changes --llvm build --baseline build-main";

// As a disassembler shows it for the file.
static json_t *address_of(const coverage *probes, uint32_t offset) {
    const GArray *segments = coverage_image(probes)->segments;
    const struct code_segment *segment = &g_array_index(segments, struct code_segment, 0);
    while (offset >= segment->range.end)
        segment++;
    const uintptr_t code = (uintptr_t)image_code(coverage_image(probes), offset);
    return json_sprintf("%#zx", (size_t)(code - segment->object->base));
}

static json_t *describe_function(const coverage *probes, const code_change *change,
                                 const struct changed_function *function) {
    static const char *const kinds[] = {
        [CHANGE_CODE] = "code", [CHANGE_NEW] = "new", [CHANGE_DATA] = "data"};
    json_t *differing = json_array();
    for (unsigned i = 0; i < function->differing->len; i++) {
        const uint32_t block = g_array_index(function->differing, uint32_t, i);
        json_array_append_new(differing, address_of(probes, coverage_block_offset(probes, block)));
    }
    g_autofree char *name = change_function_name(change, function);
    return json_pack("{so ss so sI sI so}", "name", json_text(name, -1), "kind",
                     kinds[function->kind], "address", address_of(probes, function->range.start),
                     "size", (json_int_t)(function->range.end - function->range.start), "blocks",
                     (json_int_t)function->block_count, "differing", differing);
}

static json_t *list_names(const GPtrArray *names) {
    json_t *list = json_array();
    for (unsigned i = 0; i < names->len; i++)
        json_array_append_new(list, json_text(names->pdata[i], -1));
    return list;
}

static json_t *count_weights(const coverage *probes, const code_change *change) {
    json_int_t counts[WEIGHT_MOST + 1] = {0};
    for (uint32_t block = 0; block < coverage_block_count(probes); block++)
        counts[change->weights[block]]++;
    json_t *list = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        json_array_append_new(list, json_integer(counts[i]));
    return list;
}

int command_changes(int argc, char **argv) {
    g_autofree char *baseline = NULL;
    const GOptionEntry options[] = {
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &baseline, "The LLVM to compare with", "OLD"},
        {0},
    };
    const struct command_line line = {
        .operands = "--baseline OLD", .description = description, .options = options};
    g_strfreev(cli_parse(&line, argc, argv));
    if (!baseline)
        cli_usage_error("name the LLVM to compare with in --baseline");
    g_autoptr(GError) error = NULL;
    const coverage *probes = coverage_prepare(&error);
    const gint64 start = g_get_monotonic_time();
    g_autoptr(code_change) change = probes ? change_find(probes, baseline, &error) : NULL;
    if (!change)
        cli_usage_error("%s", error->message);
    const json_int_t milliseconds = (g_get_monotonic_time() - start) / 1000;

    json_t *functions = json_array();
    for (unsigned i = 0; i < change->functions->len; i++) {
        const struct changed_function *function =
            &g_array_index(change->functions, struct changed_function, i);
        json_array_append_new(functions, describe_function(probes, change, function));
    }
    g_autoptr(json_t) answer = json_pack(
        "{sb sb sb sI so so so so}", "same", change_is_empty(change), "data_only",
        change_is_data_only(change), "wide", change->wide, "milliseconds", milliseconds,
        "blocks_by_weight", count_weights(probes, change), "functions", functions, "tables",
        list_names(change->tables), "unattributed", list_names(change->unattributed));
    json_dumpf(answer, stdout, JSON_INDENT(1));
    putchar('\n');
    return EXIT_FINE;
}
