// The functions that a module only declares. Each does something that some real function with its
// attributes could do, and does the same on both sides.
#include "ir/instructions.h"
#include "oracles/interpreter/calls/collector.h"
#include "oracles/interpreter/calls/exceptions.h"
#include "oracles/interpreter/calls/jumps.h"
#include "oracles/refinement/deopt_state.h"
#include "oracles/refinement/observe.h"

enum { WRITTEN_BYTES = 64, FRESH_SIZE = 256, FRESH_ALIGNMENT = 64, JUMP_VALUES = 4 };

void *find_stub(struct machine *vm, LLVMValueRef function) {
    struct pair *pair = side_of(vm)->pair;
    return survey_stub(&pair->survey, pair->source.vm, function ? ir_name(function) : NULL);
}

// Draws a cell that the input lacks so far.
static uint64_t behaviour_in(struct side *side, unsigned *cell_index) {
    struct pair *pair = side->pair;
    if (!*cell_index && !(*cell_index = space_add_behaviour(&pair->space)))
        vm_unsupported(side->vm, "its inputs are too large to search");
    complete_input(&pair->drawing, &pair->input);
    return pair->input.cells[*cell_index].bits;
}

static void give_fresh_object(struct machine *vm, const struct stub *stub, cell *result) {
    struct object *object =
        vm_new_object(vm, OBJECT_INPUT, MAX(stub->result.dereferenceable, FRESH_SIZE),
                      MAX(stub->result.alignment, FRESH_ALIGNMENT));
    vm_give_storage(vm, object);
    vm_mark_bytes(vm, (struct place){object, 0, false}, object->size, BYTE_FIXED);
    *result = pointer_to(object, 0);
}

static void give_result(struct side *side, const struct stub_call *call, unsigned which) {
    struct pair *pair = side->pair;
    const struct stub *stub = call->stub;
    const struct type *type = call->callee->result;
    if (!type->cells)
        return;
    if (side->vm->frame->returned) {
        // Where only some calls say so, the others would have to return their argument too.
        vm_guess_if(side->vm, !stub->returns_argument);
        copy_cells(call->result, side->vm->frame->returned, type->cells);
        return;
    }
    if (stub->returns_argument)
        vm_unsupported(side->vm, "only some calls of a stub say that it returns an argument");
    if (stub->returns_fresh && type->cells == 1) {
        if (stub->denied_hidden & ACCESS_WRITE || stub->is_speculatable)
            side->run.doubt = "a stub returns a `noalias` pointer though it keeps no state, so "
                              "LLVM may merge its calls";
        give_fresh_object(side->vm, stub, call->result);
        return;
    }
    const struct variable wanted = {VARIABLE_RESULT, type, stub->number, which % RESULTS_OF_A_STUB,
                                    0};
    const struct variable *variable = space_find(&pair->space, &wanted);
    if (!variable && !(variable = space_add(&pair->space, wanted, &stub->result)))
        vm_unsupported(side->vm, "its inputs are too large to search");
    const struct variable found = *variable;
    complete_input(&pair->drawing, &pair->input);
    side_take_value(side, &found, call->result);
}

uint64_t stub_permits(const struct side *side, const struct stub *stub, uint64_t behaviour) {
    const struct machine *vm = side->vm;
    const bool may_throw = !(stub->promises & CALL_NOUNWIND) && !stub->is_speculatable;
    const bool may_end =
        !(stub->promises & CALL_WILLRETURN) && !stub->is_speculatable &&
        (is_observable(stub) || !(side->pair->survey.must_progress || stub->may_be_math));
    if (stub->promises & CALL_NORETURN)
        behaviour |= may_end ? STUB_ENDS : STUB_THROWS;
    if (!may_throw)
        behaviour &= ~(uint64_t)STUB_THROWS;
    if (!may_end)
        behaviour &= ~(uint64_t)STUB_ENDS;
    if (!side->pair->may_collect || !is_observable(stub) || stub->denied_other ||
        stub->denied_argument || stub->promises & (CALL_GC_LEAF | CALL_NOFREE) ||
        vm->frame->restrictions.must_not_collect)
        behaviour &= ~(uint64_t)STUB_COLLECTS;
    return behaviour;
}

static void leave_early(struct side *side, const struct stub *stub, uint64_t behaviour) {
    struct machine *vm = side->vm;
    if (behaviour & STUB_THROWS) {
        const GPtrArray *names = side->pair->survey.type_infos;
        const unsigned which = (behaviour >> STUB_DETAIL_SHIFT) % (names->len + 1);
        LLVMValueRef type = which ? LLVMGetNamedGlobal(vm->module, names->pdata[which - 1]) : NULL;
        vm_throw_from_outside(vm, type ? pointer_to(vm_global(vm, type), 0) : fixed_cell(0));
    } else if (behaviour & STUB_ENDS) {
        if (vm->frame->restrictions.must_return)
            vm_surely_undefined(vm, "a call that promised `willreturn` does not return");
        side->finish = FINISH_IN_STUB;
        side->last_stub = stub;
        _longjmp(vm->stop, STOP_FOR_GOOD);
    }
}

static bool may_write(struct machine *vm, const cell *pointer) {
    const struct provenance *provenance =
        pointer->kind == CELL_ADDRESS ? vm_provenance(vm, pointer) : NULL;
    const unsigned in_the_way =
        OBSTACLE_NO_DATA | OBSTACLE_CONSTANT | OBSTACLE_DEAD | OBSTACLE_HIDDEN | OBSTACLE_INVARIANT;
    return provenance && !(provenance->object->obstacles & in_the_way) &&
           provenance->object->kind != OBJECT_VARARGS && pointer->bits < provenance->object->size &&
           !(vm_denied(vm, provenance) & ACCESS_WRITE);
}

static void write_bytes(struct machine *vm, cell pointer, uint64_t size, uint64_t seed) {
    const struct place place = vm_access(vm, &pointer, size, 1, ACCESS_WRITE);
    char bytes[WRITTEN_BYTES];
    struct rng rng = {seed};
    // Mostly small words, which serve as counts and indices.
    const bool is_small = rng_percent(&rng, 60);
    for (uint64_t i = 0; i < size; i++)
        bytes[i] = (char)(!is_small ? rng_next(&rng) : i % 4 ? 0 : 1 + rng_below(&rng, 7));
    vm_write_text(place, bytes, size);
}

static void plan_write(struct machine *vm, struct event *event, const cell *pointer,
                       struct stub_write write) {
    if (event->write_count == MOST_WRITES || !may_write(vm, pointer))
        return;
    // Some callees change one field and leave the rest.
    const uint64_t most = rng_percent(&(struct rng){event->behaviour}, 25) ? 1 : WRITTEN_BYTES;
    write.size = MIN(vm_object(vm, pointer)->size - pointer->bits, most);
    event->writes[event->write_count++] = write;
}

static bool writes_through(const struct stub_call *call, unsigned position) {
    const struct stub *stub = call->stub;
    return call->site->arguments.at[position].type->kind == TYPE_POINTER &&
           position < TRACKED_PARAMETERS && !(stub->of_pointers[position] & ARG_NO_WRITE) &&
           !(stub->denied_argument & ACCESS_WRITE) &&
           !(call->site->promises.parameters[position].abi & (ABI_BYVAL | ABI_SWIFTERROR));
}

// 0 where there is none.
static unsigned chosen_region(const struct pair *pair, uint64_t behaviour) {
    const unsigned count = pair->input.region_count;
    return count ? 1 + (behaviour >> STUB_DETAIL_SHIFT) % count : 0;
}

static void plan_effects(struct side *source, const struct stub_call *call, struct event *event) {
    struct machine *vm = source->vm;
    const struct stub *stub = call->stub;
    const struct operands *arguments = &call->site->arguments;
    const uint64_t detail = event->behaviour >> STUB_DETAIL_SHIFT;
    for (unsigned i = 0, at = 0; i < arguments->count; at += arguments->at[i++].type->cells) {
        if (!writes_through(call, i))
            continue;
        if (event->behaviour & STUB_WRITES_ARGUMENTS)
            plan_write(vm, event, &call->arguments[at],
                       (struct stub_write){THROUGH_ARGUMENT, at, 0, 0});
        if (!(stub->of_pointers[i] & (ARG_KEEPS_NO_WRITE | ARG_KEEPS_NO_READ | ARG_NO_ADDRESS)) &&
            call->arguments[at].kind == CELL_ADDRESS && !arguments->at[i].type->holds_reference &&
            source->captured_count < MOST_CAPTURED && (event->captured < 0 || detail >> i & 1))
            event->captured = (int)at;
    }
    if (stub->denied_other & ACCESS_WRITE)
        return;
    const unsigned kept = source->captured_count ? detail % source->captured_count : 0;
    if (event->behaviour & STUB_WRITES_CAPTURED && source->captured_count &&
        may_write(vm, &source->captured[kept]) && !vm_object(vm, &source->captured[kept])->watchers)
        plan_write(vm, event, &source->captured[kept],
                   (struct stub_write){THROUGH_CAPTURED, kept, 0, 0});
    const unsigned region =
        event->behaviour & STUB_WRITES_MEMORY ? chosen_region(source->pair, event->behaviour) : 0;
    if (region && !is_private(source, region) && side_region(source, region)) {
        const uint64_t lead = region_lead(source->pair, region);
        const cell start = pointer_to(side_region(source, region), lead);
        plan_write(vm, event, &start, (struct stub_write){INTO_REGION, region, lead, 0});
    }
}

static void take_effect(struct side *side, const struct stub_call *call,
                        const struct event *event) {
    struct machine *vm = side->vm;
    for (const struct stub_write *write = event->writes; write < event->writes + event->write_count;
         write++) {
        const struct object *region =
            write->route == INTO_REGION ? side_region(side, write->index) : NULL;
        if (write->route == INTO_REGION && !region)
            continue; // A global that the target no longer has.
        const cell pointer = region                             ? pointer_to(region, write->offset)
                             : write->route == THROUGH_ARGUMENT ? call->arguments[write->index]
                                                                : side->captured[write->index];
        write_bytes(vm, pointer, write->size, event->behaviour + (write - event->writes));
    }
    if (event->captured >= 0) {
        const cell *pointer = &call->arguments[event->captured];
        struct provenance *provenance = vm_provenance(vm, pointer);
        if (provenance)
            provenance->shallowest = 0; // As if it had been stored in a global.
        side->captured[side->captured_count++] = *pointer;
    }
}

static cell jump_buffer(struct side *side, const struct stub_call *call, struct stub_write route) {
    if (route.route == THROUGH_ARGUMENT)
        return call->arguments[route.index];
    const struct object *region = side_region(side, route.index);
    return region ? pointer_to(region, route.offset) : fixed_cell(0);
}

static bool plan_jump_through(struct side *source, const struct stub_call *call,
                              struct event *event, struct stub_write route) {
    const cell buffer = jump_buffer(source, call, route);
    event->jump = route;
    return event->jumps = vm_can_jump(source->vm, &buffer);
}

// A stub that does not return may longjmp instead, to a buffer that it is given or can name.
static void plan_jump(struct side *source, const struct stub_call *call, struct event *event) {
    const struct stub *stub = call->stub;
    const struct operands *arguments = &call->site->arguments;
    if ((event->behaviour & (STUB_THROWS | STUB_ENDS)) != STUB_ENDS || !source->vm->setjmps ||
        stub->denied_other || stub->denied_argument)
        return;
    for (unsigned i = 0, at = 0; i < arguments->count; at += arguments->at[i++].type->cells) {
        if (writes_through(call, i) && !stub->of_pointers[i] &&
            plan_jump_through(source, call, event, (struct stub_write){THROUGH_ARGUMENT, at, 0, 0}))
            return;
    }
    for (unsigned region = 1; region <= source->pair->input.region_count; region++) {
        const struct stub_write route = {INTO_REGION, region, region_lead(source->pair, region), 0};
        if (!is_private(source, region) && plan_jump_through(source, call, event, route))
            return;
    }
}

static void call_observable(struct side *side, const struct stub_call *call) {
    struct machine *vm = side->vm;
    const struct stub *stub = call->stub;
    if (vm->frame->restrictions.denied_hidden)
        vm_surely_undefined(vm, "it calls @%s, which may do anything, against a memory attribute",
                            ir_name(call->callee->llvm));
    const struct stub_call stated = with_deopt_state(side, call);
    struct event *event = observe_call(side, &stated);
    if (!is_target(side)) {
        const uint64_t drawn =
            side->calls < PLANNED_CALLS
                ? behaviour_in(side, &side->pair->space.behaviour_cells[side->calls])
                : 0;
        event->behaviour = stub_permits(side, stub, drawn);
        plan_effects(side, call, event);
    }
    const unsigned number = side->calls++;
    take_effect(side, call, event);
    if (event->behaviour & STUB_COLLECTS)
        op_gc_collect(vm, vm->op);
    if (!is_target(side))
        plan_jump(side, call, event);
    if (event->jumps) {
        const cell buffer = jump_buffer(side, call, event->jump);
        vm_jump(vm, &buffer, (event->behaviour >> STUB_DETAIL_SHIFT) % JUMP_VALUES);
        return;
    }
    if (!(event->behaviour & (STUB_THROWS | STUB_ENDS)))
        give_result(side, call, number);
    leave_early(side, stub, event->behaviour);
}

// Returns false where it is poison. An address counts only by the first byte behind it, since one
// side may be given a copy.
static bool hash_argument(struct machine *vm, const cell *value, bool reads, struct rng *hash) {
    const struct object *object = value->kind == CELL_ADDRESS ? vm_object(vm, value) : NULL;
    cell byte = fixed_cell(1);
    // It would read through any address that a pass puts in the place of poison.
    if (value->kind == CELL_POISON && reads)
        vm_reject(vm, value, "an address that the callee reads");
    // An object that is gone here may still be there on the other side.
    if (value->kind == CELL_ADDRESS && reads && !(object && object->obstacles & OBSTACLE_NO_DATA))
        vm_load(vm, value, vm_integer_type(vm, 8), 1, &byte);
    const cell *counted = value->kind == CELL_ADDRESS ? &byte : value;
    if (counted->kind == CELL_POISON)
        return false;
    hash->state = rng_next(hash) ^ vm_fixed(vm, counted, "what a stub returns");
    return true;
}

// The start of a region that the stub may reach by other means than its arguments; else null.
static cell other_memory(struct side *side, const struct stub *stub, uint64_t behaviour) {
    const unsigned region = behaviour & STUB_WRITES_MEMORY && !stub->is_speculatable &&
                                    stub->denied_other != (ACCESS_READ | ACCESS_WRITE)
                                ? chosen_region(side->pair, behaviour)
                                : 0;
    const struct object *object = region ? side_region(side, region) : NULL;
    if (region && !object)
        vm_unsupported(side->vm, "a stub uses a global that this module does not have");
    return object && object->kind != OBJECT_COLLECTED
               ? pointer_to(object, region_lead(side->pair, region))
               : fixed_cell(0);
}

static bool hash_arguments(struct machine *vm, const struct stub_call *call, struct rng *hash) {
    const struct stub *stub = call->stub;
    const struct operands *arguments = &call->site->arguments;
    const bool only_reads = stub->denied_argument == ACCESS_WRITE && !stub->is_speculatable;
    bool is_defined = true;
    for (unsigned i = 0, at = 0; i < arguments->count; i++) {
        const bool reads = only_reads && arguments->at[i].type->kind == TYPE_POINTER &&
                           i < TRACKED_PARAMETERS &&
                           !(stub->of_pointers[i] & (ARG_NO_READ | ARG_WRITEONLY));
        for (const unsigned end = at + arguments->at[i].type->cells; at < end; at++)
            is_defined &= hash_argument(vm, &call->arguments[at], reads, hash);
    }
    return is_defined;
}

static void write_digest(struct machine *vm, const cell *pointer, bool is_defined,
                         uint64_t digest) {
    if (!is_defined)
        vm_stop(vm, VERDICT_NONDETERMINISTIC, "what a stub writes depends on poison");
    if (pointer->kind == CELL_ADDRESS)
        write_bytes(vm, *pointer, 1, digest);
}

// LLVM may drop, merge and repeat such calls, so what they do depends only on what they are given.
static void call_unobservable(struct side *side, const struct stub_call *call) {
    struct machine *vm = side->vm;
    struct pair *pair = side->pair;
    struct stub *stub = call->stub;
    const uint64_t bit = UINT64_C(1) << stub->number % 64;
    if (!is_target(side))
        pair->stubs_called |= bit;
    // Only a run of the source shows that a result keeps its declaration's promises.
    vm_guess_if(vm, !(pair->stubs_called & bit) && stub->is_speculatable && stub->result.promises);
    const uint64_t behaviour = stub_permits(side, stub, behaviour_in(side, &stub->behaviour_cell));
    if (behaviour & (STUB_THROWS | STUB_ENDS)) {
        leave_early(side, stub, behaviour);
        return;
    }
    const struct taint taint = taint_of(call->arguments, call->site->argument_cells);
    // Whether it looks at the others may depend on the first.
    const bool looks = taint.kind == CELL_POISON &&
                       (call->arguments->kind != CELL_FIXED ||
                        call->arguments->bits % 2 == (behaviour >> STUB_DETAIL_SHIFT) % 2);
    if (behaviour & STUB_REJECTS_POISON && !stub->is_speculatable && looks)
        vm_reject(vm, &(cell){.tag = taint.origin, .kind = CELL_POISON}, "a branch in the callee");
    struct rng hash = {behaviour};
    bool is_defined = hash_arguments(vm, call, &hash);
    const cell other = other_memory(side, stub, behaviour);
    if (stub->denied_other == ACCESS_WRITE)
        is_defined &= hash_argument(vm, &other, true, &hash);
    const uint64_t digest = rng_next(&hash);
    if (!(stub->denied_other & ACCESS_WRITE) && !is_null(&other))
        write_digest(vm, &other, is_defined, digest);
    const struct operands *arguments = &call->site->arguments;
    for (unsigned i = 0, at = 0; i < arguments->count; at += arguments->at[i++].type->cells) {
        if (behaviour & STUB_WRITES_ARGUMENTS && !stub->is_speculatable && writes_through(call, i))
            write_digest(vm, &call->arguments[at], is_defined, digest);
    }
    if (is_defined || vm->frame->returned)
        give_result(side, call, digest >> 32);
    else
        vm_fill_poison(call->callee->result, call->result, vm->frame[-1].at->origin);
}

void call_stub(struct machine *vm, const struct stub_call *call) {
    if (((const struct stub *)call->stub)->promises & CALL_ALLOCATOR)
        vm_unsupported(vm, "the interpreter does not model an allocator that is only declared");
    (is_observable(call->stub) ? call_observable : call_unobservable)(side_of(vm), call);
}
