// A setjmp puts an empty object, its target, among those of its frame, so that the target ends with
// the frame or the scope of a variable-sized alloca. Each word of the buffer then points to the
// target, at an offset that ends in the time: the count of setjmps.
#include "oracles/interpreter/calls/jumps.h"

#include "ir/calls.h"
#include "ir/dominators.h"
#include "ir/instructions.h"
#include "oracles/interpreter/calls/unwinder.h"
#include "oracles/interpreter/machine/frames.h"
#include "oracles/interpreter/ops/integers.h"

enum {
    WORD = 8,
    LIBRARY_WORDS = 25, // glibc's jmp_buf.
    BUILTIN_WORDS = 5,
    FRAME_WORD = 0, // These two are for the front end to fill.
    STACK_WORD = 2,
    LAST_TIME = (1 << 30) - 1,
};

// A call of setjmp in the code.
struct jump_site {
    // The blocks that dominate it, nearest first. Only their values are in use after it.
    unsigned block_count;
    const struct block **blocks;
};

struct jump_target {
    const struct op *at;
    const struct jump_site *site;
    const struct function *callee; // NULL for the intrinsic.
    uint32_t time;                 // Of the latest setjmp here.
    uint32_t overtaken_until;      // A longjmp has gone back to before the setjmps up to then.
    uint32_t collections;
    uint32_t outer_depth; // Of the frame that this one may be inlined into.
    uint64_t stack_bytes;
    uint64_t counts[]; // How often each of the site's blocks had been entered.
};

static const struct jump_site *site_of(struct machine *vm, const struct function *function,
                                       const struct op *at) {
    struct jump_site *site = g_hash_table_lookup(vm->known, at);
    if (site)
        return site;
    vm_charge(vm, function->block_count);
    g_hash_table_insert(vm->known, (void *)at, site = VM_NEW(vm, struct jump_site, 1));
    site->blocks = VM_NEW(vm, const struct block *, function->block_count);
    g_autoptr(dominators) tree = dominators_new(function->llvm);
    g_autoptr(GHashTable) decoded = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < function->block_count; i++)
        g_hash_table_insert(decoded, function->blocks[i].llvm, &function->blocks[i]);
    for (LLVMBasicBlockRef block = LLVMGetInstructionParent(vm->instructions->pdata[at->origin]);
         LLVMGetPreviousBasicBlock(block); block = immediate_dominator(tree, block))
        site->blocks[site->block_count++] = g_hash_table_lookup(decoded, block);
    return site;
}

// A setjmp that runs again at the same stack position keeps its target.
static struct object *target_for(struct machine *vm, uint32_t depth, const struct op *at) {
    struct frame *frame = &vm->frames[depth];
    for (struct object *known = frame->objects; known && known->kind == OBJECT_JUMP_TARGET;
         known = known->next) {
        if (known->jump_target->at == at)
            return known;
    }
    const struct jump_site *site = site_of(vm, frame->function, at);
    const uint64_t size = sizeof(struct jump_target) + site->block_count * sizeof(uint64_t);
    struct object *object = vm_new_object(vm, OBJECT_JUMP_TARGET, size, 1);
    object->obstacles |= OBSTACLE_NO_DATA;
    object->depth = depth;
    object->next = frame->objects;
    frame->objects = object;
    object->jump_target = (struct jump_target *)object->data;
    *object->jump_target = (struct jump_target){.at = at, .site = site};
    return object;
}

// The inliner leaves alone a function that calls setjmp, unless it returns twice itself. It does
// not know that of the intrinsic.
static uint32_t outer_depth_of(const struct machine *vm, uint32_t depth, bool is_builtin) {
    while (may_be_inlined(&vm->frames[depth]) &&
           (is_builtin || vm->frames[depth].function->promises.promises & CALL_RETURNS_TWICE))
        depth--;
    return depth;
}

static void log_changes(struct machine *vm, const struct frame *frame) {
    for (struct object *object = frame->objects; object; object = object->next) {
        vm_charge(vm, 1);
        if (object->kind == OBJECT_STACK && !object->changes)
            vm_log_changes(vm, object);
    }
}

static unsigned words_for(const struct function *callee) {
    return callee ? LIBRARY_WORDS : BUILTIN_WORDS;
}

// `at` is the call, in the frame at `depth`.
static void set_jump(struct machine *vm, const cell *buffer, uint32_t depth, const struct op *at,
                     const struct function *callee) {
    if (vm->setjmps == LAST_TIME)
        vm_stop(vm, VERDICT_TOO_LONG, "it calls setjmp too often");
    const unsigned words = words_for(callee);
    struct place place = vm_access(vm, buffer, (uint64_t)words * WORD, WORD, ACCESS_WRITE);
    struct object *object = target_for(vm, depth, at);
    const cell word = pointer_to(object, JUMP_WORD_OFFSET | ++vm->setjmps);
    for (unsigned i = 0; i < words; i++, place.offset += WORD)
        vm_write(vm, place, vm_pointer_type(vm), &word);
    struct jump_target *target = object->jump_target;
    vm_charge(vm, words + target->site->block_count);
    target->callee = callee;
    target->time = vm->setjmps;
    target->collections = vm->collections;
    target->stack_bytes = vm->frames[depth].stack_bytes;
    target->outer_depth = outer_depth_of(vm, depth, !callee);
    for (unsigned i = 0; i < target->site->block_count; i++)
        target->counts[i] = target->site->blocks[i]->count;
    for (uint32_t each = target->outer_depth; each <= depth; each++)
        log_changes(vm, &vm->frames[each]);
    vm->result->families |= FAMILY_BIT(FAMILY_ABI);
}

void op_setjmp(struct machine *vm, const struct op *op) {
    const struct frame *frame = vm->frame;
    const struct call_site *site = frame->site;
    const struct call_promises *own = &frame->function->promises;
    if (!site || site->is_tail || site->is_statepoint || frame->replaced)
        vm_unsupported(vm, "the interpreter models only a plain call of setjmp");
    const unsigned promises = site->promises.promises | (site->direct ? own->promises : 0);
    if (!(promises & CALL_RETURNS_TWICE))
        vm_undefined(vm, "it calls setjmp without `returns_twice`");
    // To the optimizer, all that happens before the second return happens within the call.
    if (site->promises.denied_other | own->denied_other | site->promises.denied_argument |
            own->denied_argument ||
        promises & (CALL_NOCALLBACK | CALL_NOFREE))
        vm_undefined(vm, "a call of setjmp promises less than the code between its returns may do");
    if (frame[-1].function->follows_references && !(promises & CALL_GC_LEAF))
        vm_unsupported(vm, "a setjmp that becomes a statepoint cannot return twice");
    set_jump(vm, vm_in(vm, op, 0), vm->depth - 1, frame[-1].at, frame->function);
    *vm_out(vm, op) = fixed_cell(0);
}

// The value is unfixed, so all that is known of it is where it comes from.
static bool is_frame_address(const struct machine *vm, const cell *value) {
    LLVMValueRef origin = value->kind == CELL_UNFIXED ? vm->instructions->pdata[value->tag] : NULL;
    if (!origin || !ir_calls(origin, "llvm.frameaddress") ||
        ir_function_of(origin) != vm->frame->function->llvm)
        return false;
    FOR_EACH_USE(use, origin) {
        if (!LLVMIsAStoreInst(LLVMGetUser(use)))
            return false;
    }
    return true;
}

static bool is_stack_position(const struct machine *vm, const cell *value) {
    const struct object *mark = vm_object(vm, value), *top = vm->frame->objects;
    while (top && top != mark && (top->kind == OBJECT_JUMP_TARGET || top->kind == OBJECT_OPAQUE))
        top = top->next;
    return mark && top == mark && mark->kind == OBJECT_OPAQUE && !value->bits;
}

static cell word_at(struct machine *vm, struct place buffer, unsigned index) {
    cell word;
    buffer.offset += (uint64_t)index * WORD;
    vm_read(vm, buffer, vm_pointer_type(vm), &word);
    return word;
}

void op_builtin_setjmp(struct machine *vm, const struct op *op) {
    const struct place buffer =
        vm_access(vm, vm_in(vm, op, 0), (STACK_WORD + 1) * (uint64_t)WORD, WORD, ACCESS_READ);
    const cell frame = word_at(vm, buffer, FRAME_WORD), stack = word_at(vm, buffer, STACK_WORD);
    if (!is_frame_address(vm, &frame) || !is_stack_position(vm, &stack))
        vm_undefined(vm, "the buffer of llvm.eh.sjlj.setjmp lacks the frame or the stack address");
    set_jump(vm, vm_in(vm, op, 0), vm->depth, op, NULL);
    *vm_out(vm, op) = fixed_cell(0);
}

// NULL unless the buffer is as a setjmp of that kind left it, and its target still exists.
static struct object *target_in(struct machine *vm, struct place buffer, unsigned words,
                                uint32_t *time) {
    const cell first = word_at(vm, buffer, 0);
    struct object *object = first.kind == CELL_ADDRESS ? vm_object(vm, &first) : NULL;
    if (!object || object->kind != OBJECT_JUMP_TARGET ||
        words_for(object->jump_target->callee) != words)
        return NULL;
    for (unsigned i = 1; i < words; i++) {
        const cell word = word_at(vm, buffer, i);
        if (memcmp(&word, &first, sizeof word) != 0)
            return NULL;
    }
    *time = first.bits;
    return object;
}

// Why control may not leave the frames above `depth` by a jump, or NULL.
static const char *obstacle_to_leaving(const struct machine *vm, uint32_t depth) {
    const struct restrictions *restrictions = &vm->frame->restrictions;
    if (restrictions->must_return || restrictions->denied_hidden & ACCESS_WRITE)
        return "it jumps out of a call that promised `willreturn`, or to have no effect";
    for (const struct frame *frame = vm->frame; frame > &vm->frames[depth]; frame--) {
        if (frame->promises & CALL_NOCALLBACK && !has_body(frame->function))
            return "it jumps out of a `nocallback` call";
        if (vm_waits_in_run(frame - 1))
            return "it jumps out of an exit handler";
    }
    return NULL;
}

// Passes drop and move stores through a `noalias` argument across a call that does not unwind.
static void note_exclusive_arguments(struct machine *vm) {
    for (const struct argument_provenance *argument = vm->frame->arguments; argument;
         argument = argument->next_in_frame) {
        if (argument->promises & (ARG_NOALIAS | ARG_INITIALIZES) && has_body(vm->frame->function)) {
            vm->result->doubt = "a longjmp passes a function with a `noalias` or `initializes` "
                                "argument, of which LangRef says nothing";
            vm->result->deviations |= DEVIATION_UNCLEAR;
        }
    }
}

static void poison_registers(struct machine *vm, slot from, slot to) {
    const cell poison = poison_cell(vm_doubtful_origin(vm, (struct taint){0}));
    vm_charge(vm, (to - from) / sizeof(cell) / 4);
    for (slot each = from; each < to; each += sizeof(cell))
        *vm_slot(vm, each) = poison;
}

// A value that was computed again since the setjmp is a variable that has changed. The optimizer
// may derive from it those of the blocks that it dominates.
static void forget_changed_values(struct machine *vm, const struct jump_target *target,
                                  uint32_t time) {
    const struct jump_site *site = target->site;
    bool has_changed = time != target->time;
    for (unsigned i = site->block_count; i-- > 0;) {
        has_changed |= site->blocks[i]->count != target->counts[i];
        if (has_changed)
            poison_registers(vm, site->blocks[i]->first_register, site->blocks[i]->end_register);
    }
    // No stack map says where the second return finds its references.
    const struct function *function = vm->frame->function;
    const bool has_collected = vm->collections != target->collections || time != target->time;
    for (unsigned i = 0; has_collected && i < function->reference_count; i++)
        poison_registers(vm, function->references[i].slot,
                         function->references[i].slot + sizeof(cell));
}

static void forget_changed_objects(struct machine *vm, const struct frame *frame, uint32_t time) {
    for (struct object *object = frame->objects; object; object = object->next) {
        vm_charge(vm, 1);
        if (object->changes)
            vm_doubt_changes(vm, object, time);
        if (object->kind == OBJECT_JUMP_TARGET && object->jump_target->time > time)
            object->jump_target->overtaken_until = vm->setjmps;
    }
}

// Frees the allocas that are newer than the target.
static void restore_stack(struct machine *vm, const struct object *target) {
    const struct object *kept = vm->frame->objects;
    for (const struct object *each = kept; each != target; each = each->next) {
        if (each->kind != OBJECT_JUMP_TARGET)
            kept = each->next;
    }
    vm_free_stack_objects(vm, kept);
    vm->frame->stack_bytes = target->jump_target->stack_bytes;
}

static void return_again(struct machine *vm, const struct jump_target *target, uint32_t value) {
    cell result = fixed_cell(value ? value : 1);
    vm->next = target->at + 1;
    if (!target->callee) {
        *vm_out(vm, target->at) = result;
        return;
    }
    const struct call_site *site = target->at->detail;
    const struct call_promises *promises[] = {&target->callee->promises, &site->promises};
    for (unsigned i = 0; i < G_N_ELEMENTS(promises) && site->result.type->cells; i++)
        vm_enforce(vm, &promises[i]->result, site->result.type, &result);
    copy_cells(vm_slot(vm, site->result.slot), &result, site->result.type->cells);
}

static void jump(struct machine *vm, const cell *buffer, unsigned words, uint32_t value) {
    uint32_t time;
    const struct object *object = target_in(
        vm, vm_access(vm, buffer, (uint64_t)words * WORD, WORD, ACCESS_READ), words, &time);
    // Which frames have ended by then depends on what was inlined.
    if (!object && vm_has_forced_unwinding(vm))
        vm_unsupported(vm, "it jumps to a frame that forced unwinding may have ended");
    if (!object)
        vm_undefined(vm, "it jumps to no setjmp, or to one whose frame or scope has ended");
    const struct jump_target *target = object->jump_target;
    if (time <= target->overtaken_until)
        vm_unsupported(vm, "it jumps to a setjmp that an earlier longjmp has gone back past");
    const char *obstacle = obstacle_to_leaving(vm, object->depth);
    if (obstacle)
        vm_undefined(vm, "%s", obstacle);
    if (target->callee && object->obstacles & OBSTACLE_HIDDEN)
        vm_undefined(vm, "it jumps back into a frame that has made a tail call");
    if (object->depth == vm->depth)
        vm_undefined(vm, "llvm.eh.sjlj.longjmp is in the frame that it jumps to");
    vm_charge(vm, words + target->site->block_count);
    while (vm->depth > object->depth) {
        note_exclusive_arguments(vm);
        vm_unwind_frame(vm);
    }
    note_exclusive_arguments(vm);
    vm->op = target->at;
    restore_stack(vm, object);
    forget_changed_values(vm, target, time);
    for (uint32_t each = target->outer_depth; each <= vm->depth; each++)
        forget_changed_objects(vm, &vm->frames[each], time);
    return_again(vm, target, value);
}

bool vm_can_jump(struct machine *vm, const cell *buffer) {
    struct object *holder = buffer->kind == CELL_ADDRESS ? vm_object(vm, buffer) : NULL;
    if (!vm->setjmps || !holder || !holder->data || holder->obstacles & OBSTACLE_DEAD ||
        buffer->bits > holder->size || holder->size - buffer->bits < (uint64_t)LIBRARY_WORDS * WORD)
        return false;
    uint32_t time;
    const struct object *object =
        target_in(vm, (struct place){holder, buffer->bits, false}, LIBRARY_WORDS, &time);
    return object && !obstacle_to_leaving(vm, object->depth);
}

void vm_jump(struct machine *vm, const cell *buffer, uint32_t value) {
    jump(vm, buffer, LIBRARY_WORDS, value);
}

void op_longjmp(struct machine *vm, const struct op *op) {
    vm_jump(vm, vm_in(vm, op, 0), vm_fixed(vm, vm_in(vm, op, 1), "what setjmp returns"));
}

void op_builtin_longjmp(struct machine *vm, const struct op *op) {
    jump(vm, vm_in(vm, op, 0), BUILTIN_WORDS, 1);
}
