// Drops memory that is never read, and makes the rest global.
#include "harness/reduce/steps/step.h"
#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/instructions.h"

static bool fills(LLVMValueRef user, LLVMUseRef use) {
    if (LLVMIsAStoreInst(user))
        return LLVMGetOperandUse(user, 1) == use;
    if (ir_calls(user, "llvm.memset") || ir_calls(user, "llvm.memcpy"))
        return LLVMGetOperandUse(user, 0) == use;
    return ir_calls(user, "llvm.lifetime.start") || ir_calls(user, "llvm.lifetime.end");
}

// False if the memory may be read.
static bool find_writes(LLVMValueRef pointer, GPtrArray *writes) {
    FOR_EACH_USE(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (fills(user, use))
            g_ptr_array_add(writes, user);
        else if (ir_opcode(user) != LLVMGetElementPtr || user == pointer ||
                 !find_writes(user, writes))
            return false;
    }
    return true;
}

static void add_if_unread(edit *work, LLVMValueRef object) {
    g_autoptr(GPtrArray) writes = g_ptr_array_new();
    if (find_writes(object, writes) && writes->len)
        ADD_SITE(work, .value = object);
}

static void collect_unread(edit *work) {
    FOR_EACH_GLOBAL(global, work->module)
        add_if_unread(work, global);
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        if (LLVMIsAAllocaInst(all->pdata[i]))
            add_if_unread(work, all->pdata[i]);
    }
}

static void remove_writes(edit *work, const struct site *site) {
    g_autoptr(GPtrArray) writes = g_ptr_array_new();
    find_writes(site->value, writes);
    for (unsigned i = 0; i < writes->len; i++)
        edit_remove(work, writes->pdata[i], NULL);
}

const struct step step_unread_memory = {"dropping memory that is never read", 0, collect_unread,
                                        .apply = remove_writes};

enum { LARGEST_GLOBAL = 1 << 16 };

// `detail` is the type of the global.
static void collect_objects(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len && !edit_is_searched(work); i++) {
        LLVMValueRef pointer = all->pdata[i];
        if (LLVMTypeOf(pointer) != LLVMPointerTypeInContext(work->context, 0) || !has_uses(pointer))
            continue;
        if (LLVMIsAAllocaInst(pointer) && LLVMIsAConstantInt(LLVMGetOperand(pointer, 0)) &&
            ir_constant_low_word(LLVMGetOperand(pointer, 0)) == 1) {
            ADD_SITE(work, .value = pointer, .detail = LLVMGetAllocatedType(pointer));
            continue;
        }
        const struct value_facts *facts = work->run ? trace_facts(work->run->trace, pointer) : NULL;
        uint64_t size = facts ? facts->bytes_after : sizeof(uint64_t);
        if (size && size <= LARGEST_GLOBAL && !edit_seen(work, pointer))
            ADD_SITE(work, .value = pointer,
                     .detail =
                         LLVMArrayType2(LLVMInt64TypeInContext(work->context), (size + 7) / 8));
    }
}

static void make_global(edit *work, const struct site *site) {
    LLVMValueRef global = LLVMAddGlobal(work->module, site->detail, "object");
    LLVMSetInitializer(global, LLVMConstNull(site->detail));
    LLVMSetAlignment(global, LLVMIsAAllocaInst(site->value) ? LLVMGetAlignment(site->value) : 16);
    edit_remove(work, site->value, global);
}

const struct step step_to_global = {"replacing objects by globals", READS_TRACE | MUST_SHRINK,
                                    collect_objects, .apply = make_global};
