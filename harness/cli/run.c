#include "harness/cli/cli.h"
#include "harness/import/front_end.h"
#include "ir/case/case.h"
#include "ir/instructions.h"
#include "oracles/interpreter/interpreter.h"
#include "oracles/limitations/limitations.h"
#include "support/child.h"
#include "support/error.h"

#include <stdio.h>

enum { PARSE_SECONDS = 120, STATUS_OF_SIGNAL = 128 };

struct input {
    const char *path;
    GBytes *source;
};

static void try_parsing(void *argument, GString *reply) {
    const struct input *input = argument;
    g_autoptr(GError) error = NULL;
    g_autoptr(ir_case) parsed = case_parse(input->path, input->source, &error);
    if (!parsed)
        g_string_append(reply, error->message);
    else if (!module_verify(parsed->module, &error))
        g_string_append_printf(reply, "%s: the module does not verify: %s", input->path,
                               error->message);
}

// LLVM's parser can kill its process, so a child tries first.
static ir_case *read_case(const char *path) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) read = read_as_ir(path, &error);
    g_autoptr(GBytes) source = read ? with_library(path, read, &error) : NULL;
    if (!source)
        cli_usage_error("%s", error->message);
    struct child_result child =
        child_run(try_parsing, &(struct input){path, source}, PARSE_SECONDS);
    if (!child.finished)
        cli_usage_error("%s: LLVM fails while reading it: %s", path,
                        g_strstrip(child.diagnostics->str));
    if (child.reply->len)
        cli_usage_error("%s", child.reply->str);
    child_result_clear(&child);
    ir_case *parsed = case_parse(path, source, NULL);
    const char *overlooked = text_limitation(parsed->module, source);
    if (overlooked) {
        complain("%s: %s: %s", path, verdict_name(VERDICT_UNSUPPORTED), overlooked);
        exit(EXIT_NO_RESULT);
    }
    return parsed;
}

static void show_instruction(const char *label, LLVMValueRef instruction) {
    g_autofree char *text = ir_describe(instruction);
    fprintf(stderr, "  %s @%s: %s\n", label, ir_name(ir_function_of(instruction)), text);
}

int command_run(int argc, char **argv) {
    g_autofree char *steps = NULL;
    const GOptionEntry options[] = {
        {"steps", 0, 0, G_OPTION_ARG_FILENAME, &steps, "Give up after N steps (default: 200000000)",
         "N"},
        G_OPTION_ENTRY_NULL,
    };
    const struct command_line line = {
        .operands = "FILE",
        .description =
            "Interprets a case, and passes on its output and exit status; for a signal,\n"
            "128 plus its number. Exits with 125, and says why and at which instruction,\n"
            "if there is no defined result, and with 2 if FILE is no valid module.\n\n"
            "  diverge run case.ll",
        .options = options,
        .takes_source_code = true,
        .min_operands = 1,
        .max_operands = 1,
    };
    g_auto(GStrv) paths = cli_parse(&line, argc, argv);
    struct run_options how = {.limits = GENEROUS_LIMITS};
    if (steps)
        how.limits.steps = cli_number("--steps", steps, 1, G_MAXINT64);
    g_autoptr(ir_case) parsed = read_case(paths[0]);
    g_autoptr(execution) run = interpret(parsed->module, &how);
    const struct behaviour *behaviour = &run->behaviour;
    fwrite(behaviour->output->str, 1, behaviour->output->len, stdout);
    fflush(stdout);
    if (run->verdict == VERDICT_AGREE)
        return behaviour->status + (behaviour->ending == ENDED_BY_SIGNAL ? STATUS_OF_SIGNAL : 0);
    complain("%s: %s: %s", paths[0], verdict_name(run->verdict), run->reason);
    if (run->culprit)
        show_instruction("in", run->culprit);
    if (run->origin && run->origin != run->culprit)
        show_instruction("from", run->origin);
    return EXIT_NO_RESULT;
}
