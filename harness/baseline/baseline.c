#include "harness/baseline/baseline.h"

static struct llvm_library chosen;
static char *chosen_as, *chosen_build;

bool baseline_choose(const char *choice, GError **error) {
    chosen_as = g_strdup(choice);
    if (llvm_find(choice, &chosen, error))
        return true;
    g_prefix_error(error, "the baseline cannot be used: ");
    return false;
}

const struct llvm_library *baseline_library(void) {
    return chosen.file ? &chosen : NULL;
}

bool baseline_identify(const char *version, const char *build, GError **error) {
    g_strlcpy(chosen.version, version, sizeof chosen.version);
    chosen.major = (unsigned)g_ascii_strtoull(version, NULL, 10);
    g_free(chosen_build);
    chosen_build = g_strdup(build);
    return llvm_fits_choice(&chosen, chosen_as, "--baseline", error);
}

const char *baseline_build(void) {
    return chosen_build ? chosen_build : "";
}

char *baseline_label(void) {
    return g_strdup_printf("LLVM %s at %s", chosen.version, chosen.path);
}
