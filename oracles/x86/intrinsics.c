#include "oracles/x86/intrinsics.h"

#include "ir/attributes.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "oracles/x86/processor.h"
#include "support/words.h"

#define PREFIX "llvm.x86."

enum { MOST_OVERLOADS = 2 };

static const struct form {
    enum x86_operation operation;
    const char *roles, *names;
} forms[] = {
#define X86(operation, roles, names) {X86_##operation, roles, names},
#define ALSO X86
#include "oracles/x86/intrinsics.def"
#undef ALSO
#undef X86
};

struct feature_rule {
    const char *names, *features;
};

// The first rule that matches counts.
static const struct feature_rule older_features[] = {
    {"sse3.*", "+sse3"},      {"ssse3.*", "+ssse3"},
    {"sse41.*", "+sse4.1"},   {"sse42.crc32.*", "+crc32"},
    {"avx.*", "+avx"},        {"avx2.*", "+avx2"},
    {"bmi.bextr.*", "+bmi"},  {"bmi.*", "+bmi2"},
    {"pclmulqdq", "+pclmul"}, {"pclmulqdq.*", "+vpclmulqdq"},
    {"vgf2p8*", "+gfni"},     {"vcvtps2ph.*", "+f16c"},
    {"fma.*", "+fma"},        {"*", "+sse2"},
};

static const struct feature_rule avx512_features[] = {
    {"pclmulqdq.*", "+avx512f,+vpclmulqdq"},
    {"vgf2p8*", "+avx512bw,+gfni"},
    {"avx512bf16.*", "+avx512bf16"},
    {"*.qi.* *.pmultishift.*", "+avx512vbmi"},
    {"*i8 *i16", "+avx512vbmi2"},
    {"*.vpshufbitqmb.*", "+avx512bitalg"},
    {"*.vpmadd52*", "+avx512ifma"},
    {"*.vpdp*", "+avx512vnni"},
    {"*.conflict.* *.broadcastm*", "+avx512cd"},
    {"*qq* *.fpclass.* *.range.* *.reduce.* *.b *.w *f32.v8i64 *f64.v8i64", "+avx512dq"},
    {"*.pack* *.b.* *.w.* *.sw.* *bw.* *.wb.* *.hi.* *.pmaddw.* *.d *.q", "+avx512bw"},
    {"*", "+avx512f"},
};

static const char scalar_names[] = "*.ss *.sd *.ss.round *.sd.round *2ss* *2sd* *2si* *2usi*";

static const char *features_for(const struct x86_intrinsic *intrinsic, const char *name) {
    const struct feature_rule *rule = intrinsic->is_avx512 ? avx512_features : older_features;
    while (!word_is_among(name, rule->names))
        rule++;
    const bool is_narrow = intrinsic->bits >= 128 && intrinsic->bits < 512 && !intrinsic->is_scalar;
    const char *for_width = intrinsic->is_avx512 ? is_narrow ? ",+avx512vl,+evex512" : ",+evex512"
                            : word_is_among(name, "vgf2p8*") && intrinsic->bits == 256 ? ",+avx"
                                                                                       : "";
    g_autofree char *all = g_strconcat(rule->features, for_width, NULL);
    return g_intern_string(all);
}

static unsigned immediate_limit_for(enum x86_operation operation, const char *name) {
    switch (operation) {
    case X86_COMPARE:
        return g_str_has_prefix(name, "avx") ? 32 : 8;
    case X86_ROUND:
        return g_str_has_prefix(name, "avx512") ? 256 : 16;
    case X86_RANGE:
    case X86_GET_MANTISSA:
    case X86_TO_HALF:
        return 16;
    default:
        return 256;
    }
}

// Reads the vector types that end the name of an overloaded intrinsic, such as ".v8f32".
static unsigned read_overloads(LLVMContextRef context, const struct x86_intrinsic *intrinsic,
                               LLVMTypeRef types[MOST_OVERLOADS]) {
    unsigned count = 0;
    const char *at = LLVMIntrinsicIsOverloaded(intrinsic->id) ? intrinsic->name : "";
    while (count < MOST_OVERLOADS && (at = strstr(at, ".v"))) {
        char *kind;
        const unsigned lanes = strtoul(at += 2, &kind, 10), bits = strtoul(kind + 1, NULL, 10);
        LLVMTypeRef lane = *kind == 'i' ? LLVMIntTypeInContext(context, bits)
                           : bits == 32 ? LLVMFloatTypeInContext(context)
                                        : LLVMDoubleTypeInContext(context);
        types[count++] = LLVMVectorType(lane, lanes);
    }
    return count;
}

LLVMTypeRef x86_function_type(LLVMContextRef context, const struct x86_intrinsic *intrinsic) {
    LLVMTypeRef types[MOST_OVERLOADS];
    const unsigned count = read_overloads(context, intrinsic, types);
    return LLVMIntrinsicGetType(context, intrinsic->id, types, count);
}

LLVMValueRef x86_declare(LLVMModuleRef module, const struct x86_intrinsic *intrinsic) {
    LLVMTypeRef types[MOST_OVERLOADS];
    const unsigned count = read_overloads(LLVMGetModuleContext(module), intrinsic, types);
    return LLVMGetIntrinsicDeclaration(module, intrinsic->id, types, count);
}

static unsigned vector_bits(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind
               ? LLVMGetVectorSize(type) * ir_scalar_bits(LLVMGetElementType(type))
               : 0;
}

// False where the loaded LLVM gives the intrinsic other operands.
static bool read_signature(LLVMContextRef context, const char *roles,
                           struct x86_intrinsic *intrinsic) {
    LLVMTypeRef type = x86_function_type(context, intrinsic), operands[X86_MOST_OPERANDS];
    const unsigned count = LLVMCountParamTypes(type), most = strlen(roles);
    if (count != most && (count != most - 1 || !strchr("rs", roles[count])))
        return false;
    memcpy(intrinsic->roles, roles, count);
    LLVMGetParamTypes(type, operands);
    intrinsic->bits = vector_bits(LLVMGetReturnType(type));
    for (unsigned i = 0; i < count; i++)
        intrinsic->bits = MAX(intrinsic->bits, vector_bits(operands[i]));
    return true;
}

static void add_intrinsic(GArray *all, LLVMContextRef context, const struct form *form,
                          const char *whole) {
    const char *name = whole + strlen(PREFIX);
    struct x86_intrinsic intrinsic = {
        .name = g_intern_string(whole),
        .id = LLVMLookupIntrinsicID(whole, strlen(whole)),
        .operation = form->operation,
        .immediate_limit = immediate_limit_for(form->operation, name),
        .is_scalar = word_is_among(name, scalar_names),
    };
    const bool names_types = word_is_among(name, "*.compress.* *.expand.* *tofp.round.*");
    if (!intrinsic.id || (bool)LLVMIntrinsicIsOverloaded(intrinsic.id) != names_types ||
        !read_signature(context, form->roles, &intrinsic))
        return;
    intrinsic.is_avx512 = g_str_has_prefix(name, "avx512") || intrinsic.bits == 512;
    intrinsic.features = features_for(&intrinsic, name);
    g_array_append_val(all, intrinsic);
}

// Adds each name that is `name` followed by an expansion of the first word of `rest`.
static void add_expansions(GArray *all, LLVMContextRef context, const struct form *form,
                           GString *name, const char *rest) {
    const size_t plain = strcspn(rest, "{ ");
    const size_t length = g_string_append_len(name, rest, (gssize)plain)->len;
    if (rest[plain] != '{') {
        add_intrinsic(all, context, form, name->str);
        return;
    }
    for (const char *at = rest + plain; *at++ != '}'; at += strcspn(at, ",}")) {
        g_string_append_len(g_string_truncate(name, length), at, (gssize)strcspn(at, ",}"));
        add_expansions(all, context, form, name, strchr(at, '}') + 1);
    }
}

// The loaded library never changes, so the list is made once.
const struct x86_intrinsic *x86_intrinsics(unsigned *count) {
    static GArray *all;
    if (!all) {
        all = g_array_new(false, false, sizeof(struct x86_intrinsic));
        LLVMContextRef context = LLVMContextCreate();
        g_autoptr(GString) name = g_string_new(NULL);
        for (const struct form *form = forms; form < forms + G_N_ELEMENTS(forms); form++) {
            for (const char *at = form->names; *(at += strspn(at, " ")); at += strcspn(at, " "))
                add_expansions(all, context, form, g_string_assign(name, PREFIX), at);
        }
        LLVMContextDispose(context);
    }
    *count = all->len;
    return (const struct x86_intrinsic *)all->data;
}

const struct x86_intrinsic *x86_intrinsic_of(LLVMValueRef function) {
    if (!function || !g_str_has_prefix(ir_name(function), PREFIX))
        return NULL;
    const unsigned id = LLVMGetIntrinsicID(function);
    unsigned count;
    const struct x86_intrinsic *all = x86_intrinsics(&count);
    for (unsigned i = 0; i < count; i++) {
        if (all[i].id == id && g_str_equal(all[i].name, ir_name(function)))
            return LLVMCountParams(function) == strlen(all[i].roles) ? &all[i] : NULL;
    }
    return NULL;
}

int x86_operand(const struct x86_intrinsic *intrinsic, enum x86_role role) {
    const char *found = strchr(intrinsic->roles, role);
    return found ? (int)(found - intrinsic->roles) : -1;
}

LLVMTypeRef x86_accessed_type(LLVMContextRef context, const struct x86_intrinsic *intrinsic) {
    LLVMTypeRef type = x86_function_type(context, intrinsic), operands[X86_MOST_OPERANDS];
    LLVMGetParamTypes(type, operands);
    const int data = x86_operand(intrinsic, X86_DATA);
    if (data < 0)
        return LLVMGetReturnType(type);
    // Only the name says what a narrowing store narrows to.
    const char *memory = strstr(intrinsic->name, ".mem.");
    if (!memory)
        return operands[data];
    const unsigned bits = memory[-1] == 'b' ? 8 : memory[-1] == 'w' ? 16 : 32;
    return LLVMVectorType(LLVMIntTypeInContext(context, bits), LLVMGetVectorSize(operands[data]));
}

int x86_constant(const struct x86_intrinsic *intrinsic, unsigned position, uint64_t choice) {
    switch (intrinsic->roles[position]) {
    case X86_IMMEDIATE:
        return (int)(choice % intrinsic->immediate_limit);
    case X86_ROUNDING:
        return choice & 4 ? X86_CURRENT_ROUNDING : X86_NO_EXCEPTIONS + (int)(choice % 4);
    case X86_SUPPRESSION:
        return choice & 4 ? X86_CURRENT_ROUNDING : X86_NO_EXCEPTIONS;
    case X86_STRIDE:
        return 1 << choice % 4;
    default:
        return -1;
    }
}

// Each value but a stride is its own choice.
bool x86_immediate_fits(const struct x86_intrinsic *intrinsic, LLVMValueRef call) {
    for (unsigned i = 0; intrinsic->roles[i]; i++) {
        if (x86_constant(intrinsic, i, 0) < 0)
            continue;
        if (!LLVMIsAConstantInt(LLVMGetOperand(call, i)))
            return false;
        const uint64_t value = LLVMConstIntGetZExtValue(LLVMGetOperand(call, i));
        const uint64_t choice =
            intrinsic->roles[i] == X86_STRIDE ? g_bit_storage(value) - 1 : value;
        if ((uint64_t)x86_constant(intrinsic, i, choice) != value)
            return false;
    }
    return true;
}

bool x86_calls_avx512(LLVMModuleRef module) {
    FOR_EACH_FUNCTION(function, module) {
        const struct x86_intrinsic *intrinsic = x86_intrinsic_of(function);
        if (intrinsic && intrinsic->is_avx512 && LLVMGetFirstUse(function))
            return true;
    }
    return false;
}

// A function's own CPU replaces the given one, and its own features come before the given ones.
static void add_lacking(GString *features, const char *cpu, LLVMValueRef function,
                        const char *wanted) {
    g_autofree char *own_cpu = ir_function_setting(function, "target-cpu");
    g_autofree char *own = ir_function_setting(function, "target-features");
    g_auto(GStrv) entries = g_strsplit(wanted, ",", -1);
    for (char **entry = entries; *entry; entry++) {
        g_autofree char *both = g_strconcat(own ? own : "", ",", features->str, NULL);
        if (!processor_has(own_cpu ? own_cpu : cpu, both, *entry + 1))
            g_string_append_printf(features, ",%s", *entry);
    }
}

char *x86_lacking_features(LLVMModuleRef module, const char *cpu, const char *features) {
    g_autoptr(GString) all = g_string_new(features);
    FOR_EACH_FUNCTION(function, module) {
        const struct x86_intrinsic *intrinsic = x86_intrinsic_of(function);
        if (!intrinsic)
            continue;
        FOR_EACH_USE(use, function) {
            LLVMValueRef call = LLVMIsAInstruction(LLVMGetUser(use));
            if (call)
                add_lacking(all, cpu, ir_function_of(call), intrinsic->features);
        }
    }
    return all->len > strlen(features) ? g_strdup(all->str + strlen(features) + 1) : NULL;
}
