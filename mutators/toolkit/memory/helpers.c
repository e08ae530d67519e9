// Functions that work on a memory model's objects. They get them as arguments, as copies or through
// globals, and return what they read, a pointer, both or nothing.
#include "mutators/toolkit/memory/effects.h"
#include "mutators/toolkit/memory/layouts.h"
#include "mutators/toolkit/memory/objects.h"
#include "mutators/toolkit/memory/statements.h"

#include <string.h>

enum { MAX_POINTERS = 3, MAX_ARGUMENTS = MAX_POINTERS + 2 };

enum passing { BY_POINTER, BY_COPY, AS_RESULT, BY_GLOBAL };
enum result { NOTHING, SUM, POINTER, BOTH };

struct helper {
    LLVMValueRef function;
    enum result result;
    unsigned count;
    struct span spans[MAX_POINTERS];
    enum passing passings[MAX_POINTERS];
    struct view views[MAX_POINTERS]; // As the body finds them.
    LLVMTypeRef index_type, value_type;
    struct view returned;
    bool fills_first;
};

static LLVMTypeRef result_type(const mutation *m, enum result result) {
    LLVMTypeRef both[] = {int_type(m, 64), pointer_type(m)};
    if (result == BOTH)
        return LLVMStructTypeInContext(m->context, both, 2, false);
    return result == NOTHING ? LLVMVoidTypeInContext(m->context) : both[result == POINTER];
}

static bool is_alone(const struct helper *helper, unsigned which) {
    for (unsigned i = 0; i < helper->count; i++) {
        if (i != which && helper->views[i].objects & helper->views[which].objects)
            return false;
    }
    return true;
}

// A copy need not keep the padding of its type.
static LLVMTypeRef copied_type(const mutation *m, const struct view *view) {
    bool data[MAX_OBJECT_SIZE] = {0};
    if (view->layout)
        mark_data(m, view->layout, data);
    return memchr(data, false, view->size) ? LLVMArrayType2(int_type(m, 8), view->size)
                                           : view->layout;
}

// The attributes in which a call and its callee must agree.
static void add_passing(const mutation *m, const struct helper *helper, LLVMValueRef holder) {
    unsigned index = 0;
    for (unsigned i = 0; i < helper->count; i++) {
        enum passing passing = helper->passings[i];
        const struct view *view = &helper->views[i];
        index += passing != BY_GLOBAL;
        if (passing != BY_COPY && passing != AS_RESULT)
            continue;
        ir_add_type_attribute(holder, index, passing == BY_COPY ? "byval" : "sret",
                              copied_type(m, view));
        ir_add_attribute(holder, index, "align", view->alignment);
    }
}

static LLVMValueRef build_call(struct memory_model *s, const struct helper *helper,
                               const LLVMValueRef *pointers, LLVMValueRef index) {
    mutation *m = s->m;
    LLVMValueRef arguments[MAX_ARGUMENTS];
    unsigned count = 0;
    for (unsigned i = 0; i < helper->count; i++) {
        if (helper->passings[i] != BY_GLOBAL)
            arguments[count++] = pointers[i];
    }
    arguments[count++] = LLVMBuildIntCast2(m->builder, index, helper->index_type, false, "");
    arguments[count++] = value_to_store(s, helper->value_type);
    LLVMValueRef call = ir_build_call(m->builder, helper->function, arguments, count);
    add_passing(m, helper, call);
    if (helper->result == SUM || helper->result == BOTH)
        take(s, helper->result == SUM ? call : LLVMBuildExtractValue(m->builder, call, 0, ""));
    return call;
}

// Whether the body, made for `wanted`, can work on `given`.
static bool can_replace(const struct view *given, const struct view *wanted) {
    if (given->size < wanted->size || given->alignment < wanted->alignment ||
        (given->is_constant && !wanted->is_constant))
        return false;
    for (unsigned i = 0; i < wanted->size; i++) {
        if (wanted->written[i] && !given->written[i])
            return false;
    }
    return true;
}

// Until the index is 0, with the first two pointers swapped if they can be.
static void recurse(struct memory_model *inside, const struct helper *helper) {
    mutation *m = inside->m;
    LLVMValueRef pointers[MAX_POINTERS], position = current_position(m), sum = model_sum(inside);
    const struct view *views = inside->views;
    bool swaps = helper->count == 2 && helper->passings[0] != BY_GLOBAL &&
                 helper->passings[1] != BY_GLOBAL && can_replace(&views[0], &helper->views[1]) &&
                 can_replace(&views[1], &helper->views[0]);
    for (unsigned i = 0; i < helper->count; i++)
        pointers[i] = views[i ^ swaps].start;
    LLVMValueRef depth = LLVMGetPreviousParam(LLVMGetLastParam(helper->function));
    LLVMBasicBlockRef join = open_gap(m, position), head = LLVMGetInsertBlock(m->builder);
    LLVMBasicBlockRef deeper = new_block(m);
    LLVMBuildCondBr(m->builder, LLVMBuildIsNull(m->builder, depth, ""), join, deeper);
    LLVMPositionBuilderAtEnd(m->builder, deeper);
    unsigned mark = m->live->len;
    build_call(inside, helper, pointers,
               LLVMBuildAdd(m->builder, depth, LLVMConstAllOnes(helper->index_type), ""));
    LLVMBuildBr(m->builder, join);
    withdraw_since(m, mark);
    LLVMPositionBuilderBefore(m->builder, position);
    LLVMValueRef phi = LLVMBuildPhi(m->builder, int_type(m, 64), "");
    add_incoming(phi, sum, head);
    add_incoming(phi, model_sum(inside), deeper);
    inside->sum = phi;
}

// A part of what the helper was given, or a new allocation.
static struct span returned_span(struct memory_model *inside) {
    struct view *view = &inside->views[0];
    struct span span;
    if (inside->count < MAX_VIEWS && rng_percent(inside->m->rng, 30)) {
        view = open_object(inside, HEAP).view;
        build_statements(inside, 1);
    } else if (pick_span(inside, pick_size(inside), 0, &span)) {
        return span;
    }
    return span_at(inside, view, 0, view->size);
}

static void build_return(struct memory_model *inside, struct helper *helper) {
    mutation *m = inside->m;
    struct span span;
    LLVMValueRef value = model_sum(inside);
    if (helper->result != SUM && helper->result != BOTH && inside->sum &&
        pick_span(inside, 4, WRITABLE, &span))
        store_span(inside, &span, LLVMBuildTrunc(m->builder, value, int_type(m, 32), ""));
    if (helper->result >= POINTER) {
        span = returned_span(inside);
        helper->returned = view_of(&span);
        helper->returned.holder = NULL;
    }
    if (helper->result == BOTH) {
        value = LLVMBuildInsertValue(m->builder, LLVMGetPoison(result_type(m, BOTH)), value, 0, "");
        value = LLVMBuildInsertValue(m->builder, value, span.pointer, 1, "");
    }
    if (helper->result == NOTHING)
        LLVMBuildRetVoid(m->builder);
    else
        LLVMBuildRet(m->builder, helper->result == POINTER ? span.pointer : value);
}

static void promise_of_pointer(mutation *m, const struct helper *helper, unsigned which,
                               unsigned index) {
    LLVMValueRef function = helper->function;
    const struct view *view = &helper->views[which];
    if (is_alone(helper, which) && rng_percent(m->rng, 50))
        ir_add_attribute(function, index, "noalias", 0);
    if (rng_percent(m->rng, 50))
        return;
    ir_add_attribute(function, index, "dereferenceable", view->size);
    ir_add_attribute(function, index, "align", view->alignment);
    ir_add_attribute(function, index, "noundef", 0);
    if (!view->is_constant && rng_percent(m->rng, 40))
        ir_add_attribute(function, index, "writable", 0);
    if (which == 0 && helper->fills_first && is_alone(helper, 0) && rng_percent(m->rng, 70)) {
        g_autofree char *text = g_strdup_printf("initializes((0, %u))", view->size);
        ir_attach_attribute(function, index, ir_attribute_from_text(m->context, text));
    }
}

static void receive_views(struct memory_model *inside, const struct helper *helper) {
    mutation *m = inside->m;
    unsigned index = 0;
    for (unsigned i = 0; i < helper->count; i++) {
        struct view view = helper->views[i];
        if (helper->passings[i] != BY_GLOBAL) {
            view.start = LLVMGetParam(helper->function, index++);
            view.holder = NULL;
        } else if (view.holder) {
            view.start = LLVMBuildLoad2(m->builder, pointer_type(m), view.holder, "");
        }
        if (helper->passings[i] == BY_COPY) {
            view.is_constant = false;
            view.objects = 1U << inside->objects_made++ % 32;
        } else if (helper->passings[i] != BY_GLOBAL) {
            promise_of_pointer(m, helper, i, index);
        }
        add_view(inside, &view);
    }
    inside->index = rng_percent(m->rng, 50) ? LLVMGetParam(helper->function, index) : NULL;
}

static void build_body(struct memory_model *s, struct helper *helper) {
    mutation *m = s->m;
    struct memory_model inside = *s;
    inside.count = 0;
    inside.sum = NULL;
    inside.depth = MAX(s->depth, 1);
    LLVMValueRef end = LLVMBuildUnreachable(m->builder);
    LLVMPositionBuilderBefore(m->builder, end);
    receive_views(&inside, helper);
    if (helper->fills_first) {
        struct span all = span_at(&inside, &inside.views[0], 0, inside.views[0].size), from;
        memset(inside.views[0].written, false, all.size);
        if (pick_span(&inside, all.size, READABLE, &from))
            copy_span(&inside, &all, &from);
        else
            fill_span(&inside, &all);
    }
    build_statements(&inside, rng_between(m->rng, 1, 3));
    if (rng_percent(m->rng, 15)) {
        recurse(&inside, helper);
        build_statements(&inside, rng_below(m->rng, 2));
    }
    if (!inside.sum && helper->result == SUM)
        load_statement(&inside);
    build_return(&inside, helper);
    LLVMInstructionEraseFromParent(end);
    s->budget = inside.budget;
    s->objects_made = inside.objects_made;
}

static void define_helper(struct memory_model *s, struct helper *helper) {
    mutation *m = s->m;
    LLVMTypeRef parameters[MAX_ARGUMENTS];
    unsigned count = 0;
    for (unsigned i = 0; i < helper->count; i++) {
        if (helper->passings[i] != BY_GLOBAL)
            parameters[count++] = pointer_type(m);
    }
    parameters[count++] = helper->index_type = int_type(m, 8U << rng_below(m->rng, 4));
    parameters[count++] = helper->value_type = access_type(s);
    LLVMValueRef position = current_position(m);
    g_autoptr(GPtrArray) live = g_ptr_array_copy(m->live, NULL, NULL);
    helper->function = new_function(
        m, "worker", LLVMFunctionType(result_type(m, helper->result), parameters, count, false));
    if (rng_percent(m->rng, 70))
        LLVMSetLinkage(helper->function, LLVMInternalLinkage);
    if (rng_percent(m->rng, 40))
        ir_remove_attribute(helper->function, FUNCTION_INDEX, "noinline");
    add_passing(m, helper, helper->function);
    build_body(s, helper);
    if (rng_percent(m->rng, 60))
        promise_effects(m, helper->function);
    withdraw_since(m, 0);
    g_ptr_array_extend(m->live, live, NULL, NULL);
    LLVMPositionBuilderBefore(m->builder, position);
}

static void plan_helper(struct memory_model *s, struct helper *helper) {
    mutation *m = s->m;
    for (unsigned more = rng_below(m->rng, MAX_POINTERS); more > 0; more--) {
        unsigned size = rng_percent(m->rng, 60) ? helper->spans[0].size : pick_size(s);
        helper->count += pick_span(s, size, READABLE, &helper->spans[helper->count]);
    }
    const struct span *first = &helper->spans[0];
    helper->fills_first =
        !first->view->is_constant &&
        (!is_written(first->view, first->offset, first->size) || rng_percent(m->rng, 20));
    helper->result = rng_percent(m->rng, 45) ? SUM : rng_below(m->rng, BOTH + 1);
    for (unsigned i = 0; i < helper->count; i++) {
        const struct view *view = &helper->views[i];
        helper->views[i] = view_of(&helper->spans[i]);
        bool is_filled = i == 0 && helper->fills_first;
        if ((view->holder || LLVMIsConstant(view->start)) && rng_percent(m->rng, 40))
            helper->passings[i] = BY_GLOBAL;
        else if (is_filled && helper->result == NOTHING && rng_percent(m->rng, 50))
            helper->passings[i] = AS_RESULT;
        else if (!is_filled && helper->result < POINTER && rng_percent(m->rng, 22))
            helper->passings[i] = BY_COPY;
    }
}

// Each pointer is the same again, or one that overlaps no other.
static void redraw_pointers(struct memory_model *s, const struct helper *helper,
                            LLVMValueRef *pointers) {
    unsigned taken = 0;
    for (unsigned i = 0; i < helper->count; i++)
        taken |= helper->views[i].objects;
    for (unsigned i = 0; i < helper->count; i++) {
        struct span span;
        if (!pick_span(s, helper->views[i].size, 0, &span))
            continue;
        struct view view = view_of(&span);
        bool stays = view.objects == helper->views[i].objects && is_alone(helper, i);
        if (can_replace(&view, &helper->views[i]) && (stays || !(view.objects & taken))) {
            pointers[i] = span.pointer;
            taken |= view.objects;
        }
    }
}

static LLVMValueRef index_argument(struct memory_model *s) {
    return rng_percent(s->m->rng, 50)
               ? model_index(s)
               : random_constant_within(s->m, int_type(s->m, 8), 0, LAST_INDEX);
}

void call_on(struct memory_model *s, const struct span *first) {
    mutation *m = s->m;
    struct helper helper = {.count = 1, .spans = {*first}};
    plan_helper(s, &helper);
    define_helper(s, &helper);
    LLVMValueRef pointers[MAX_POINTERS];
    for (unsigned i = 0; i < helper.count; i++)
        pointers[i] = helper.spans[i].pointer;
    LLVMValueRef call = build_call(s, &helper, pointers, index_argument(s));
    if (helper.fills_first)
        mark_written(first);
    if (helper.result >= POINTER) {
        helper.returned.start =
            helper.result == BOTH ? LLVMBuildExtractValue(m->builder, call, 1, "") : call;
        add_view(s, &helper.returned);
    }
    if (rng_percent(m->rng, 35)) {
        build_statements(s, s->budget > 0);
        redraw_pointers(s, &helper, pointers);
        build_call(s, &helper, pointers, index_argument(s));
    }
}

bool call_statement(struct memory_model *s) {
    struct span span;
    if (!pick_span(s, pick_size(s), 0, &span))
        return false;
    call_on(s, &span);
    return true;
}
