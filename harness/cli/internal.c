// Commands for diverge's own processes and its benchmark.
#include "harness/baseline/compiler.h"
#include "harness/campaign/roles/roles.h"
#include "harness/cli/changes.h"
#include "harness/cli/cli.h"
#include "harness/cli/cold.h"
#include "harness/cli/coverage.h"
#include "harness/cli/lane.h"
#include "harness/reduce/recheck.h"

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"work", worker_main},
    {"breed", producer_main},
    {"feed", seed_loader_main},
    {"sort", triager_main},
    {"coverage", command_coverage},
    {"cold", command_cold},
    {"lane", command_lane},
    {"changes", command_changes},
    {"recheck", rechecker_main},
    {"aim", aimed_lane_main},
    {"baseline", baseline_compiler_main},
};

int command_internal(int argc, char **argv) {
    for (size_t i = 0; argc > 1 && i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(commands[i].name, argv[1]))
            return commands[i].run(argc - 1, argv + 1);
    cli_usage_error("'diverge internal' is for diverge's own use; see 'diverge --help'");
}
