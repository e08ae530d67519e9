#include "harness/import/driver/stubs.h"

#include "harness/import/driver/draw.h"
#include "ir/attributes.h"
#include "ir/call_site.h"
#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "ir/managed/polls.h"
#include "ir/statepoints.h"

// One step of the plan: two bits choose the result, and two the event.
enum { STEP_BITS = 4, RESULT_MASK = 3, EVENT_MASK = 12, EVENT_COLLECT = 8, EVENT_THROW = 12 };
enum { FILLED_SIZE_LIMIT = 256, NORETURN_STATUS = 3 };

struct stub {
    driver_context *ctx;
    LLVMValueRef function;
    struct permissions may;
    struct draw draw;
    LLVMValueRef step;
};

uint64_t stub_plan(uint64_t random, bool never_throws) {
    return never_throws ? random & ~UINT64_C(0x4444444444444444) : random;
}

static LLVMValueRef next_step_of_plan(driver_context *ctx) {
    LLVMBuilderRef builder = ctx->builder;
    if (!ctx->plan)
        ctx->plan = add_driver_global(ctx, "plan", word_constant(ctx, 0));
    LLVMValueRef plan = LLVMBuildLoad2(builder, ctx->i64, ctx->plan, "plan");
    LLVMValueRef rotation[] = {plan, plan, word_constant(ctx, STEP_BITS)};
    LLVMValueRef rotate = ir_intrinsic(ctx->module, "llvm.fshr", &ctx->i64, 1);
    LLVMBuildStore(builder, ir_build_call(builder, rotate, rotation, 3), ctx->plan);
    return plan;
}

static LLVMValueRef step_from_arguments(const struct stub *stub) {
    const driver_context *ctx = stub->ctx;
    LLVMValueRef sum = word_constant(ctx, 1);
    for (unsigned i = 0; i < LLVMCountParams(stub->function); i++) {
        LLVMValueRef parameter = LLVMGetParam(stub->function, i);
        if (LLVMGetTypeKind(LLVMTypeOf(parameter)) == LLVMIntegerTypeKind)
            sum = LLVMBuildAdd(ctx->builder, sum,
                               LLVMBuildIntCast2(ctx->builder, parameter, ctx->i64, false, ""), "");
    }
    return sum;
}

static LLVMValueRef step_is(const struct stub *stub, unsigned mask, unsigned value) {
    const driver_context *ctx = stub->ctx;
    LLVMValueRef bits = LLVMBuildAnd(ctx->builder, stub->step, word_constant(ctx, mask), "");
    return LLVMBuildICmp(ctx->builder, LLVMIntEQ, bits, word_constant(ctx, value), "");
}

// Leaves the builder in a block that runs on that event. Returns the block that follows.
static LLVMBasicBlockRef begin_event(const struct stub *stub, unsigned event, const char *name) {
    const driver_context *ctx = stub->ctx;
    LLVMBasicBlockRef taken = LLVMAppendBasicBlockInContext(ctx->context, stub->function, name);
    LLVMBasicBlockRef next = LLVMAppendBasicBlockInContext(ctx->context, stub->function, "next");
    LLVMBuildCondBr(ctx->builder, step_is(stub, EVENT_MASK, event), taken, next);
    LLVMPositionBuilderAtEnd(ctx->builder, taken);
    return next;
}

static void build_throw(driver_context *ctx) {
    LLVMValueRef size = word_constant(ctx, sizeof(int32_t));
    LLVMValueRef exception = call_runtime(ctx, "__cxa_allocate_exception", ctx->pointer, &size, 1);
    LLVMBuildStore(ctx->builder, LLVMConstInt(ctx->i32, 7, false), exception);
    LLVMValueRef type = LLVMGetNamedGlobal(ctx->module, "_ZTIi");
    if (!type) {
        type = LLVMAddGlobal(ctx->module, ctx->pointer, "_ZTIi");
        LLVMSetGlobalConstant(type, true);
    }
    LLVMValueRef arguments[] = {exception, type, LLVMConstNull(ctx->pointer)};
    call_runtime(ctx, "__cxa_throw", ctx->none, arguments, 3);
    LLVMBuildUnreachable(ctx->builder);
    ctx->throws = true;
}

static void build_no_return(const struct stub *stub) {
    driver_context *ctx = stub->ctx;
    if (stub->may.unwind) {
        build_throw(ctx);
        return;
    }
    LLVMValueRef status = LLVMConstInt(ctx->i32, NORETURN_STATUS, false);
    if (stub->may.anything)
        call_runtime(ctx, "exit", ctx->none, &status, 1);
    LLVMBuildUnreachable(ctx->builder);
}

// The size of a local variable that nothing but callees fills in; else 0.
static uint64_t unfilled_size(const driver_context *ctx, LLVMValueRef value) {
    if (!LLVMIsAAllocaInst(value))
        return 0;
    FOR_EACH_USE(use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAMemIntrinsic(user) ||
            (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 1) == value))
            return 0;
    }
    return ir_fixed_size(ctx->layout, LLVMGetAllocatedType(value));
}

static uint64_t output_size(const struct stub *stub, unsigned position) {
    g_autoptr(GPtrArray) sites = function_call_sites(stub->function);
    uint64_t size = sites->len ? UINT64_MAX : 0;
    for (unsigned i = 0; i < sites->len; i++) {
        LLVMValueRef site = sites->pdata[i];
        LLVMValueRef argument = site_argument(site, position);
        size = MIN(size, unfilled_size(stub->ctx, argument));
    }
    return size;
}

static void fill_outputs(struct stub *stub) {
    const driver_context *ctx = stub->ctx;
    for (unsigned i = 0; i < LLVMCountParams(stub->function); i++) {
        LLVMValueRef parameter = LLVMGetParam(stub->function, i);
        if (LLVMTypeOf(parameter) != ctx->pointer)
            continue;
        struct promises promises = all_promises(stub->function, 1 + i);
        uint64_t size =
            promises.initialized_bytes ? promises.initialized_bytes : output_size(stub, i);
        if (!size || promises.unwritable)
            continue;
        if (size > FILLED_SIZE_LIMIT)
            LLVMBuildMemSet(ctx->builder, parameter, LLVMConstNull(ctx->i8),
                            word_constant(ctx, size), 1);
        else if (stub->may.anything)
            LLVMBuildMemCpy(
                ctx->builder, parameter, 1,
                add_driver_global(ctx, "output",
                                  draw_contents(&stub->draw, shape_of(ctx, parameter), size)),
                1, word_constant(ctx, size));
        else
            LLVMBuildMemSet(ctx->builder, parameter, LLVMConstInt(ctx->i8, 1, false),
                            word_constant(ctx, size), 1);
    }
}

// A new object for an allocator, or for a result that must not alias; NULL where none is called
// for.
static LLVMValueRef build_fresh_result(struct stub *stub, LLVMTypeRef type,
                                       const struct promises *promises) {
    driver_context *ctx = stub->ctx;
    if (is_pointer(type) && type != ctx->pointer && !is_reference(type)) {
        LLVMValueRef plain = build_fresh_result(stub, ctx->pointer, promises);
        return plain ? LLVMBuildCast(ctx->builder, LLVMAddrSpaceCast, plain, type, "") : NULL;
    }
    const struct shape *shape = shape_of(ctx, stub->function);
    LLVMAttributeRef allocsize = ir_attribute(stub->function, FUNCTION_INDEX, "allocsize");
    if (type == ctx->pointer && stub->may.allocate &&
        (allocsize || (promises->noalias && !stub->may.anything))) {
        LLVMValueRef factors[] = {word_constant(ctx, MAX(promises->bytes, FILLED_SIZE_LIMIT)),
                                  word_constant(ctx, 1)};
        // The attribute holds the positions of the size and of the count, which may be all ones.
        for (unsigned i = 0; allocsize && i < 2; i++) {
            uint32_t position = LLVMGetEnumAttributeValue(allocsize) >> (i ? 0 : 32);
            if (position < LLVMCountParams(stub->function))
                factors[i] = LLVMBuildIntCast2(ctx->builder, LLVMGetParam(stub->function, position),
                                               ctx->i64, false, "");
        }
        return call_runtime(ctx, "calloc", type, factors, 2);
    }
    const char *allocator = shape ? shape->allocator : NULL;
    bool on_heap = type == ctx->pointer && (promises->noalias || allocator);
    if (stub->may.anything && (on_heap || is_reference(type)))
        return build_heap_copy(ctx, draw_buffer(&stub->draw, promises, shape).global, type,
                               allocator);
    return promises->noalias ? LLVMConstNull(type) : NULL;
}

static LLVMValueRef build_result(struct stub *stub, LLVMTypeRef type) {
    for (unsigned i = 0; i < LLVMCountParams(stub->function); i++) {
        if (all_promises(stub->function, 1 + i).returned)
            return LLVMBuildBitCast(stub->ctx->builder, LLVMGetParam(stub->function, i), type, "");
    }
    struct promises promises = all_promises(stub->function, LLVMAttributeReturnIndex);
    LLVMValueRef result = build_fresh_result(stub, type, &promises);
    if (result)
        return result;
    const struct shape *shape = shape_of(stub->ctx, stub->function);
    // Zero is among the results wherever it may be, since loops wait for it.
    bool may_be_zero = !promises.nonnull && !promises.has_range && !promises.excluded_classes &&
                       (stub->may.anything || !is_pointer(type));
    promises.nonnull = true;
    result = draw_value(&stub->draw, type, &promises, shape);
    for (unsigned choice = may_be_zero ? 0 : 1; choice < RESULT_MASK; choice++) {
        stub->draw.small_percent = choice == 1 ? 100 : 0;
        if (choice && is_pointer(type))
            break;
        LLVMValueRef other =
            choice ? draw_value(&stub->draw, type, &promises, shape) : LLVMConstNull(type);
        result = LLVMBuildSelect(stub->ctx->builder, step_is(stub, RESULT_MASK, choice), other,
                                 result, "");
    }
    return result;
}

bool serves_poll(LLVMValueRef stub) {
    FOR_EACH_USE(use, stub) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_callee_use(use) && ir_function_of(user) == module_poll(ir_module_of(user)))
            return true;
    }
    return false;
}

// Polls may go anywhere, so they must not show.
static void build_slow_path_of_poll(const struct stub *stub) {
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(stub->function));
    if (stub->may.collect)
        call_runtime(stub->ctx, "dv_gc_collect", stub->ctx->none, NULL, 0);
    if (type == stub->ctx->none)
        LLVMBuildRetVoid(stub->ctx->builder);
    else
        LLVMBuildRet(stub->ctx->builder, LLVMConstNull(type));
}

static void build_body(struct stub *stub) {
    driver_context *ctx = stub->ctx;
    LLVMBuilderRef builder = ctx->builder;
    LLVMPositionBuilderAtEnd(builder,
                             LLVMAppendBasicBlockInContext(ctx->context, stub->function, "entry"));
    if (!stub->may.come_back) {
        build_no_return(stub);
        return;
    }
    if (serves_poll(stub->function)) {
        build_slow_path_of_poll(stub);
        return;
    }
    stub->step = stub->may.anything ? next_step_of_plan(ctx) : step_from_arguments(stub);
    if (stub->may.write_arguments)
        fill_outputs(stub);
    if (stub->may.unwind) {
        LLVMBasicBlockRef next = begin_event(stub, EVENT_THROW, "throw");
        build_throw(ctx);
        LLVMPositionBuilderAtEnd(builder, next);
    }
    if (stub->may.collect) {
        LLVMBasicBlockRef next = begin_event(stub, EVENT_COLLECT, "collect");
        call_runtime(ctx, "dv_gc_collect", ctx->none, NULL, 0);
        LLVMBuildBr(builder, next);
        LLVMPositionBuilderAtEnd(builder, next);
    }
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(stub->function));
    if (type == ctx->none)
        LLVMBuildRetVoid(builder);
    else
        LLVMBuildRet(builder, build_result(stub, type));
}

// LLVM may drop or merge calls of what it takes for an allocator, and these stubs print.
static void forget_allocator(LLVMValueRef holder, unsigned parameters) {
    ir_remove_attribute(holder, FUNCTION_INDEX, "allockind");
    ir_remove_attribute(holder, FUNCTION_INDEX, "allocsize");
    ir_remove_attribute(holder, FUNCTION_INDEX, "builtin");
    ir_remove_attribute(holder, FUNCTION_INDEX, "alwaysinline");
    for (unsigned i = 1; i <= parameters; i++) {
        ir_remove_attribute(holder, i, "allocalign");
        ir_remove_attribute(holder, i, "allocptr");
    }
}

static void make_opaque(LLVMValueRef function) {
    forget_allocator(function, LLVMCountParams(function));
    g_autoptr(GPtrArray) sites = function_call_sites(function);
    for (unsigned i = 0; i < sites->len; i++)
        forget_allocator(sites->pdata[i], LLVMCountParams(function));
    ir_add_attribute(function, FUNCTION_INDEX, "noinline", 0);
    LLVMSetLinkage(function, LLVMWeakAnyLinkage);
}

static bool needs_stub(const driver_context *ctx, LLVMValueRef function) {
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    return LLVMIsDeclaration(function) && !g_str_has_prefix(ir_name(function), "llvm.") &&
           !interpreter_models(ir_name(function)) && (result == ctx->none || can_draw(result));
}

void add_stubs(driver_context *ctx) {
    bool has_pads = false, has_collector = module_uses_gc(ctx->module);
    FOR_EACH_FUNCTION(function, ctx->module) {
        has_pads |= LLVMHasPersonalityFn(function);
        if (needs_stub(ctx, function))
            g_ptr_array_add(ctx->stubs, function);
    }
    ctx->throws = has_pads || LLVMGetNamedFunction(ctx->module, "__cxa_throw");
    for (unsigned i = 0; i < ctx->stubs->len; i++) {
        LLVMValueRef function = ctx->stubs->pdata[i];
        g_autoptr(GArray) buffers = g_array_new(false, false, sizeof(struct buffer));
        struct stub stub = {.ctx = ctx,
                            .function = function,
                            .may = permissions_of(function, indirect_call_of(ctx, function)),
                            .draw = {ctx, {g_str_hash(ir_name(function))}, 100, buffers, 0, false}};
        // Without a pad, throwing tests nothing. It still lets the run outlive a `noreturn` call.
        stub.may.unwind &= has_pads || (!stub.may.come_back &&
                                        !ir_attribute(ctx->subject, FUNCTION_INDEX, "nounwind"));
        stub.may.collect &= has_collector;
        build_body(&stub);
        make_opaque(function);
    }
}
