#include "harness/import/run_lines.h"

#include <string.h>

#include "harness/import/retarget.h"
#include "harness/import/run_script.h"
#include "harness/import/usable_config.h"
#include "ir/case/plugin_use.h"
#include "ir/case/source.h"
#include "ir/libllvm/library.h"
#include "ir/libllvm/plugins.h"
#include "oracles/check/options.h"
#include "support/words.h"

enum { NEAREST_CONFIG_LIMIT = 16 };

// These feed a test's FileCheck lines and leave the code as it is.
static const char reporting_passes[] =
    "print* *-print* *-dump* verify aa-eval lint check-debugify dot-* view-*";
static const char reporting_options[] =
    "S o f filetype disable-output disable-verify verify verify-each print* *-print* *-dump* debug "
    "debug-only debug-pass* stats stats-json time-passes pass-remarks* *-remarks *-verbose "
    "no-integrated-as show-mc-* asm-show-inst x86-asm-syntax output-asm-variant info-output-file "
    "preserve-bc-uselistorder preserve-ll-uselistorder";

// These only end a compilation early. diverge runs all of it, and its drivers may use what a fast
// instruction selector leaves to SelectionDAG.
static const char stopping_options[] = "stop-after stop-before fast-isel-abort global-isel-abort";

// These are llc's own, which diverge cannot turn on.
static const char options_off_by_default[] =
    "tailcallopt function-sections data-sections emulated-tls trap-unreachable "
    "enable-unsafe-fp-math enable-no-nans-fp-math enable-no-infs-fp-math";

// With a 32-bit triple, such a CPU is retargeted too.
static const char cpus_of_32_bits[] =
    "i386 i486 i586 i686 pentium pentium-m pentium-mmx pentiumpro pentium2 pentium3 pentium3m "
    "pentium4 pentium4m yonah prescott";

struct reader {
    GBytes *source;
    GPtrArray *requests;
    GHashTable *files;    // A file that a command wrote to the request that made it.
    GHashTable *piped_on; // The requests that are only the start of another.
};

static void request_free(void *data) {
    struct run_request *request = data;
    for (size_t i = 0; i < G_N_ELEMENTS(request->obstacles); i++)
        g_free(request->obstacles[i]);
    g_free(request->target);
    g_free(request->layout);
    g_free(request);
}

static struct run_request *request_after(const struct run_request *earlier, unsigned line) {
    struct run_request *request = g_new0(struct run_request, 1);
    if (earlier) {
        *request = *earlier;
        for (size_t i = 0; i < G_N_ELEMENTS(request->obstacles); i++)
            request->obstacles[i] = g_strdup(earlier->obstacles[i]);
        request->target = g_strdup(earlier->target);
        request->layout = g_strdup(earlier->layout);
    } else {
        request->config = config_default();
        config_set(&request->config, "passes", "none", NULL);
    }
    request->line = line;
    return request;
}

// The first obstacle stands.
G_GNUC_PRINTF(3, 4)
static void obstruct(struct run_request *request, unsigned key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!request->obstacles[key])
        request->obstacles[key] = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

static void set_key(struct run_request *request, const char *name, const char *value) {
    g_autoptr(GError) error = NULL;
    enum config_key key;
    if (!config_set(&request->config, name, value, &error) && config_key_from_name(name, &key))
        obstruct(request, key, "%s", error->message);
}

static bool has_passes(const struct run_request *request) {
    return strcmp(request->config.passes, "none") != 0;
}

static void append_passes(struct run_request *request, const char *passes) {
    if (!has_passes(request)) {
        set_key(request, "passes", passes);
        return;
    }
    g_autofree char *both = g_strconcat(request->config.passes, ",", passes, NULL);
    if (!pipeline_parses(both) && pipeline_parses(passes)) {
        g_autofree char *first = pipeline_at_module_level(request->config.passes);
        g_autofree char *second = pipeline_at_module_level(passes);
        g_free(both);
        both = g_strconcat(first, ",", second, NULL);
    }
    set_key(request, "passes", both);
}

static bool only_reports(const struct pipeline_element *pass) {
    return word_is_among(pass->name, reporting_passes);
}

static bool is_refused(const struct pipeline_element *pass) {
    return pass_refusal(pass) != NULL;
}

static void add_passes(struct run_request *request, const char *text) {
    struct config spelled = config_default();
    g_autoptr(GPtrArray) pipeline =
        config_set(&spelled, "passes", text, NULL) ? pipeline_parse(spelled.passes) : NULL;
    if (!pipeline) {
        obstruct(request, KEY_PASSES, "'%.200s' is no pipeline", text);
        return;
    }
    pipeline_remove(pipeline, only_reports);
    g_autofree char *asked = pipeline_print(pipeline);
    g_autofree char *refusal = pipeline_refusal(asked);
    if (refusal)
        obstruct(request, KEY_PASSES, "%s", refusal);
    pipeline_remove(pipeline, is_refused);
    g_autofree char *usable = pipeline_print(pipeline);
    if (*usable)
        append_passes(request, usable);
}

static void add_flag(struct run_request *request, bool is_opt, const char *name,
                     const char *value) {
    g_autofree char *flag = g_strconcat("-", name, value ? "=" : NULL, value, NULL);
    const char *why = "its value names a file, or is lit's to fill in";
    const enum option_status status = option_status(flag, &why);
    if (status == OPTION_USABLE && (!value || is_plain_value(value))) {
        g_autofree char *flags = g_strconcat(request->config.flags, " ", flag, NULL);
        set_key(request, "flags", flags);
    } else if (status != OPTION_UNKNOWN) {
        obstruct(request, KEY_FLAGS, "diverge cannot use %s: %s", flag,
                 why ? why : "its value is not a plain word");
    } else if (is_opt && !value && is_plain_value(name) && pipeline_parses(name)) {
        add_passes(request, name); // The syntax of the old pass manager.
    } else {
        obstruct(request, KEY_FLAGS, "LLVM %u's library has no option%s '%s'", llvm_major(),
                 is_opt && !value ? " or pass" : "", flag);
    }
}

static bool mentions(GBytes *source, const char *text) {
    gsize size;
    const char *data = g_bytes_get_data(source, &size);
    return memmem(data, size, text, strlen(text)) != NULL;
}

// The other analyses of the default pipeline need metadata, or a pass that asks for them.
static bool is_default_aa(GBytes *source, const char *analyses) {
    return strcmp(analyses, "default") == 0 ||
           (strcmp(analyses, "basic-aa") == 0 && !mentions(source, "!tbaa") &&
            !mentions(source, "!alias.scope") && !mentions(source, "globals-aa"));
}

static void replace_text(char **text, const char *value) {
    g_free(*text);
    *text = g_strdup(value);
}

static void need_plugin(struct run_request *request, const char *path) {
    g_autoptr(GRegex) extension =
        g_regex_new("%\\{?(llvm)?(shlib|plugin)ext\\}?$", G_REGEX_RAW, 0, NULL);
    const char *slash = strrchr(path, '/');
    g_autofree char *name =
        g_regex_replace_literal(extension, slash ? slash + 1 : path, -1, 0, ".so", 0, NULL);
    g_autofree char *missing = missing_plugin(name);
    if (missing)
        obstruct(request, KEY_PASSES, "%s", missing);
}

static void read_option(const struct reader *reader, struct run_request *request, bool is_opt,
                        const char *name, const char *value) {
    const bool is_off = value && word_is_among(value, "0 false");
    if ((is_off && word_is_among(name, options_off_by_default)) ||
        word_is_among(name, reporting_options) || word_is_among(name, stopping_options) ||
        (value && strcmp(name, "aa-pipeline") == 0 && is_default_aa(reader->source, value)))
        return;
    if (name[0] == 'O' && (name[1] ? !name[2] : value != NULL)) {
        g_autofree char *level = g_strconcat("O", name[1] ? name + 1 : value, NULL);
        if (is_opt)
            add_passes(request, level);
        else
            set_key(request, "codegen", level);
    } else if (is_opt && !value && strcmp(name, "enable-debugify") == 0) {
        g_autofree char *others = has_passes(request) ? g_strdup(request->config.passes) : NULL;
        set_key(request, "passes", "debugify");
        if (others)
            append_passes(request, others);
    } else if (value && is_opt && strcmp(name, "codegen-opt-level") == 0) {
        set_key(request, "codegen", value);
    } else if (word_is_among(name, "load " PLUGIN_OPTION)) {
        need_plugin(request, value ? value : "");
    } else if (value && word_is_among(name, "passes p")) {
        add_passes(request, value);
    } else if (value && word_is_among(name, "mtriple march")) {
        if (!request->is_foreign)
            replace_text(&request->target, value);
        request->is_foreign |= !is_x86_target(value);
    } else if (value && strcmp(name, "data-layout") == 0) {
        replace_text(&request->layout, value);
    } else if (value && strcmp(name, "mcpu") == 0) {
        set_key(request, "cpu", value);
    } else if (value && strcmp(name, "mattr") == 0) {
        if (!add_usable_features(&request->config, value))
            obstruct(request, KEY_FEATURES, "-mattr=%s does not suit x86-64's calling convention",
                     value);
    } else {
        add_flag(request, is_opt, name, value);
    }
}

static bool is_value(const char *word) {
    if (!word || source_has_ir_extension(word))
        return false;
    if (word[0] == '-')
        return g_ascii_isdigit(word[1]);
    return !strchr("<>%&", word[0]) && !word_is_among(word, "1>* 2>*");
}

// Those of lit's substitutions that stand for a path.
static bool is_path_substitution(const char *word) {
    return word[0] == '%' && word[1] && strchr("stSTp/", word[1]) && !g_ascii_isalpha(word[2]);
}

static void read_options(const struct reader *reader, struct run_request *request, bool is_opt,
                         char **words) {
    for (char **word = words; *word; word++) {
        if ((**word == '%' && !is_path_substitution(*word) && !g_str_has_prefix(*word, "%t")) ||
            **word == '$' || **word == '@')
            obstruct(request, WHOLE_REQUEST, "diverge cannot tell what %s stands for", *word);
        g_auto(GStrv) parts = g_strsplit(*word + strspn(*word, "-"), "=", 2);
        if (**word != '-' || !parts[0])
            continue;
        const bool takes_next =
            !parts[1] && word[1] && (is_value(word[1]) || word_is_among(parts[0], "load*"));
        read_option(reader, request, is_opt, parts[0], takes_next ? *++word : parts[1]);
    }
}

enum tool { TOOL_OPT, TOOL_LLC, TOOL_OTHER_COMPILER, TOOL_OTHER };

static enum tool tool_of(char **words) {
    g_autofree char *name = g_path_get_basename(words[0]);
    if (g_regex_match_simple("^%?(opt|llc|lli)(-[0-9.]+)?(\\.exe)?$", name, 0, 0))
        return strstr(name, "opt") ? TOOL_OPT : TOOL_LLC;
    const bool compiles = word_is_among(name, "*clang* llvm-lto*");
    for (char **word = words + 1; *word; word++) {
        if (word_is_among(*word, "-passes* --passes* -mtriple* --mtriple*") ||
            (compiles && strcmp(*word, "%s") == 0))
            return TOOL_OTHER_COMPILER;
    }
    return g_str_has_prefix(name, "%{") ? TOOL_OTHER_COMPILER : TOOL_OTHER;
}

// The file that the word names as the command's output, or NULL.
static const char *output_at(char **word) {
    if (word_is_among(*word, "-o --o >"))
        return word[1];
    return word_is_among(*word, "-o=*") ? *word + strlen("-o=") : **word == '>' ? *word + 1 : NULL;
}

static const struct run_request *producer_of_input(const struct reader *reader, char **words) {
    for (char **word = words + 1; *word; word++) {
        const struct run_request *producer =
            g_hash_table_lookup(reader->files, *word + (**word == '<'));
        if (producer && !word_is_among(word[-1], "-o --o >"))
            return producer;
    }
    return NULL;
}

static struct run_request *read_command(const struct reader *reader,
                                        const struct run_command *command, enum tool tool,
                                        const struct run_request *earlier) {
    struct run_request *request = request_after(earlier, command->line);
    if (tool == TOOL_OTHER_COMPILER) {
        obstruct(request, WHOLE_REQUEST, "diverge stands in for opt and llc, but not for %s",
                 command->words[0]);
        return request;
    }
    if (command->must_fail)
        obstruct(request, WHOLE_REQUEST, "it expects %s to fail", command->words[0]);
    if (command->is_garbled)
        obstruct(request, WHOLE_REQUEST, "its quotes do not match");
    request->has_llc |= tool == TOOL_LLC;
    read_options(reader, request, tool == TOOL_OPT, command->words + 1);
    if (request->target && word_is_among(request->target, "i* x86") &&
        word_is_among(request->config.cpu, cpus_of_32_bits)) {
        const char *own = request->config.features;
        g_autofree char *features = g_strconcat(own, *own ? "," : "", "+64bit", NULL);
        set_key(request, "features", features);
    }
    if (request->is_foreign) {
        set_key(request, "cpu", "");
        set_key(request, "features", "");
        g_clear_pointer(&request->obstacles[KEY_FEATURES], g_free);
    }
    return request;
}

static bool asks_for_something(const struct run_request *request) {
    for (size_t i = 0; i < G_N_ELEMENTS(request->obstacles); i++) {
        if (request->obstacles[i])
            return true;
    }
    return request->has_llc || has_passes(request);
}

// Follows the module through pipes and files. Tools such as llvm-dis hand it on as it is.
static void read_script(struct reader *reader, const GArray *script) {
    const struct run_request *flowing = NULL;
    for (unsigned i = 0; i < script->len; i++) {
        const struct run_command *command = &g_array_index(script, struct run_command, i);
        const bool is_piped = command->is_piped && flowing;
        flowing = is_piped ? flowing : producer_of_input(reader, command->words);
        const enum tool tool = tool_of(command->words);
        if (tool != TOOL_OTHER) {
            struct run_request *request = read_command(reader, command, tool, flowing);
            if (is_piped)
                g_hash_table_add(reader->piped_on, (void *)flowing);
            g_ptr_array_add(reader->requests, request);
            flowing = request;
            if (reader->requests->len > RUN_REQUEST_LIMIT) {
                obstruct(request, WHOLE_REQUEST, "diverge reads only the first %d commands",
                         RUN_REQUEST_LIMIT);
                return;
            }
        }
        for (char **word = command->words; *word; word++) {
            const char *file = output_at(word);
            if (file && strcmp(file, "-") != 0)
                g_hash_table_insert(reader->files, (char *)file, (void *)flowing);
        }
    }
}

GPtrArray *run_requests(GBytes *source) {
    g_autoptr(GArray) script = run_script(source);
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) piped_on = g_hash_table_new(NULL, NULL);
    struct reader reader = {source, g_ptr_array_new_with_free_func(request_free), files, piped_on};
    read_script(&reader, script);
    for (unsigned i = reader.requests->len; i-- > 0;) {
        const struct run_request *request = reader.requests->pdata[i];
        if (g_hash_table_contains(piped_on, request) || !asks_for_something(request))
            g_ptr_array_remove_index(reader.requests, i);
    }
    return reader.requests;
}

const char *foreign_run_target(const GPtrArray *requests) {
    for (unsigned i = requests->len; i-- > 0;) {
        const struct run_request *request = requests->pdata[i];
        if (request->is_foreign)
            return request->target;
    }
    return NULL;
}

GArray *nearest_run_configs(const GPtrArray *requests) {
    GArray *configs = g_array_new(false, false, sizeof(struct config));
    g_autoptr(GHashTable) asked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const struct config fallback = config_default();
    for (unsigned i = 0; i < requests->len && configs->len < NEAREST_CONFIG_LIMIT; i++) {
        const struct run_request *request = requests->pdata[i];
        struct config config = request->config;
        // A stored case must mean the same on another machine.
        if (strcmp(config.cpu, "native") == 0)
            config_copy_key(&config, &fallback, KEY_CPU);
        if (request->obstacles[WHOLE_REQUEST] || !(request->has_llc || has_passes(request)) ||
            !g_hash_table_add(asked, config_format(&config)))
            continue;
        keep_known_parts(&config, &fallback);
        if (g_hash_table_add(taken, config_format(&config)))
            g_array_append_val(configs, config);
    }
    return configs;
}

bool is_lit_test(GBytes *source) {
    return source_count_directives(source, "run") && !source_count_directives(source, "config");
}
