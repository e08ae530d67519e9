#include "harness/baseline/baseline.h"

static struct llvm_library chosen;

bool baseline_choose(const char *choice, GError **error) {
    if (llvm_find(choice, &chosen, error))
        return true;
    g_prefix_error(error, "--baseline: ");
    return false;
}

const struct llvm_library *baseline_library(void) {
    return chosen.file ? &chosen : NULL;
}
