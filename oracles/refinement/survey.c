#include "oracles/refinement/survey.h"
#include "oracles/assembly/statement.h"

#include "ir/call_site.h"
#include "ir/constants.h"
#include "ir/functions.h"
#include "ir/instructions.h"
#include "ir/managed/deopt.h"
#include "ir/managed/patchpoints.h"
#include "oracles/interpreter/machine/frames.h"
#include "oracles/interpreter/ops/ops.h"
#include "oracles/limitations/library_names.h"
#include "support/words.h"

enum { LANES_READ = 16, ELEMENTS_READ = 256 };

struct walk {
    struct survey *survey;
    struct machine *vm;
    bool is_source;
    GHashTable *seen;
    GPtrArray *functions;
};

void survey_init(struct survey *survey) {
    survey->constants.integer_count = survey->constants.real_count = 0;
    survey->stubs = g_ptr_array_new_with_free_func(g_free);
    survey->type_infos = g_ptr_array_new();
    survey->must_progress = survey->has_unseen = false;
    survey->obstacle = NULL;
}

void survey_clear(struct survey *survey) {
    g_ptr_array_unref(survey->stubs);
    g_ptr_array_unref(survey->type_infos);
}

bool is_input_global(LLVMValueRef global) {
    const char *name = ir_name(global);
    const LLVMLinkage linkage = LLVMGetLinkage(global);
    const bool may_be_replaced = linkage == LLVMWeakAnyLinkage || linkage == LLVMLinkOnceAnyLinkage;
    return !global_is_local(global) && *name && !g_str_has_prefix(name, "llvm.") &&
           (LLVMIsDeclaration(global) ? !interpreter_models(name)
                                      : !LLVMIsGlobalConstant(global) || may_be_replaced);
}

static bool has(LLVMValueRef holder, const char *attribute) {
    return ir_attribute(holder, FUNCTION_INDEX, attribute) != NULL;
}

static void add_promises(struct walk *walk, struct stub *stub, LLVMValueRef holder, unsigned first,
                         unsigned count) {
    struct call_promises promises = {0};
    vm_read_attributes(walk->vm, holder, first, count, &promises);
    stub->promises |= promises.promises;
    stub->denied_argument |= promises.denied_argument;
    stub->denied_hidden |= promises.denied_hidden;
    stub->denied_other |= promises.denied_other;
    for (unsigned i = 0; i < MIN(count, TRACKED_PARAMETERS); i++)
        stub->of_pointers[i] |= promises.parameters[i].of_pointer;
    for (unsigned i = 0; i < count; i++)
        stub->returns_argument |= (promises.parameters[i].promises & PROMISE_RETURNED) != 0;
    stub->returns_fresh |= (promises.result.of_pointer & ARG_NOALIAS) != 0;
    if (!stub->result.promises)
        stub->result = promises.result;
    stub->is_speculatable |= has(holder, "speculatable");
    stub->may_be_math |= LLVMIsACallInst(holder) && LLVMCanValueUseFastMathFlags(holder) &&
                         LLVMGetFastMathFlags(holder);
    walk->survey->must_progress |= has(holder, "mustprogress");
}

// Of functions that passes know although they are not the C library's.
static bool is_reserved(const char *name) {
    return word_is_among(name, "llvm.* __* objc_* omp_* gc.safepoint_poll");
}

static struct stub *add_stub(struct survey *survey, struct stub stub) {
    stub.number = survey->stubs->len;
    g_ptr_array_add(survey->stubs, g_memdup2(&stub, sizeof stub));
    return survey->stubs->pdata[stub.number];
}

// What stands in for a managed runtime behind a function of this name; else NULL.
static const struct stub *runtime_stub(const char *name) {
    enum { QUIET = CALL_NOUNWIND | CALL_GC_LEAF };
    static const struct stub deoptimize = {.name = DEOPTIMIZE_INTRINSIC,
                                           .promises = QUIET | CALL_NORETURN,
                                           .denied_argument = ACCESS_WRITE,
                                           .denied_other = ACCESS_WRITE};
    static const struct stub stack_map = {.name = STACK_MAP_INTRINSIC,
                                          .promises = QUIET | CALL_WILLRETURN};
    static const struct stub patchpoint = {.name = PATCHPOINT_INTRINSIC,
                                           .promises = QUIET | CALL_WILLRETURN};
    if (g_str_equal(name, GUARD_INTRINSIC) || g_str_equal(name, DEOPTIMIZE_SYMBOL) ||
        g_str_has_prefix(name, DEOPTIMIZE_INTRINSIC))
        return &deoptimize;
    if (g_str_equal(name, STACK_MAP_INTRINSIC))
        return &stack_map;
    return g_str_has_prefix(name, PATCHPOINT_INTRINSIC) ? &patchpoint : NULL;
}

struct stub *survey_stub(struct survey *survey, struct machine *vm, const char *name) {
    const struct stub *runtime = name ? runtime_stub(name) : NULL;
    for (unsigned i = 0; i < survey->stubs->len; i++) {
        struct stub *known = survey->stubs->pdata[i];
        if (g_strcmp0(known->name, runtime ? runtime->name : name) == 0)
            return known;
    }
    if (runtime)
        return add_stub(survey, *runtime);
    LLVMValueRef declaration = name ? LLVMGetNamedFunction(vm->module, name) : NULL;
    if (name && (!declaration || !LLVMIsDeclaration(declaration) || is_reserved(name) ||
                 interpreter_models(name) || is_library_name(declaration)))
        return NULL;
    struct stub *stub = add_stub(survey, (struct stub){.name = name ? ir_name(declaration) : NULL});
    if (declaration)
        add_promises(&(struct walk){.survey = survey, .vm = vm}, stub, declaration, 0,
                     LLVMCountParams(declaration));
    return stub;
}

static void visit_call(struct walk *walk, LLVMValueRef call) {
    LLVMValueRef target = site_target(call);
    if (LLVMIsAInlineAsm(target) || (LLVMIsAFunction(target) && LLVMGetIntrinsicID(target)) ||
        ir_is_deoptimize(call))
        return;
    struct stub *stub =
        survey_stub(walk->survey, walk->vm, LLVMIsAFunction(target) ? ir_name(target) : NULL);
    if (!stub)
        return;
    add_promises(walk, stub, call, site_argument_operand(call, 0), site_argument_count(call));
    // What a function may not do, nothing that it calls may.
    struct call_promises caller = {0};
    vm_read_attributes(walk->vm, ir_function_of(call), 0, 0, &caller);
    stub->denied_hidden |= caller.denied_hidden;
    stub->denied_other |= caller.denied_other;
}

static void add_integer(struct constants *constants, int128 value) {
    for (unsigned i = 0; i < constants->integer_count; i++) {
        if (constants->integers[i] == value)
            return;
    }
    if (constants->integer_count < MOST_CONSTANTS)
        constants->integers[constants->integer_count++] = value;
}

static void add_number(struct constants *constants, LLVMValueRef number) {
    const unsigned bits = ir_scalar_bits(LLVMTypeOf(number));
    if (LLVMIsAConstantFP(number) && constants->real_count < MOST_CONSTANTS) {
        LLVMBool is_rounded;
        constants->reals[constants->real_count++] = LLVMConstRealGetDouble(number, &is_rounded);
    } else if (LLVMIsAConstantInt(number) && bits > 1 && bits <= 128) {
        uint64_t words[2] = {0};
        ir_constant_bits(number, words);
        add_integer(constants,
                    (int128)(((uint128)words[1] << 64 | words[0]) << (128 - bits)) >> (128 - bits));
    }
}

static void add_bounds(struct constants *constants, const struct value_promises *promises,
                       const struct type *type) {
    for (unsigned i = 0; i < 2 * promises->range_count && type->words == 1; i++)
        add_integer(constants, sign_extend(promises->ranges[i].bits, type->bits));
}

static void add_bounds_of_call(struct constants *constants, const struct call_site *site,
                               const struct call_promises *promises, unsigned count) {
    add_bounds(constants, &promises->result, site->result.type);
    for (unsigned i = 0; i < MIN(count, site->arguments.count); i++)
        add_bounds(constants, &promises->parameters[i], site->arguments.at[i].type);
}

void survey_ranges(struct survey *survey, const struct call_site *entry) {
    const struct function *function = entry->direct;
    add_bounds_of_call(&survey->constants, entry, &function->promises, function->parameter_count);
    const struct op *const ops = function->blocks->first;
    for (const struct op *op = ops; op < ops + function->op_count; op++) {
        const struct call_site *site = op->detail;
        if (op->run == op_enforce)
            add_bounds(&survey->constants, op->detail, op->type);
        else if (op->run == op_call)
            add_bounds_of_call(&survey->constants, site, &site->promises, site->arguments.count);
    }
}

static void visit_constant(struct walk *walk, LLVMValueRef constant) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (ir_scalar_bits(type) && (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant))) {
        add_number(&walk->survey->constants, constant);
    } else if (LLVMIsNull(constant) || LLVMIsUndef(constant) ||
               !g_hash_table_add(walk->seen, constant)) {
        return;
    } else if (LLVMIsAFunction(constant)) {
        if (!LLVMIsDeclaration(constant))
            g_ptr_array_add(walk->functions, constant);
    } else if (LLVMIsAGlobalVariable(constant)) {
        walk->survey->has_unseen |= !LLVMIsGlobalConstant(constant);
        if (LLVMGetInitializer(constant) && !is_input_global(constant))
            visit_constant(walk, LLVMGetInitializer(constant));
    } else if (LLVMIsAConstantExpr(constant) || LLVMIsAGlobalAlias(constant)) {
        for (int i = 0; i < LLVMGetNumOperands(constant); i++)
            visit_constant(walk, LLVMGetOperand(constant, i));
    } else {
        const uint64_t limit = LLVMGetNumOperands(constant) ? ELEMENTS_READ : LANES_READ;
        for (unsigned i = 0; i < MIN(ir_element_count(type), limit); i++)
            visit_constant(walk, ir_constant_element(constant, i));
    }
}

static void visit_instruction(struct walk *walk, LLVMValueRef instruction) {
    struct survey *survey = walk->survey;
    const LLVMOpcode opcode = ir_opcode(instruction);
    for (int i = 0, count = LLVMGetNumOperands(instruction); i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (LLVMIsConstant(operand))
            visit_constant(walk, operand);
        if (opcode == LLVMLandingPad && walk->is_source && LLVMIsAGlobalVariable(operand))
            g_ptr_array_add(survey->type_infos, (void *)ir_name(operand));
    }
    for (unsigned i = 1; opcode == LLVMSwitch && i < LLVMGetNumSuccessors(instruction); i++)
        add_number(&survey->constants, ir_switch_case(instruction, i));
    if (opcode == LLVMTrunc) { // The edges of the narrow type, as the wide one has them.
        const unsigned bits = MIN(ir_scalar_bits(ir_scalar_type(LLVMTypeOf(instruction))), 126);
        add_integer(&survey->constants, (int128)1 << bits);
        add_integer(&survey->constants, (int128)1 << bits >> 1);
    }
    survey->has_unseen |= opcode == LLVMFence || ((opcode == LLVMLoad || opcode == LLVMStore) &&
                                                  LLVMGetVolatile(instruction));
    survey->has_unseen |= calls_inline_asm(instruction) &&
                          LLVMGetInlineAsmHasSideEffects(LLVMGetCalledValue(instruction));
    if (!walk->is_source)
        return;
    if (opcode == LLVMCall && ir_is_indirect_lifetime_start(instruction))
        survey->obstacle = "the interpreter does not model a lifetime marker off its alloca";
    if (opcode == LLVMCall || opcode == LLVMInvoke)
        visit_call(walk, instruction);
    // A loop's metadata may say `mustprogress`.
    survey->must_progress |= LLVMIsATerminatorInst(instruction) && LLVMHasMetadata(instruction);
}

void survey_function(struct survey *survey, struct machine *vm, LLVMValueRef function,
                     bool is_source) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    struct walk walk = {survey, vm, is_source, seen, functions};
    visit_constant(&walk, function);
    survey->has_unseen |= !is_source && has(function, "speculatable");
    for (unsigned i = 0; i < functions->len; i++) {
        survey->must_progress |= has(functions->pdata[i], "mustprogress");
        if (i && has(functions->pdata[i], "speculatable"))
            survey->obstacle = "runs cannot show that a function is `speculatable`";
        FOR_EACH_BLOCK(block, functions->pdata[i]) {
            FOR_EACH_INSTRUCTION(instruction, block) {
                visit_instruction(&walk, instruction);
            }
        }
    }
    if (LLVMGetNamedGlobal(vm->module, "llvm.global_ctors"))
        survey->obstacle = "the module has constructors, which run before any of its functions";
    if (LLVMByteOrder(vm->layout) != LLVMLittleEndian || LLVMPointerSize(vm->layout) != 8)
        survey->obstacle = "the data layout is not that of x86-64";
}
