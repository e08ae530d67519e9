#include "oracles/x86/intrinsics.h"

#include "ir/attributes.h"
#include "ir/instructions.h"
#include "oracles/x86/processor.h"
#include "support/words.h"

static const char *const names[] = {
#define X86(operation, names) names,
#include "oracles/x86/intrinsics.def"
#undef X86
};

static const char *feature_for(const char *name) {
    static const struct {
        const char *names, *feature;
    } features[] = {
        {"sse3.*", "sse3"},         {"ssse3.*", "ssse3"}, {"sse41.*", "sse4.1"},
        {"sse42.crc32.*", "crc32"}, {"avx.*", "avx"},     {"avx2.*", "avx2"},
        {"bmi.bextr.*", "bmi"},     {"bmi.*", "bmi2"},    {"pclmulqdq", "pclmul"},
        {"fma.*", "fma"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++) {
        if (word_is_among(name, features[i].names))
            return features[i].feature;
    }
    return "sse2";
}

static unsigned immediate_limit_for(enum x86_operation operation, const char *name) {
    switch (operation) {
    case X86_SUM_SLIDING_DISTANCES:
    case X86_MULTIPLY_CARRYLESS:
    case X86_INSERT_FLOAT:
        return 256;
    case X86_COMPARE:
        return g_str_has_prefix(name, "avx") ? 32 : 8;
    case X86_ROUND:
        return 16;
    default:
        return 0;
    }
}

static unsigned operand_count_for(enum x86_operation operation, bool is_scalar) {
    switch (operation) {
    case X86_FIND_MINIMUM:
    case X86_GATHER_SIGNS:
    case X86_ROUND_TO_INTEGER:
    case X86_TRUNCATE_TO_INTEGER:
        return 1;
    case X86_NARROW:
        return 1 + is_scalar;
    case X86_ROUND:
        return 2 + is_scalar;
    case X86_SUM_SLIDING_DISTANCES:
    case X86_MULTIPLY_CARRYLESS:
    case X86_BLEND:
    case X86_INSERT_FLOAT:
    case X86_FUSED_SUBTRACT_AND_ADD:
    case X86_COMPARE:
    case X86_ADD_WITH_CARRY:
    case X86_SUBTRACT_WITH_BORROW:
    case X86_MASKED_STORE:
        return 3;
    default:
        return 2;
    }
}

static void add_intrinsic(GArray *all, enum x86_operation operation, const char *name) {
    g_autofree char *whole = g_strconcat("llvm.x86.", name, NULL);
    const bool is_scalar = word_is_among(name, "*.ss *.sd *.cvtsd2ss");
    const struct x86_intrinsic intrinsic = {
        .name = g_intern_string(whole),
        .id = LLVMLookupIntrinsicID(whole, strlen(whole)),
        .operation = operation,
        .operand_count = operand_count_for(operation, is_scalar),
        .feature = feature_for(name),
        .immediate_limit = immediate_limit_for(operation, name),
        .is_scalar = is_scalar,
    };
    if (intrinsic.id && !LLVMIntrinsicIsOverloaded(intrinsic.id))
        g_array_append_val(all, intrinsic);
}

// The loaded library never changes, so the list is made once.
const struct x86_intrinsic *x86_intrinsics(unsigned *count) {
    static GArray *all;
    if (!all) {
        all = g_array_new(false, false, sizeof(struct x86_intrinsic));
        for (enum x86_operation operation = 0; operation < X86_OPERATION_COUNT; operation++) {
            g_auto(GStrv) words = g_strsplit(names[operation], " ", -1);
            for (char **word = words; *word; word++)
                add_intrinsic(all, operation, *word);
        }
    }
    *count = all->len;
    return (const struct x86_intrinsic *)all->data;
}

const struct x86_intrinsic *x86_intrinsic_of(LLVMValueRef function) {
    if (!function || !g_str_has_prefix(ir_name(function), "llvm.x86."))
        return NULL;
    const unsigned id = LLVMGetIntrinsicID(function);
    unsigned count;
    const struct x86_intrinsic *all = x86_intrinsics(&count);
    for (unsigned i = 0; i < count; i++) {
        if (all[i].id == id)
            return LLVMCountParams(function) == all[i].operand_count ? &all[i] : NULL;
    }
    return NULL;
}

bool x86_immediate_fits(const struct x86_intrinsic *intrinsic, LLVMValueRef call) {
    LLVMValueRef last = LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1);
    return !intrinsic->immediate_limit ||
           LLVMConstIntGetZExtValue(last) < intrinsic->immediate_limit;
}

// A function's own CPU replaces the given one, and its own features come before the given ones.
static bool function_has(LLVMValueRef function, const char *cpu, const char *features,
                         const char *wanted) {
    g_autofree char *own_cpu = ir_function_setting(function, "target-cpu");
    g_autofree char *own = ir_function_setting(function, "target-features");
    g_autofree char *both = g_strconcat(own ? own : "", ",", features, NULL);
    return processor_has(own_cpu ? own_cpu : cpu, both, wanted);
}

char *x86_lacking_features(LLVMModuleRef module, const char *cpu, const char *features) {
    g_autoptr(GString) all = g_string_new(features);
    FOR_EACH_FUNCTION(function, module) {
        const struct x86_intrinsic *intrinsic = x86_intrinsic_of(function);
        if (!intrinsic)
            continue;
        FOR_EACH_USE(use, function) {
            LLVMValueRef call = LLVMIsAInstruction(LLVMGetUser(use));
            if (call && !function_has(ir_function_of(call), cpu, all->str, intrinsic->feature))
                g_string_append_printf(all, ",+%s", intrinsic->feature);
        }
    }
    return all->len > strlen(features) ? g_strdup(all->str + strlen(features) + 1) : NULL;
}
