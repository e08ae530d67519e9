#include "harness/import/import.h"

#include "harness/cli/cli.h"
#include "harness/import/pack.h"
#include "harness/import/tally.h"
#include "support/files.h"

struct importing {
    const char *folder;
    bool json;
    tally *counts;
    GError *error;
    bool incomplete;
};

static json_t *json_lines(const GPtrArray *lines) {
    json_t *array = json_array();
    for (unsigned i = 0; i < lines->len; i++)
        json_array_append_new(array, json_text(lines->pdata[i], -1));
    return array;
}

static void print_json(const char *name, const import_result *result, const GPtrArray *written) {
    g_autoptr(json_t) line = json_pack(
        "{so si si so si si so so}", "file", json_text(name, -1), "cases", result->runnable,
        "duplicates", result->runnable - written->len, "written", json_lines(written), "functions",
        result->functions, "functions_run", result->functions_run, "skipped",
        json_lines(result->skipped), "notes", json_lines(result->notes));
    if (!result->runnable) {
        json_object_set_new(line, "reason", json_string(result->reason));
        json_object_set_new(line, "detail", json_text(result->detail, -1));
    }
    json_dumpf(line, stdout, 0);
    putchar('\n');
}

static bool save_cases(const char *name, const import_result *result, unsigned index,
                       unsigned count, void *context) {
    struct importing *importing = context;
    tally_input(importing->counts, name, result);
    // A file that is only too large or badly compressed is of no use, like one that does not parse.
    importing->incomplete |=
        import_was_unreadable(result) &&
        (pack_has_extension(name) || !g_file_test(name, G_FILE_TEST_IS_REGULAR) ||
         access(name, R_OK) != 0);
    g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < result->cases->len; i++) {
        const struct imported_case *made = result->cases->pdata[i];
        guint64 hash = tally_case(importing->counts, made->source);
        if (!hash)
            continue;
        g_autofree char *file = case_file_name(name, made->function, hash);
        char *path = g_build_filename(importing->folder, file, NULL);
        g_ptr_array_add(written, path);
        if (!write_file(path, g_bytes_get_data(made->source, NULL), g_bytes_get_size(made->source),
                        &importing->error))
            return false;
    }
    if (importing->json)
        print_json(name, result, written);
    for (unsigned i = 0; !importing->json && i < result->notes->len; i++)
        printf("%s: %s\n", name, (const char *)result->notes->pdata[i]);
    tally_progress(importing->counts, "imported", index + 1, count);
    return true;
}

static void print_summary(const tally *counts, const char *folder, FILE *stream) {
    fprintf(stream, "Inputs used: %u of %u", counts->usable, counts->inputs);
    if (counts->retargeted)
        fprintf(stream, " (%u retargeted to x86-64 Linux)", counts->retargeted);
    fprintf(stream, "\nFunctions that run: %u of %u\n", counts->functions_run, counts->functions);
    fprintf(stream, "Cases written to %s: %u (duplicates dropped: %u)\n", folder, counts->cases,
            counts->duplicates);
    tally_print_reasons(counts, stream);
}

int command_import(int argc, char **argv) {
    g_autofree char *folder = NULL, *jobs = NULL;
    gboolean json = false;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder, "Write the cases here", "DIR"},
        {"jobs", 'j', 0, G_OPTION_ARG_FILENAME, &jobs, "Inputs at a time (default: every core)",
         "N"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print one JSON object for each input", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const struct command_line line = {
        .operands = "PATH...",
        .description =
            "Makes a case of each function in .ll, .bc, .c, .cpp and .rs files, folders of them,\n"
            "corpus packs, or - for standard input. An input that cannot be used is counted and\n"
            "skipped. Exits 2 if a path is missing or unreadable, no input is valid, or a case\n"
            "cannot be written.\n\n"
            "  diverge import llvm/test/Transforms -o cases",
        .options = options,
        .takes_source_code = true,
        .min_operands = 1,
        .max_operands = G_MAXUINT,
    };
    g_auto(GStrv) paths = cli_parse(&line, argc, argv);
    if (!folder)
        cli_usage_error("say where the cases go with -o DIR");
    cli_refuse_newer_campaigns(paths);
    unsigned parallel = cli_jobs(jobs);
    g_autoptr(tally) counts = tally_new();
    struct importing importing = {folder, json, counts, NULL, false};
    if (make_folder(folder, &importing.error))
        import_tree((const char *const *)paths, IMPORT_TO_KEEP, parallel, save_cases, &importing);
    if (importing.error)
        cli_usage_error("%s", importing.error->message);
    if (!counts->inputs)
        cli_usage_error("found no .ll, .bc, .c, .cpp or .rs file and no corpus pack");
    print_summary(counts, folder, json ? stderr : stdout);
    return importing.incomplete || counts->invalid == counts->inputs ? EXIT_USAGE : EXIT_FINE;
}
