#include "harness/cli/cold.h"

#include "harness/campaign/coverage/cold.h"
#include "harness/campaign/folder.h"
#include "harness/campaign/measurement.h"
#include "harness/cli/cli.h"
#include "ir/libllvm/library.h"

#include <stdio.h>

static const char description[] =
    "Prints as JSON the source files of LLVM with the most blocks that a campaign has not\n"
    "reached, and the coldest functions of each. The names come from static libraries of the\n"
    "same build as the libLLVM that the campaign ran on.\n\n"
    "  diverge internal cold campaign $(llvm-config --libdir)/libLLVM{X86CodeGen,ipo}.a | c++filt";

int command_cold(int argc, char **argv) {
    const struct command_line line = {
        .operands = "DIR LIBRARY.a...",
        .description = description,
        .min_operands = 2,
        .max_operands = G_MAXUINT,
    };
    g_auto(GStrv) operands = cli_parse(&line, argc, argv);
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) campaign = folder_describe(operands[0], &error);
    const coverage *probes = campaign ? coverage_prepare(&error) : NULL;
    if (!probes)
        cli_usage_error("%s", error->message);
    g_autofree char *build = coverage_build_name(probes);
    g_autoptr(measurement) measured = measurement_new();
    measurement_load(measured, operands[0], build);
    if (measured->block_count != coverage_block_count(probes))
        cli_usage_error("%s has no coverage of %s; choose another with --llvm", operands[0],
                        llvm_loaded()->path);

    g_autoptr(sources) known = sources_new();
    for (char **path = operands + 1; *path; path++) {
        if (!sources_add_library(known, *path, &error))
            cli_usage_error("%s", error->message);
    }
    g_autoptr(json_t) answer = cold_code(probes, measured->reached, known, G_MAXUINT);
    if (json_array_size(answer) == 0)
        cli_usage_error("none of the libraries' code is in %s", llvm_loaded()->path);
    json_dumpf(answer, stdout, JSON_INDENT(1));
    putchar('\n');
    return EXIT_FINE;
}
