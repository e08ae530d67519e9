#include "mutators/configuration/pipeline.h"

#include "ir/case/case.h"
#include "ir/case/pipeline.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"
#include "mutators/configuration/contents.h"
#include "oracles/x86/intrinsics.h"
#include "oracles/x86/processor.h"

#include <string.h>

enum level { MODULE, CGSCC, FUNCTION, LOOP, LOOP_WITH_MEMORY };

static const struct pass {
    const char *text;
    enum level level;
    unsigned weight, needs;
} passes[] = {
#define PASS(text, level, weight, needs) {text, level, weight, needs},
#include "mutators/configuration/passes.def"
};

static const struct {
    const char *open, *close;
} adaptors[] = {
    [MODULE] = {"", ""},
    [CGSCC] = {"cgscc(", ")"},
    [FUNCTION] = {"function(", ")"},
    [LOOP] = {"function(loop(", "))"},
    [LOOP_WITH_MEMORY] = {"function(loop-mssa(", "))"},
};

static bool llvm_has(const struct pass *pass) {
    static enum { UNASKED, PRESENT, ABSENT } answers[G_N_ELEMENTS(passes)];
    if (answers[pass - passes] == UNASKED) {
        g_autofree char *text =
            g_strconcat(adaptors[pass->level].open, pass->text, adaptors[pass->level].close, NULL);
        answers[pass - passes] = pipeline_parses(text) ? PRESENT : ABSENT;
    }
    return answers[pass - passes] == PRESENT;
}

void learn_passes(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++)
        llvm_has(&passes[i]);
}

static const struct {
    const char *mutator, *passes;
} suits[] = {
#define SUITS(mutator, passes) {mutator, passes},
#include "mutators/configuration/suits.def"
};

const char *passes_suiting(const char *mutator) {
    for (size_t i = 0; i < G_N_ELEMENTS(suits); i++) {
        if (g_str_equal(suits[i].mutator, mutator))
            return suits[i].passes;
    }
    return NULL;
}

static const struct pass *random_pass(mutation *m, unsigned contents, const struct pass *except) {
    const struct pass *picked = passes;
    double total = 0;
    for (const struct pass *pass = passes; pass < passes + G_N_ELEMENTS(passes); pass++) {
        if (pass->needs & ~contents || pass == except || !llvm_has(pass))
            continue;
        if (rng_takes(m->rng, pass->weight * preference_for(m->learned, pass->text), &total))
            picked = pass;
    }
    preferences_note(m->learned, picked->text);
    return picked;
}

// Neighbours of one level share an adaptor, so that one works on the analyses that the other kept.
char *random_passes(mutation *m, unsigned count) {
    unsigned contents = module_contents(m->module);
    GString *text = g_string_new(NULL);
    const struct pass *last = random_pass(m, contents, NULL);
    g_string_append_printf(text, "%s%s", adaptors[last->level].open, last->text);
    for (unsigned i = 1; i < count; i++) {
        const struct pass *pass = random_pass(m, contents, last);
        if (pass->level == last->level)
            g_string_append_printf(text, ",%s", pass->text);
        else
            g_string_append_printf(text, "%s,%s%s", adaptors[last->level].close,
                                   adaptors[pass->level].open, pass->text);
        last = pass;
    }
    g_string_append(text, adaptors[last->level].close);
    return g_string_free(text, false);
}

static bool suits_gc(const char *text, LLVMModuleRef module) {
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++) {
        if (passes[i].needs & LACKS_GC && strstr(text, passes[i].text))
            return false;
    }
    return !strstr(text, REWRITE_STATEPOINTS) || !module_has_statepoints(module);
}

// A case that named evex512, or needed it, would not mean the same to every version.
static void add_lacking_features(struct config *config, LLVMModuleRef module) {
    if (x86_calls_avx512(module) && !processor_has(config->cpu, "", "avx512f"))
        config_set(config, "cpu", "x86-64-v4", NULL);
    g_autofree char *lacking = x86_lacking_features(module, config->cpu, config->features);
    if (!lacking)
        return;
    if (*config->features)
        g_strlcat(config->features, ",", sizeof config->features);
    g_strlcat(config->features, lacking, sizeof config->features);
}

static bool uses_intrinsics(LLVMModuleRef module, const char *prefix) {
    FOR_EACH_FUNCTION(function, module) {
        if (g_str_has_prefix(ir_name(function), prefix))
            return true;
    }
    return false;
}

// Puts first the only pass that can lower these intrinsics, where the module has them.
static void add_lowering(struct config *config, LLVMModuleRef module, const char *prefix,
                         const char *pass) {
    if (!uses_intrinsics(module, prefix) || strstr(config->passes, pass))
        return;
    g_autofree char *rest =
        g_str_equal(config->passes, "none") ? NULL : pipeline_at_module_level(config->passes);
    g_autofree char *whole = g_strjoin(",", pass, rest, NULL);
    config_set(config, "passes", whole, NULL);
}

void pipeline_fit(struct config *config, LLVMModuleRef module) {
    add_lacking_features(config, module);
    if (module_uses_gc(module) && !suits_gc(config->passes, module))
        config_set(config, "passes", config_default().passes, NULL);
    add_lowering(config, module, "llvm.type.test", "lowertypetests");
    add_lowering(config, module, "llvm.matrix.", "function(lower-matrix-intrinsics)");
}
