#include "mutators/configuration/ordinary.h"

#include "ir/libllvm/capabilities.h"

enum { ORDINARY_PERCENT = 35, FOR_SIZE_PERCENT = 15 };

void maybe_make_ordinary(mutation *m) {
    struct config *config = &m->header->config;
    if (m->header->expectation != EXPECT_NOTHING || !rng_percent(m->rng, ORDINARY_PERCENT))
        return;
    // The vectorizers' and loop passes' shapes would be wasted on O0 and O1.
    if (m->suited && config->codegen < 2)
        config->codegen = rng_between(m->rng, 2, 3);
    const bool is_for_size = config->codegen == 2 && !llvm_has(HAS_ONLY_SPEED_PIPELINES) &&
                             rng_percent(m->rng, FOR_SIZE_PERCENT);
    const int level = is_for_size ? "sz"[rng_below(m->rng, 2)] : '0' + (int)config->codegen;
    g_snprintf(config->passes, sizeof config->passes, "default<O%c>", level);

    g_auto(GStrv) flags = g_strsplit(config->flags, " ", -1);
    *config->flags = '\0';
    for (char **flag = flags; *flag; flag++) {
        if (!g_str_has_prefix(*flag, "-code-model") &&
            !g_str_has_prefix(*flag, "-relocation-model"))
            continue;
        g_strlcat(config->flags, *config->flags ? " " : "", sizeof config->flags);
        g_strlcat(config->flags, *flag, sizeof config->flags);
    }
}
