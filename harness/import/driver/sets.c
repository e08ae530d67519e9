#include "harness/import/driver/sets.h"

#include "harness/import/driver/passing.h"
#include "harness/import/driver/stubs.h"
#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/instructions.h"

enum { EXTRA_ARGUMENTS = 18 }; // Enough to overflow both kinds of argument register.

struct assembly {
    driver_context *ctx;
    const struct recipe *recipe;
    argument_set *set;
    struct draw draw;
    GPtrArray *constants; // For each argument.
    GPtrArray *values;    // For each argument: what replaces its constant, or NULL.
};

const char *why_not_callable(LLVMValueRef function) {
    if (ir_attribute(function, FUNCTION_INDEX, "naked"))
        return "a naked function cannot be called";
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        if (!can_draw(LLVMTypeOf(LLVMGetParam(function, i))))
            return "no values can be made for a parameter's type";
        if (ir_attribute(function, 1 + i, "swifterror") ||
            ir_attribute(function, 1 + i, "inalloca") ||
            ir_attribute(function, 1 + i, "preallocated"))
            return "a parameter is swifterror, inalloca or preallocated";
    }
    return NULL;
}

static bool is_variadic(LLVMValueRef function) {
    return LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function));
}

static unsigned argument_slot(unsigned position) {
    return FIRST_ARGUMENT_SLOT + position % (SLOT_COUNT - FIRST_ARGUMENT_SLOT);
}

GArray *slots_in_use(const driver_context *ctx) {
    GArray *slots = g_array_new(false, false, sizeof(unsigned));
    unsigned arguments = LLVMCountParams(ctx->subject) + is_variadic(ctx->subject);
    for (unsigned slot = 0; slot < MIN(FIRST_ARGUMENT_SLOT + arguments, SLOT_COUNT); slot++) {
        if ((slot != PLAN_SLOT || ctx->plan) && (slot != GLOBALS_SLOT || ctx->inputs->len))
            g_array_append_val(slots, slot);
    }
    return slots;
}

static void start_slot(struct assembly *assembly, unsigned slot, unsigned salt) {
    assembly->draw.rng.state = assembly->recipe->slots[slot].seed + salt;
    assembly->draw.small_percent = assembly->recipe->slots[slot].small_percent;
}

// LLVM keeps one copy of each constant, so its address stands for its value.
static void fingerprint(argument_set *set, LLVMValueRef constant) {
    struct rng mixer = {set->fingerprint ^ (uintptr_t)constant};
    set->fingerprint = rng_next(&mixer);
}

// Moves the buffers from `first` on that get freed to the heap, and lists all as objects. Returns
// the pointer that replaces `drawn`, or NULL.
static LLVMValueRef place_buffers(struct assembly *assembly, unsigned first, LLVMValueRef drawn,
                                  unsigned argument) {
    const driver_context *ctx = assembly->ctx;
    LLVMValueRef replacement = NULL;
    for (unsigned i = first; i < assembly->draw.buffers->len; i++) {
        const struct buffer *buffer = &g_array_index(assembly->draw.buffers, struct buffer, i);
        struct passed_object object = {buffer->global, global_size(ctx, buffer->global), argument,
                                       buffer->shape->written};
        bool is_argument = buffer->pointer == drawn;
        if (buffer->shape->allocator && (is_argument || buffer->holder)) {
            object.base =
                build_heap_copy(ctx, buffer->global, ctx->pointer, buffer->shape->allocator);
            LLVMValueRef moved = build_offset(ctx, object.base, buffer->lead);
            if (is_argument)
                replacement = moved;
            else
                LLVMSetAlignment(
                    LLVMBuildStore(ctx->builder, moved,
                                   build_offset(ctx, buffer->holder, buffer->holder_offset)),
                    1);
        }
        if (is_argument || object.written)
            g_array_append_val(assembly->set->objects, object);
    }
    return replacement;
}

static LLVMValueRef build_reference(struct assembly *assembly, LLVMTypeRef type,
                                    const struct promises *promises, const struct shape *shape) {
    const driver_context *ctx = assembly->ctx;
    struct buffer buffer = draw_buffer(&assembly->draw, promises, shape);
    g_array_set_size(assembly->draw.buffers, assembly->draw.buffers->len - 1);
    struct passed_object object = {build_heap_copy(ctx, buffer.global, type, NULL),
                                   global_size(ctx, buffer.global), assembly->values->len, false};
    g_array_append_val(assembly->set->objects, object);
    return build_offset(ctx, object.base, buffer.lead);
}

static void add_argument(struct assembly *assembly, LLVMTypeRef type,
                         const struct promises *promises, const struct shape *shape) {
    unsigned first_buffer = assembly->draw.buffers->len;
    LLVMValueRef constant = is_reference(type) ? LLVMConstNull(type)
                                               : draw_value(&assembly->draw, type, promises, shape);
    LLVMValueRef value = place_buffers(assembly, first_buffer, constant, assembly->values->len);
    if (is_reference(type) && (promises->nonnull || rng_percent(&assembly->draw.rng, 90)))
        value = build_reference(assembly, type, promises, shape);
    g_ptr_array_add(assembly->constants, constant);
    g_ptr_array_add(assembly->values, value);
}

// The types that va_arg reads. A front end that lowers va_arg itself leaves none, so then guess.
static GPtrArray *extra_argument_types(struct assembly *assembly) {
    const driver_context *ctx = assembly->ctx;
    GPtrArray *types = g_ptr_array_new();
    g_autoptr(GPtrArray) instructions = ir_all_instructions(ctx->module);
    for (unsigned i = 0; i < instructions->len; i++) {
        LLVMValueRef instruction = instructions->pdata[i];
        if (ir_opcode(instruction) == LLVMVAArg && can_draw(LLVMTypeOf(instruction)))
            g_ptr_array_add(types, LLVMTypeOf(instruction));
    }
    if (types->len && rng_percent(&assembly->draw.rng, 75))
        return types;
    g_ptr_array_set_size(types, 0);
    LLVMTypeRef guesses[] = {ctx->i32, ctx->i64, LLVMDoubleTypeInContext(ctx->context),
                             ctx->pointer};
    for (unsigned left = rng_between(&assembly->draw.rng, 1, 2); left; left--)
        g_ptr_array_add(types, RNG_PICK(&assembly->draw.rng, guesses));
    return types;
}

static void add_arguments(struct assembly *assembly) {
    LLVMValueRef subject = assembly->ctx->subject;
    unsigned count = LLVMCountParams(subject);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef parameter = LLVMGetParam(subject, i);
        struct promises promises = own_promises(subject, 1 + i);
        promises.noalias |= promises.dead_on_return || promises.dead_on_unwind;
        start_slot(assembly, argument_slot(i), i);
        add_argument(assembly, LLVMTypeOf(parameter), &promises,
                     shape_of(assembly->ctx, parameter));
    }
    if (!is_variadic(subject))
        return;
    start_slot(assembly, argument_slot(count), count);
    g_autoptr(GPtrArray) types = extra_argument_types(assembly);
    for (unsigned i = 0; i < MAX(types->len, EXTRA_ARGUMENTS); i++)
        add_argument(assembly, types->pdata[i % types->len], &(struct promises){.nonnull = true},
                     NULL);
}

// Volatile loads keep the optimizer from folding the call away.
static void load_arguments(struct assembly *assembly) {
    const driver_context *ctx = assembly->ctx;
    if (!assembly->constants->len)
        return;
    LLVMValueRef record = LLVMConstStructInContext(
        ctx->context, (LLVMValueRef *)assembly->constants->pdata, assembly->constants->len, false);
    LLVMValueRef global = add_driver_global(ctx, "arguments", record);
    for (unsigned i = 0; i < assembly->values->len; i++) {
        if (assembly->values->pdata[i])
            continue;
        LLVMValueRef slot =
            build_offset(ctx, global, LLVMOffsetOfElement(ctx->layout, LLVMTypeOf(record), i));
        LLVMValueRef load =
            LLVMBuildLoad2(ctx->builder, LLVMTypeOf(assembly->constants->pdata[i]), slot, "");
        LLVMSetVolatile(load, true);
        assembly->values->pdata[i] = load;
    }
}

static void set_surroundings(struct assembly *assembly) {
    const driver_context *ctx = assembly->ctx;
    if (ctx->plan) {
        start_slot(assembly, PLAN_SLOT, 0);
        bool never_throws = rng_percent(&assembly->draw.rng, MAX(assembly->draw.small_percent, 30));
        LLVMValueRef plan =
            word_constant(ctx, stub_plan(rng_next(&assembly->draw.rng), never_throws));
        LLVMBuildStore(ctx->builder, plan, ctx->plan);
        fingerprint(assembly->set, plan);
    }
    start_slot(assembly, GLOBALS_SLOT, 0);
    // A quarter of the sets take the globals as they find them.
    if (rng_percent(&assembly->draw.rng, 25))
        return;
    for (unsigned i = 0; i < ctx->inputs->len; i++) {
        LLVMValueRef global = ctx->inputs->pdata[i];
        uint64_t size = global_size(ctx, global);
        unsigned first_buffer = assembly->draw.buffers->len;
        LLVMValueRef contents = draw_contents(&assembly->draw, shape_of(ctx, global), size);
        place_buffers(assembly, first_buffer, NULL, UINT_MAX);
        LLVMBuildMemCpy(ctx->builder, global, 1, add_driver_global(ctx, "preset", contents), 1,
                        word_constant(ctx, size));
    }
}

static void build_catch_all(const driver_context *ctx, argument_set *set, LLVMBasicBlockRef block) {
    LLVMSetPersonalityFn(set->function, runtime_personality(ctx->module));
    LLVMPositionBuilderAtEnd(ctx->builder, block);
    LLVMTypeRef parts[] = {ctx->pointer, ctx->i32};
    LLVMValueRef pad = LLVMBuildLandingPad(
        ctx->builder, LLVMStructTypeInContext(ctx->context, parts, 2, false), NULL, 1, "");
    LLVMAddClause(pad, LLVMConstNull(ctx->pointer));
    LLVMValueRef exception = LLVMBuildExtractValue(ctx->builder, pad, 0, "");
    call_runtime(ctx, "__cxa_begin_catch", ctx->pointer, &exception, 1);
    call_runtime(ctx, "__cxa_end_catch", ctx->none, NULL, 0);
    set->threw = LLVMBuildRetVoid(ctx->builder);
}

LLVMValueRef call_subject(const driver_context *ctx, const GPtrArray *arguments,
                          LLVMBasicBlockRef normal, LLVMBasicBlockRef unwind) {
    LLVMValueRef subject = ctx->subject;
    g_autoptr(call_plan) plan = call_plan_new(LLVMGlobalGetValueType(subject), subject);
    plan->convention = LLVMGetFunctionCallConv(subject);
    plan->normal = normal;
    plan->unwind = unwind;
    for (unsigned i = 0; i < arguments->len; i++)
        call_plan_insert_argument(plan, i, arguments->pdata[i]);
    LLVMValueRef call = call_plan_build(plan, ctx->builder);
    for (unsigned index = 0; index <= LLVMCountParams(subject); index++)
        copy_passing_attributes(subject, index, call, index);
    ir_add_attribute(call, FUNCTION_INDEX, "noinline", 0);
    return call;
}

static void build_call(struct assembly *assembly) {
    const driver_context *ctx = assembly->ctx;
    argument_set *set = assembly->set;
    LLVMBasicBlockRef normal = NULL, unwind = NULL;
    if (assembly->recipe->catches) {
        normal = LLVMAppendBasicBlockInContext(ctx->context, set->function, "returned");
        unwind = LLVMAppendBasicBlockInContext(ctx->context, set->function, "threw");
    }
    set->call = call_subject(ctx, assembly->values, normal, unwind);
    if (unwind) {
        build_catch_all(ctx, set, unwind);
        LLVMPositionBuilderAtEnd(ctx->builder, normal);
    }
    set->returned = LLVMBuildRetVoid(ctx->builder);
}

argument_set *argument_set_build(driver_context *ctx, const struct recipe *recipe) {
    argument_set *set = g_new0(argument_set, 1);
    set->objects = g_array_new(false, false, sizeof(struct passed_object));
    set->globals = g_ptr_array_new();
    set->function = LLVMAddFunction(ctx->module, DRIVER_PREFIX "set",
                                    LLVMFunctionType(ctx->none, NULL, 0, false));
    ir_add_attribute(set->function, FUNCTION_INDEX, "noinline", 0);
    LLVMPositionBuilderAtEnd(ctx->builder,
                             LLVMAppendBasicBlockInContext(ctx->context, set->function, "entry"));

    LLVMValueRef last_global = LLVMGetLastGlobal(ctx->module);
    g_autoptr(GArray) buffers = g_array_new(false, false, sizeof(struct buffer));
    g_autoptr(GPtrArray) constants = g_ptr_array_new();
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    struct assembly assembly = {
        ctx,       recipe,
        set,       {.ctx = ctx, .buffers = buffers, .has_long_arrays = recipe->has_long_arrays},
        constants, values};
    set_surroundings(&assembly);
    add_arguments(&assembly);
    load_arguments(&assembly);
    build_call(&assembly);

    for (LLVMValueRef global = LLVMGetLastGlobal(ctx->module); global != last_global;
         global = LLVMGetPreviousGlobal(global))
        g_ptr_array_add(set->globals, global);
    // A buffer's address says nothing that repeats from run to run: tell such sets apart by recipe.
    if (buffers->len || set->objects->len) {
        for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
            fingerprint(set, word_constant(ctx, recipe->slots[slot].seed));
    } else {
        for (unsigned i = 0; i < set->globals->len; i++)
            fingerprint(set, LLVMGetInitializer(set->globals->pdata[i]));
    }
    return set;
}

void argument_set_delete(argument_set *set) {
    LLVMDeleteFunction(set->function);
    for (unsigned i = 0; i < set->globals->len; i++) {
        LLVMValueRef global = set->globals->pdata[i];
        LLVMReplaceAllUsesWith(global, LLVMConstNull(LLVMTypeOf(global)));
        LLVMDeleteGlobal(global);
    }
    argument_set_free(set);
}

void argument_set_free(argument_set *set) {
    g_array_unref(set->objects);
    g_ptr_array_unref(set->globals);
    g_free(set);
}
