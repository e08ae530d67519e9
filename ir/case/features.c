#include "ir/case/features.h"

#include "ir/attributes.h"
#include "ir/call_site.h"
#include "ir/calls.h"
#include "ir/case/pipeline.h"
#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"
#include "support/words.h"

#include <string.h>

enum { KIND_COUNT = 7, ARGUMENT_REGISTERS = 6, RESULT_REGISTERS = 2, STACK_ALIGNMENT = 16 };

struct survey {
    unsigned kinds;
    GHashTable *found[KIND_COUNT]; // Sets of names.
    GHashTable *types;             // Already looked at.
};

static const char *const opcode_names[] = {
    [LLVMSwitch] = "switch",
    [LLVMIndirectBr] = "indirectbr",
    [LLVMUnreachable] = "unreachable",
    [LLVMFNeg] = "fneg",
    [LLVMAdd] = "add",
    [LLVMFAdd] = "fadd",
    [LLVMSub] = "sub",
    [LLVMFSub] = "fsub",
    [LLVMMul] = "mul",
    [LLVMFMul] = "fmul",
    [LLVMUDiv] = "udiv",
    [LLVMSDiv] = "sdiv",
    [LLVMFDiv] = "fdiv",
    [LLVMURem] = "urem",
    [LLVMSRem] = "srem",
    [LLVMFRem] = "frem",
    [LLVMShl] = "shl",
    [LLVMLShr] = "lshr",
    [LLVMAShr] = "ashr",
    [LLVMAnd] = "and",
    [LLVMOr] = "or",
    [LLVMXor] = "xor",
    [LLVMAlloca] = "alloca",
    [LLVMLoad] = "load",
    [LLVMStore] = "store",
    [LLVMGetElementPtr] = "getelementptr",
    [LLVMTrunc] = "trunc",
    [LLVMZExt] = "zext",
    [LLVMSExt] = "sext",
    [LLVMFPToUI] = "fptoui",
    [LLVMFPToSI] = "fptosi",
    [LLVMUIToFP] = "uitofp",
    [LLVMSIToFP] = "sitofp",
    [LLVMFPTrunc] = "fptrunc",
    [LLVMFPExt] = "fpext",
    [LLVMPtrToInt] = "ptrtoint",
    [LLVMIntToPtr] = "inttoptr",
    [LLVMBitCast] = "bitcast",
    [LLVMAddrSpaceCast] = "addrspacecast",
    [LLVMICmp] = "icmp",
    [LLVMFCmp] = "fcmp",
    [LLVMPHI] = "phi",
    [LLVMSelect] = "select",
    [LLVMExtractElement] = "extractelement",
    [LLVMInsertElement] = "insertelement",
    [LLVMShuffleVector] = "shufflevector",
    [LLVMExtractValue] = "extractvalue",
    [LLVMInsertValue] = "insertvalue",
    [LLVMFreeze] = "freeze",
    [LLVMFence] = "fence",
    [LLVMAtomicCmpXchg] = "cmpxchg",
    [LLVMAtomicRMW] = "atomicrmw",
};

static const char *const convention_names[] = {
    [8] = "fastcc",          [9] = "coldcc",           [10] = "ghccc",
    [13] = "anyregcc",       [14] = "preserve_mostcc", [15] = "preserve_allcc",
    [16] = "swiftcc",        [17] = "cxx_fast_tlscc",  [18] = "tailcc",
    [20] = "swifttailcc",    [21] = "preserve_nonecc", [64] = "x86_stdcallcc",
    [65] = "x86_fastcallcc", [70] = "x86_thiscallcc",  [77] = "intel_ocl_bicc",
    [78] = "x86_64_sysvcc",  [79] = "win64cc",         [80] = "x86_vectorcallcc",
    [92] = "x86_regcallcc",
};

// In the order of enum ir_flag.
static const char *const flag_names[] = {"nuw",  "nsw",      "exact",    "disjoint",
                                         "nneg", "samesign", "inbounds", "nusw"};
static const char *const passing_attributes[] = {"byval",      "sret",      "inreg",
                                                 "signext",    "zeroext",   "nest",
                                                 "swifterror", "swiftself", "swiftasync"};
static const char *const frame_attributes[] = {"no_caller_saved_registers",
                                               "no_callee_saved_registers",
                                               "zero-call-used-regs",
                                               "probe-stack",
                                               "stackrealign",
                                               "alignstack",
                                               "noredzone",
                                               "ssp",
                                               "sspstrong",
                                               "sspreq",
                                               "speculative_load_hardening",
                                               "split-stack"};
static const char *const promising_attributes[] = {"range", "noalias", "nofpclass", "returned"};
static const char *const function_attributes[] = {"optsize", "minsize", "alwaysinline"};

const char *convention_feature(unsigned convention) {
    return convention < G_N_ELEMENTS(convention_names) ? convention_names[convention] : NULL;
}

static void note(struct survey *survey, enum feature_kind kind, const char *name) {
    GHashTable *found = survey->found[g_bit_nth_lsf(kind, -1)];
    if (name && survey->kinds & kind && !g_hash_table_contains(found, name))
        g_hash_table_add(found, g_strdup(name));
}

static void note_construct(struct survey *survey, bool present, const char *name) {
    if (present)
        note(survey, FEATURES_OF_CONSTRUCTS, name);
}

static const char *integer_feature(unsigned bits) {
    if (bits >= 128)
        return bits == 128 ? "i128" : "wide-int";
    return bits == 1 || bits == 8 || bits == 16 || bits == 32 || bits == 64 ? NULL : "odd-int";
}

static void survey_type(struct survey *survey, LLVMTypeRef type) {
    if (!g_hash_table_add(survey->types, type))
        return;
    if (ir_is_vector(type)) {
        LLVMTypeRef lane = ir_scalar_type(type);
        note(survey, FEATURES_OF_TYPES, "vector");
        if (ir_lane_count(type) == 1 || ir_lane_count(type) & (ir_lane_count(type) - 1))
            note(survey, FEATURES_OF_TYPES, "odd-vector");
        if (LLVMGetTypeKind(lane) == LLVMPointerTypeKind)
            note(survey, FEATURES_OF_TYPES, "pointer-vector");
        if (ir_lane_bits(type) == 1)
            note(survey, FEATURES_OF_TYPES, "bool-vector");
        survey_type(survey, lane);
    } else if (ir_is_aggregate(type)) {
        note(survey, FEATURES_OF_TYPES, "aggregate");
        for (unsigned i = 0; i < MIN(ir_element_count(type), 64); i++)
            survey_type(survey, ir_element_type(type, i));
    } else if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind) {
        note(survey, FEATURES_OF_TYPES, integer_feature(ir_lane_bits(type)));
    } else if (ir_is_float(type)) {
        char *name = LLVMPrintTypeToString(type);
        note(survey, FEATURES_OF_TYPES, name);
        LLVMDisposeMessage(name);
    }
}

static void note_attributes(struct survey *survey, enum feature_kind kind, LLVMValueRef holder,
                            unsigned index, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (ir_attribute(holder, index, names[i]))
            note(survey, kind, names[i]);
    }
}

static void survey_signature(struct survey *survey, LLVMValueRef holder, unsigned parameters) {
    bool is_call = ir_is_call(holder);
    for (unsigned i = LLVMAttributeReturnIndex; i <= parameters; i++) {
        if (!(is_call ? LLVMGetCallSiteAttributeCount : LLVMGetAttributeCountAtIndex)(holder, i))
            continue;
        note_attributes(survey, FEATURES_OF_CALLS, holder, i, passing_attributes,
                        G_N_ELEMENTS(passing_attributes));
        note_attributes(survey, FEATURES_OF_PROMISES, holder, i, promising_attributes,
                        G_N_ELEMENTS(promising_attributes));
    }
    note_attributes(survey, FEATURES_OF_CALLS, holder, FUNCTION_INDEX, frame_attributes,
                    G_N_ELEMENTS(frame_attributes));
    unsigned convention = (is_call ? LLVMGetInstructionCallConv : LLVMGetFunctionCallConv)(holder);
    note(survey, FEATURES_OF_CALLS, convention_feature(convention));
}

// About how many registers a value takes.
static uint64_t register_count(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return LLVMGetArrayLength2(type) * register_count(LLVMGetElementType(type));
    if (ir_is_aggregate(type)) {
        uint64_t count = 0;
        for (unsigned i = 0; i < ir_element_count(type); i++)
            count += register_count(ir_element_type(type, i));
        return count;
    }
    if (ir_is_vector(type)) {
        uint64_t each = register_count(ir_scalar_type(type)), lanes = ir_lane_count(type);
        bool is_split = each > 1 || lanes & (lanes - 1);
        return is_split ? lanes * each : (lanes * ir_lane_bits(type) + 127) / 128;
    }
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? (ir_lane_bits(type) + 63) / 64 : 1;
}

static void survey_result(struct survey *survey, LLVMTypeRef callee_type) {
    note_construct(survey, register_count(LLVMGetReturnType(callee_type)) > RESULT_REGISTERS,
                   "large-result");
}

static void survey_statepoint(struct survey *survey, LLVMValueRef call) {
    note_construct(survey, true, "statepoint");
    note_construct(survey, !LLVMIsAFunction(site_target(call)), "indirect-call");
    survey_result(survey, statepoint_callee_type(call));
    note_construct(survey, ir_opcode(call) == LLVMInvoke, "invoked-statepoint");
    note_construct(survey, LLVMIsFunctionVarArg(statepoint_callee_type(call)), "vararg");
    note_construct(survey, statepoint_argument_count(call) > ARGUMENT_REGISTERS, "many-arguments");
}

static void survey_call(struct survey *survey, LLVMValueRef call) {
    LLVMValueRef callee = ir_callee(call);
    unsigned intrinsic = callee ? LLVMGetIntrinsicID(callee) : 0;
    if (ir_is_statepoint(call)) {
        survey_statepoint(survey, call);
    } else if (ir_is_relocate(call)) {
        note_construct(survey, true, "relocate");
        note_construct(survey, relocate_base_index(call) != relocate_derived_index(call),
                       "derived-pointer");
        return;
    } else if (ir_is_gc_result(call)) {
        note_construct(survey, true, "gc-result");
    } else if (intrinsic) {
        g_autofree char *base = ir_intrinsic_base_name(callee);
        note(survey, FEATURES_OF_INTRINSICS, base);
    } else if (!callee || !LLVMIsDeclaration(callee)) {
        bool is_assembly = LLVMIsAInlineAsm(LLVMGetCalledValue(call));
        note_construct(survey, !callee, is_assembly ? "inline-asm" : "indirect-call");
        survey_result(survey, LLVMGetCalledFunctionType(call));
        note_construct(survey, LLVMGetNumArgOperands(call) > ARGUMENT_REGISTERS, "many-arguments");
        note_construct(survey, ir_opcode(call) == LLVMCall && LLVMIsTailCall(call),
                       ir_is_musttail(call) ? "musttail" : "tail");
    }
    note_construct(survey, callee && ir_attribute(callee, FUNCTION_INDEX, "returns_twice"),
                   "setjmp");
    note_construct(survey, ir_calls(call, "_Unwind_RaiseException"), "raised-exception");
    note_construct(survey, ir_calls(call, "_Unwind_ForcedUnwind"), "forced-unwind");
    static const char *const bundles[] = {"deopt", "gc-transition"};
    for (size_t i = 0; i < G_N_ELEMENTS(bundles); i++) {
        g_autoptr(GPtrArray) operands = ir_bundle(call, bundles[i]);
        note_construct(survey, operands, bundles[i]);
    }
    survey_signature(survey, call, LLVMGetNumArgOperands(call));
}

static void survey_pad(struct survey *survey, LLVMValueRef pad) {
    note_construct(survey, LLVMGetTypeKind(LLVMTypeOf(pad)) == LLVMTokenTypeKind, "token-pad");
    const char *personality = ir_name(LLVMGetPersonalityFn(ir_function_of(pad)));
    note_construct(survey, word_is_among(personality, "rust_eh_personality __gcc_personality_v0"),
                   personality);
    note_construct(survey, LLVMIsCleanup(pad), "cleanup");
    for (unsigned i = 0; i < LLVMGetNumClauses(pad); i++)
        note_construct(survey, true,
                       ir_is_aggregate(LLVMTypeOf(LLVMGetClause(pad, i))) ? "filter" : "catch");
}

static void survey_constructs(struct survey *survey, LLVMValueRef instruction) {
    LLVMOpcode opcode = ir_opcode(instruction);
    note_construct(survey, opcode == LLVMInvoke, "invoke");
    note_construct(survey, opcode == LLVMCallBr, "callbr");
    note_construct(survey, opcode == LLVMResume, "resume");
    note_construct(survey, opcode == LLVMVAArg, "va_arg");
    if (ir_is_call(instruction)) {
        survey_call(survey, instruction);
    } else if (opcode == LLVMLandingPad) {
        survey_pad(survey, instruction);
    } else if (opcode == LLVMAlloca) {
        bool in_entry = !LLVMGetPreviousBasicBlock(LLVMGetInstructionParent(instruction));
        note_construct(survey, !in_entry || !LLVMIsConstant(LLVMGetOperand(instruction, 0)),
                       "dynamic-alloca");
        note_construct(survey, LLVMGetAlignment(instruction) > STACK_ALIGNMENT,
                       "overaligned-alloca");
    } else if (opcode == LLVMLoad || opcode == LLVMStore) {
        if (LLVMGetVolatile(instruction))
            note(survey, FEATURES_OF_OPERATIONS, "volatile");
        if (LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic)
            note(survey, FEATURES_OF_OPERATIONS, "atomic");
    }
}

static void survey_instruction(struct survey *survey, LLVMValueRef instruction) {
    LLVMOpcode opcode = ir_opcode(instruction);
    if (opcode < G_N_ELEMENTS(opcode_names))
        note(survey, FEATURES_OF_OPERATIONS, opcode_names[opcode]);
    survey_constructs(survey, instruction);
    if (opcode != LLVMLandingPad)
        survey_type(survey, LLVMTypeOf(instruction));
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (opcode != LLVMLandingPad && LLVMIsConstant(operand))
            survey_type(survey, LLVMTypeOf(operand));
        if (LLVMIsUndef(operand))
            note(survey, FEATURES_OF_OPERATIONS, LLVMIsPoison(operand) ? "poison" : "undef");
    }
    unsigned flags = ir_flags(instruction);
    if (flags & FLAG_INBOUNDS)
        flags &= ~FLAG_NUSW;
    for (size_t i = 0; i < G_N_ELEMENTS(flag_names); i++) {
        if (flags >> i & 1)
            note(survey, FEATURES_OF_PROMISES, flag_names[i]);
    }
    if (LLVMCanValueUseFastMathFlags(instruction) && LLVMGetFastMathFlags(instruction))
        note(survey, FEATURES_OF_PROMISES, "fast-math");
}

// Peels off blocks that no remaining edge enters: what stays lies on or behind a cycle.
static bool has_cycle(LLVMValueRef function) {
    g_autoptr(GHashTable) entering = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) peeled = g_ptr_array_new();
    FOR_EACH_BLOCK(block, function) {
        g_autoptr(GPtrArray) predecessors = ir_predecessors(block);
        g_hash_table_insert(entering, block, GUINT_TO_POINTER(predecessors->len));
        if (predecessors->len == 0)
            g_ptr_array_add(peeled, block);
    }
    for (unsigned i = 0; i < peeled->len; i++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(peeled->pdata[i]);
        for (unsigned s = 0; terminator && s < LLVMGetNumSuccessors(terminator); s++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, s);
            unsigned left = GPOINTER_TO_UINT(g_hash_table_lookup(entering, next)) - 1;
            g_hash_table_insert(entering, next, GUINT_TO_POINTER(left));
            if (left == 0)
                g_ptr_array_add(peeled, next);
        }
    }
    return peeled->len < LLVMCountBasicBlocks(function);
}

static void survey_function(struct survey *survey, LLVMValueRef function) {
    note_construct(survey, LLVMGetGC(function), "gc");
    note_construct(survey, LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)), "vararg");
    survey_signature(survey, function, LLVMCountParams(function));
    note_attributes(survey, FEATURES_OF_PROMISES, function, FUNCTION_INDEX, function_attributes,
                    G_N_ELEMENTS(function_attributes));
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        survey_type(survey, LLVMTypeOf(LLVMGetParam(function, i)));
    if (survey->kinds & FEATURES_OF_OPERATIONS && has_cycle(function))
        note(survey, FEATURES_OF_OPERATIONS, "loop");
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block)
            survey_instruction(survey, instruction);
    }
}

static void note_setting(struct survey *survey, const char *key, const char *value) {
    g_autofree char *name = g_strconcat(key, ":", value, NULL);
    note(survey, FEATURES_OF_CONFIG, name);
}

static bool has_optimization_level(const struct pipeline_element *pass) {
    return strlen(pass->parameters) == strlen("<O2>") && pass->parameters[1] == 'O' &&
           !g_str_has_prefix(pass->name, "loop-");
}

GStrv pass_features(const char *passes) {
    GPtrArray *features = g_ptr_array_new();
    g_autoptr(GPtrArray) pipeline = pipeline_parse(passes);
    g_autoptr(GArray) places = pipeline ? pipeline_walk(pipeline) : NULL;
    for (unsigned i = 0; places && i < places->len; i++) {
        const struct pipeline_element *pass =
            g_array_index(places, struct pipeline_place, i).element;
        const char *level = has_optimization_level(pass) ? pass->parameters : "";
        if (!pass->nested && *pass->name)
            g_ptr_array_add(features, g_strconcat("pass:", pass->name, level, NULL));
    }
    g_ptr_array_add(features, NULL);
    return (GStrv)g_ptr_array_free(features, false);
}

static void survey_config(struct survey *survey, const struct config *config) {
    g_auto(GStrv) passes = pass_features(config->passes);
    for (GStrv pass = passes; *pass; pass++)
        note(survey, FEATURES_OF_CONFIG, *pass);
    note_setting(survey, "codegen", (char[]){'O', (char)('0' + config->codegen), 0});
    note_setting(survey, "cpu", config->cpu);
    g_auto(GStrv) features = g_strsplit(config->features, ",", 0);
    for (GStrv feature = features; *feature; feature++)
        note_setting(survey, "feature", *feature);
    g_auto(GStrv) options = g_strsplit(config->flags, " ", 0);
    for (GStrv option = options; *option; option++) {
        if (**option)
            note_setting(survey, "option", g_strdelimit(*option, "=", 0) + strspn(*option, "-"));
    }
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

GStrv case_features(LLVMModuleRef module, const struct config *config, unsigned kinds) {
    struct survey survey = {.kinds = kinds, .types = g_hash_table_new(NULL, NULL)};
    for (unsigned i = 0; i < KIND_COUNT; i++)
        survey.found[i] = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_FUNCTION(function, module) {
        if (!LLVMIsDeclaration(function) && !is_checksum_function(function))
            survey_function(&survey, function);
    }
    if (config)
        survey_config(&survey, config);

    GPtrArray *features = g_ptr_array_new();
    for (unsigned i = 0; i < KIND_COUNT; i++) {
        unsigned count;
        g_autofree void **names = g_hash_table_get_keys_as_array(survey.found[i], &count);
        qsort(names, count, sizeof *names, compare_names);
        for (unsigned n = 0; n < count; n++)
            g_ptr_array_add(features, names[n]);
        g_hash_table_unref(survey.found[i]);
    }
    g_hash_table_unref(survey.types);
    g_ptr_array_add(features, NULL);
    return (GStrv)g_ptr_array_free(features, false);
}

bool is_checksum_function(LLVMValueRef function) {
    return g_str_has_prefix(ir_name(function), CHECKSUM_NAME);
}
