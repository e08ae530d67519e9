#include "harness/cli/coverage.h"

#include "harness/campaign/coverage/cold.h"
#include "harness/campaign/coverage/components.h"
#include "harness/campaign/measurement.h"
#include "harness/cli/cli.h"
#include "oracles/check/check.h"
#include "support/error.h"

#include <stdio.h>

static const char description[] =
    "Compiles IR from any source, with or without main, and prints as JSON how many blocks of\n"
    "libLLVM it reached, counted as a campaign counts them: in all, and for each PATH alone.\n\n"
    "  diverge internal coverage csmith-output --config 'passes=none codegen=O0'\n"
    "  diverge internal coverage campaign/corpus --cold 50";

static void replay(const char *path, const GArray *configs, json_t *verdicts) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) source = source_read(path, &error);
    if (!source)
        cli_usage_error("%s", error->message);
    for (unsigned i = 0; i < MAX(configs->len, 1); i++) {
        struct check_options options = check_defaults();
        options.refines = false;
        options.limits = CAMPAIGN_LIMITS;
        options.config = configs->len ? &g_array_index(configs, struct config, i) : NULL;
        g_autoptr(check_result) result = check_source(path, source, &options);
        const char *verdict = verdict_name(result->verdict);
        json_int_t before = json_integer_value(json_object_get(verdicts, verdict));
        json_object_set_new(verdicts, verdict, json_integer(before + 1));
    }
}

// Adds what the root reaches to `reached`, and arms it again, so that each root is counted alone.
static json_t *replay_root(const char *root, const GArray *configs, coverage *probes,
                           uint8_t *reached, json_t *verdicts) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    collect_files(root, source_has_ir_extension, paths);
    g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(uint32_t));
    for (unsigned i = 0; i < paths->len; i++) {
        replay(paths->pdata[i], configs, verdicts);
        g_autoptr(GArray) more = coverage_take(probes);
        g_array_append_vals(blocks, more->data, more->len);
    }
    for (unsigned i = 0; i < blocks->len; i++) {
        uint32_t block = g_array_index(blocks, uint32_t, i);
        reached[block / 8] |= 1 << (block % 8);
    }
    coverage_rearm(probes, blocks);
    return json_pack("{so si si}", "path", json_text(root, -1), "files", paths->len, "blocks",
                     blocks->len);
}

static GArray *parse_configs(GStrv lines) {
    GArray *configs = g_array_new(false, false, sizeof(struct config));
    for (char **line = lines; line && *line; line++) {
        struct config config = config_default();
        g_autoptr(GError) error = NULL;
        if (!config_parse(&config, *line, &error) || !check_config(&config, &error))
            cli_usage_error("--config: %s", error->message);
        g_array_append_val(configs, config);
    }
    return configs;
}

int command_coverage(int argc, char **argv) {
    g_auto(GStrv) config_lines = NULL;
    g_autofree char *cold = NULL;
    const GOptionEntry entries[] = {
        {"config", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &config_lines,
         "Compile every file so; may be repeated (default: the file's own line)", "LINE"},
        {"cold", 0, 0, G_OPTION_ARG_FILENAME, &cold,
         "List the N exported functions that have the most unreached blocks in or after them", "N"},
        G_OPTION_ENTRY_NULL,
    };
    const struct command_line line = {
        .operands = "PATH...",
        .description = description,
        .options = entries,
        .min_operands = 1,
        .max_operands = G_MAXUINT,
    };
    g_auto(GStrv) roots = cli_parse(&line, argc, argv);
    unsigned cold_count = cold ? cli_number("--cold", cold, 1, G_MAXINT) : 0;
    g_autoptr(GArray) configs = parse_configs(config_lines);

    check_warm_up();
    g_autoptr(GError) error = NULL;
    coverage *probes = coverage_start(&error);
    if (!probes)
        cli_usage_error("%s", error->message);
    uint32_t total = coverage_block_count(probes);
    g_autofree uint8_t *reached = g_malloc0(bitmap_size(total));
    json_t *verdicts = json_object();
    json_t *each = json_array();
    json_int_t files = 0;
    for (unsigned i = 0; roots[i]; i++) {
        json_array_append_new(each, replay_root(roots[i], configs, probes, reached, verdicts));
        files += json_integer_value(json_object_get(json_array_get(each, i), "files"));
    }

    g_autoptr(json_t) layout = component_layout(probes);
    g_autoptr(json_t) answer =
        json_pack("{sI si si so so so}", "files", files, "blocks", bitmap_count(reached, total),
                  "total_blocks", total, "paths", each, "verdicts", verdicts, "components",
                  layout_tally(layout, reached, total));
    if (cold_count)
        json_object_set_new(answer, "cold", cold_code(probes, reached, NULL, cold_count));
    json_dumpf(answer, stdout, JSON_INDENT(1));
    putchar('\n');
    return EXIT_FINE;
}
