#include "harness/cli/cli.h"

#include "harness/campaign/folder.h"
#include "harness/import/languages/tool.h"
#include "harness/reduce/novelty.h"
#include "ir/libllvm/plugins.h"
#include "ir/probe.h"
#include "oracles/check/check.h"
#include "oracles/check/options.h"
#include "oracles/result/family.h"
#include "support/error.h"
#include "support/words.h"

#include <sched.h>

enum { MOST_JOBS = 1024 };

void cli_usage_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    complain("%s", message);
    exit(EXIT_USAGE);
}

// The option with a value that `word` names as --NAME, -N or -NVALUE, or NULL.
static const GOptionEntry *option_with_value(const GOptionEntry *options, const char *word) {
    for (const GOptionEntry *option = options; word[0] == '-' && option && option->long_name;
         option++) {
        // -output is a slip for --output, and no folder named utput.
        const bool named = word[1] == '-' ? g_str_equal(word + 2, option->long_name)
                                          : word[1] && word[1] == option->short_name &&
                                                !g_str_has_prefix(word + 1, option->long_name);
        if (named && option->arg != G_OPTION_ARG_NONE)
            return option;
    }
    return NULL;
}

// GLib does not read -j4 as -j 4, nor a long option with one dash.
static GStrv with_values_apart(const GOptionEntry *options, int argc, char **argv) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    bool in_options = true, is_value = false;
    for (int i = 0; i < argc; i++) {
        in_options &= is_value || !g_str_equal(argv[i], "--");
        const bool as_in_opt = in_options && !is_value &&
                               word_is_among(argv[i], "-" PLUGIN_OPTION " -" PLUGIN_OPTION "=*");
        g_autofree char *word = g_strconcat(as_in_opt ? "-" : "", argv[i], NULL);
        const GOptionEntry *option =
            in_options && !is_value ? option_with_value(options, word) : NULL;
        const bool attached = option && word[1] != '-' && word[2];
        if (attached)
            g_strv_builder_add_many(words, (char[]){'-', word[1], '\0'}, word + 2, NULL);
        else
            g_strv_builder_add(words, word);
        is_value = option && !attached;
    }
    return g_strv_builder_end(words);
}

// Such as a shell variable that was not set.
static void refuse_empty_values(const GOptionEntry *options) {
    for (const GOptionEntry *option = options; option && option->long_name; option++) {
        const bool is_path = option->arg == G_OPTION_ARG_FILENAME &&
                             word_is_among(option->arg_description, "DIR FILE* N|PATH");
        if (is_path && g_strcmp0(*(char **)option->arg_data, "") == 0)
            cli_usage_error("--%s needs a path, and was given an empty one", option->long_name);
    }
}

static void pass_to_front_end(const char *option, GStrv values, const char *variable) {
    if (!values)
        return;
    g_autofree char *joined = g_strjoinv(" ", values);
    g_setenv(variable, joined, true);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (!add_user_options(words, variable, NULL))
        cli_usage_error("%s has an unclosed quote: %s", option, joined);
}

GStrv cli_parse(const struct command_line *line, int argc, char **argv) {
    g_autofree char *name = g_strconcat("diverge ", argv[0], NULL);
    g_set_prgname(name);
    g_auto(llvm_choice) choice = {0};
    GStrv operands = NULL;
    const GOptionEntry common[] = {
        {"llvm", 0, 0, G_OPTION_ARG_FILENAME, &choice.llvm,
         "The LLVM to test: a version, a libLLVM, a build or install tree, or rustc for its own "
         "(default: the newest found)",
         "N|PATH"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, line->operands},
        G_OPTION_ENTRY_NULL,
    };
    const GOptionEntry for_passes[] = {
        {PLUGIN_OPTION, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &choice.plugins,
         "Load a pass plugin, as opt does; may be repeated", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) cflags = NULL, rustflags = NULL;
    const GOptionEntry for_front_ends[] = {
        {"cflags", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &cflags,
         "Options for clang, such as '-std=c++20 -Iinclude'; may be repeated", "OPTIONS"},
        {"rustflags", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &rustflags,
         "Options for rustc, such as '-C overflow-checks'; may be repeated", "OPTIONS"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, line->description);
    if (line->options)
        g_option_context_add_main_entries(context, line->options, NULL);
    g_option_context_add_main_entries(context, common, NULL);
    if (!line->needs_no_llvm)
        g_option_context_add_main_entries(context, for_passes, NULL);
    if (line->takes_source_code)
        g_option_context_add_main_entries(context, for_front_ends, NULL);

    g_autoptr(GError) error = NULL;
    g_auto(GStrv) words = with_values_apart(line->options, argc, argv);
    if (!g_option_context_parse_strv(context, &words, &error))
        cli_usage_error("%s; see '%s --help'", error->message, name);
    refuse_empty_values(line->options);
    pass_to_front_end("--cflags", cflags, CLANG_OPTIONS_VARIABLE);
    pass_to_front_end("--rustflags", rustflags, RUSTC_OPTIONS_VARIABLE);
    operands = operands ? operands : g_new0(char *, 1);
    const unsigned count = g_strv_length(operands);
    if (count < line->min_operands)
        cli_usage_error("expected %s; see '%s --help'", line->operands, name);
    if (count > line->max_operands)
        cli_usage_error("unexpected argument '%s'; see '%s --help'", operands[line->max_operands],
                        name);
    if (choice.plugins && g_strv_contains((const char *const *)choice.plugins, ""))
        cli_usage_error("--" PLUGIN_OPTION " needs a path, and was given an empty one");
    if (line->llvm_choice)
        *line->llvm_choice =
            (llvm_choice){g_steal_pointer(&choice.llvm), g_steal_pointer(&choice.plugins)};
    else if (!line->needs_no_llvm &&
             !(llvm_load(choice.llvm, &error) && plugins_load(choice.plugins, &error)))
        cli_usage_error("%s", error->message);
    return operands;
}

void cli_baseline(const char *choice) {
    g_autoptr(GError) error = NULL;
    if (choice && !(baseline_choose(choice, &error) && baseline_try(&error)))
        cli_usage_error("%s", error->message);
}

unsigned cli_families(GStrv names) {
    if (!names)
        return ALL_FAMILIES;
    g_autofree char *joined = g_strjoinv(",", names);
    g_auto(GStrv) words = g_strsplit(*joined ? joined : ",", ",", -1);
    unsigned families = 0;
    for (char **word = words; *word; word++) {
        enum family family;
        if (!family_from_name(g_strstrip(*word), &family))
#define X(id, name) " " name
            cli_usage_error("unknown family '%s'; the families are:" FAMILIES(X), *word);
#undef X
        families |= FAMILY_BIT(family);
    }
    return families;
}

// 0 for a word that is no unit.
static unsigned seconds_in(const char *unit) {
    static const struct {
        const char *names;
        unsigned seconds;
    } units[] = {{"s sec secs second seconds", 1},
                 {"m min mins minute minutes", 60},
                 {"h hr hrs hour hours", 3600},
                 {"d day days", 86400}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (word_is_among(unit, units[i].names))
            return units[i].seconds;
    }
    return 0;
}

// Units must get smaller. Only a number by itself needs none: 1h30 and 1:30 could mean two things.
static double read_seconds(const char *text) {
    g_autofree char *lower = g_strstrip(g_ascii_strdown(text, -1));
    double total = 0;
    unsigned previous = G_MAXUINT;
    for (const char *at = lower; *at; at += strspn(at, " ")) {
        g_autofree char *number = g_strndup(at, strspn(at, G_CSET_DIGITS "."));
        char *rest;
        const double amount = g_ascii_strtod(number, &rest);
        at += strlen(number);
        at += strspn(at, " ");
        g_autofree char *unit = g_strndup(at, strspn(at, G_CSET_a_2_z));
        at += strlen(unit);
        const unsigned seconds = strcmp(number, lower) == 0 ? 1 : seconds_in(unit);
        if (!*number || *rest || !seconds || seconds >= previous)
            return 0;
        total += amount * seconds;
        previous = seconds;
    }
    return total;
}

guint64 cli_seconds(const char *option, const char *text) {
    const double seconds = read_seconds(text);
    if (seconds < 1 || seconds > G_MAXINT)
        cli_usage_error("%s takes a time such as 90s, 10m, 1h30m or 2d, not '%s'", option, text);
    return (guint64)seconds;
}

guint64 cli_number(const char *option, const char *text, guint64 min, guint64 max) {
    guint64 number;
    if (!g_ascii_string_to_unsigned(text, 10, min, max, &number, NULL))
        cli_usage_error("%s takes a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT
                        ", not '%s'",
                        option, min, max, text);
    return number;
}

char *cli_passes(const char *text) {
    struct config config = config_default();
    g_autoptr(GError) error = NULL;
    if (text && (!config_set(&config, "passes", text, &error) || !check_config(&config, &error)))
        cli_usage_error("--passes: %s", error->message);
    g_autofree char *refusal = pipeline_refusal(config.passes);
    if (refusal)
        cli_usage_error("--passes: %s", refusal);
    return text ? g_strdup(config.passes) : NULL;
}

unsigned cli_jobs(const char *text) {
    if (text)
        return cli_number("--jobs", text, 1, MOST_JOBS);
    // A scheduler such as Slurm grants only some of the machine's cores.
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed)
                                                               : g_get_num_processors();
}

void cli_refuse_newer_campaigns(GStrv paths) {
    for (char **path = paths; *path; path++) {
        g_autoptr(GError) error = NULL;
        if (!g_str_equal(*path, "-") && !check_campaign_formats(*path, &error))
            cli_usage_error("%s", error->message);
    }
}

enum reach cli_reach(const char *name) {
    enum reach reach = REACH_OFF_PATH;
    if (name && !reach_from_name(name, &reach))
        cli_usage_error("--reach takes front-end, supported or off-path, not '%s'", name);
    return reach;
}
