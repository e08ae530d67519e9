#include "harness/patch/lit/checked_runs.h"

#include "harness/import/run_script.h"
#include "support/files.h"
#include "support/words.h"

#include <string.h>
#include <unistd.h>

enum { TOOL_SECONDS = 30 };

static GStrv check_prefixes(GStrv words) {
    g_autoptr(GStrvBuilder) prefixes = g_strv_builder_new();
    bool has_any = false;
    for (; *words; words++) {
        if (!word_is_among(*words, "-check-prefix* --check-prefix*"))
            continue;
        const char *equals = strchr(*words, '='), *list = equals ? equals + 1 : words[1];
        g_auto(GStrv) names = g_strsplit(list ? list : "", ",", -1);
        g_strv_builder_addv(prefixes, (const char **)names);
        has_any = true;
    }
    if (!has_any)
        g_strv_builder_add(prefixes, "CHECK");
    return g_strv_builder_end(prefixes);
}

static void checked_run_clear(void *data) {
    struct checked_run *run = data;
    g_ptr_array_unref(run->commands);
    g_strfreev(run->prefixes);
}

GArray *checked_runs(GBytes *test) {
    GArray *runs = g_array_new(false, false, sizeof(struct checked_run));
    g_array_set_clear_func(runs, checked_run_clear);
    g_autoptr(GArray) script = run_script(test);
    for (unsigned i = 0, first = 0; i < script->len; i++) {
        const struct run_command *command = &g_array_index(script, struct run_command, i);
        first = command->is_piped ? first : i;
        if (first == i || !g_str_equal(command->words[0], "FileCheck"))
            continue;
        struct checked_run run = {command->line,
                                  g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
                                  check_prefixes(command->words), false};
        for (unsigned j = first; j < i; j++) {
            GStrv words = g_array_index(script, struct run_command, j).words;
            g_ptr_array_add(run.commands, g_strdupv(words));
            run.is_llc = g_str_equal(words[0], "llc");
        }
        g_array_append_val(runs, run);
    }
    return runs;
}

// The command with `input` and `output` in place of its own files, or NULL.
static GStrv tool_command(const char *tool, GStrv words, const char *input, const char *output) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, tool, input, "-o", output, NULL);
    for (GStrv word = words + 1; *word; word++) {
        if (word_is_among(*word, "< %s <%s - -o -o- -o=- 2>&1 2>/dev/null"))
            continue;
        if (strpbrk(*word, "%/") || word_is_among(*word, "@* -load* --load* > >>"))
            return NULL;
        g_strv_builder_add(command, *word);
    }
    return g_strv_builder_end(command);
}

static void limit_time(G_GNUC_UNUSED void *data) {
    alarm(TOOL_SECONDS);
}

static char *output_in(const char *folder, const struct checked_run *run, const char *module,
                       const char *opt, const char *llc) {
    g_autofree char *file = g_build_filename(folder, "0", NULL);
    if (!write_file(file, module, -1, NULL))
        return NULL;
    for (unsigned i = 0; i < run->commands->len; i++) {
        GStrv words = run->commands->pdata[i];
        const char *tool = g_str_equal(*words, "opt")   ? opt
                           : g_str_equal(*words, "llc") ? llc
                                                        : NULL;
        if (!tool)
            return NULL;
        g_autofree char *program = g_canonicalize_filename(tool, NULL), *input = file;
        file = g_strdup_printf("%s/%u", folder, i + 1);
        g_auto(GStrv) command = tool_command(program, words, input, file);
        int status;
        if (!command ||
            !g_spawn_sync(folder, command, NULL,
                          G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, limit_time, NULL,
                          NULL, NULL, &status, NULL) ||
            status != 0)
            return NULL;
    }
    char *output = NULL;
    return g_file_get_contents(file, &output, NULL, NULL) ? output : NULL;
}

char *run_output(const struct checked_run *run, const char *module, const char *opt,
                 const char *llc) {
    g_autofree char *folder = g_dir_make_tmp("diverge-XXXXXX", NULL);
    if (!folder)
        return NULL;
    char *output = output_in(folder, run, module, opt, llc);
    remove_tree(folder);
    return output;
}
