// Makes one type simpler throughout the module. A site's `detail` is the type.
#include "harness/reduce/edit/retype.h"
#include "harness/reduce/steps/step.h"
#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"
#include "support/words.h"

// Outer types come before those inside them.
static void add_type(GPtrArray *types, LLVMTypeRef type) {
    if (g_ptr_array_find(types, type, NULL))
        return;
    g_ptr_array_add(types, type);
    uint64_t count = ir_element_count(type);
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        count = MIN(count, 1);
    for (unsigned i = 0; i < count; i++)
        add_type(types, ir_element_type(type, i));
}

static void add_types_of_function(GPtrArray *types, LLVMValueRef function) {
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        add_type(types, LLVMTypeOf(LLVMGetParam(function, i)));
        g_autoptr(GPtrArray) attributes = ir_attributes(function, i + 1);
        for (unsigned at = 0; at < attributes->len; at++) {
            if (LLVMIsTypeAttribute(attributes->pdata[at]))
                add_type(types, LLVMGetTypeAttributeValue(attributes->pdata[at]));
        }
    }
    add_type(types, LLVMGetReturnType(LLVMGlobalGetValueType(function)));
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(it, block) {
            if (LLVMIsAAllocaInst(it))
                add_type(types, LLVMGetAllocatedType(it));
            else if (LLVMIsAGetElementPtrInst(it))
                add_type(types, LLVMGetGEPSourceElementType(it));
            else if (!LLVMIsALandingPadInst(it))
                add_type(types, LLVMTypeOf(it));
            for (int i = 0; !LLVMIsAAllocaInst(it) && !LLVMIsAGetElementPtrInst(it) &&
                            !ir_is_relocate(it) && i < LLVMGetNumOperands(it);
                 i++) {
                if (!ir_is_statepoint(it) || i >= STATEPOINT_FIRST_ARGUMENT)
                    add_type(types, LLVMTypeOf(LLVMGetOperand(it, i)));
            }
        }
    }
}

static GPtrArray *module_types(const edit *work) {
    GPtrArray *types = g_ptr_array_new();
    FOR_EACH_GLOBAL(global, work->module) {
        if (!is_string(global) && !LLVMIsDeclaration(global))
            add_type(types, LLVMGlobalGetValueType(global));
    }
    FOR_EACH_FUNCTION(function, work->module) {
        if (!LLVMIsDeclaration(function))
            add_types_of_function(types, function);
    }
    return types;
}

enum { FEW_FIELDS = 16 };

// Drops `length` elements from `index` on; a site with `with` set unwraps the only element.
static void add_cuts(edit *work, LLVMTypeRef type, unsigned count) {
    bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    if (count == 1)
        ADD_SITE(work, .detail = type, .with = LLVMGetPoison(type));
    for (unsigned kept = 1; kept <= count / 2; kept *= 2) {
        ADD_SITE(work, .detail = type, .index = kept, .length = count - kept);
        if (kept * 4 > count || kept == 1)
            ADD_SITE(work, .detail = type, .index = 0, .length = count - kept);
    }
    // Vectors of other lengths than powers of two have faults of their own.
    if (count > 2 && LLVMGetTypeKind(type) != LLVMVectorTypeKind) {
        for (unsigned index = 0; index < count; index++) {
            if (index == 0 || index == count - 1 || (is_struct && count <= FEW_FIELDS))
                ADD_SITE(work, .detail = type, .index = index, .length = 1);
        }
    }
    if (is_struct && (!LLVMIsLiteralStruct(type) || LLVMIsPackedStruct(type)))
        ADD_SITE(work, .detail = type);
}

static void collect_elements(edit *work) {
    g_autoptr(GPtrArray) types = module_types(work);
    for (unsigned i = 0; i < types->len; i++) {
        uint64_t count = ir_element_count(types->pdata[i]);
        if (count && count <= G_MAXINT)
            add_cuts(work, types->pdata[i], count);
    }
}

static void drop_elements(edit *work, const struct site *site) {
    retype_module(work, &(struct type_change){
                            .kind = site->with ? UNWRAP_ELEMENT : DROP_ELEMENTS,
                            .from = site->detail,
                            .first = site->index,
                            .count = site->length,
                        });
}

const struct step step_elements = {"shortening vectors and aggregates", ONE_SITE, collect_elements,
                                   .apply = drop_elements};

// Plainest first. A type may only become one that comes before it.
static LLVMTypeRef plain_type(LLVMContextRef context, unsigned rank) {
    LLVMTypeRef types[] = {
        LLVMInt32TypeInContext(context),  LLVMInt64TypeInContext(context),
        LLVMDoubleTypeInContext(context), LLVMInt8TypeInContext(context),
        LLVMInt16TypeInContext(context),  LLVMFloatTypeInContext(context),
        LLVMInt128TypeInContext(context), LLVMIntTypeInContext(context, 256),
    };
    return rank < G_N_ELEMENTS(types) ? types[rank] : NULL;
}

// Floating-point values become integers of the first two ranks where they are only passed around.
static bool may_become(LLVMTypeRef from, LLVMTypeRef to, unsigned rank) {
    if (ir_is_float(from))
        return ir_is_float(to) || rank < 2;
    return !ir_is_float(to) && (rank < 2 || ir_scalar_bits(to) < 2 * ir_scalar_bits(from));
}

// The verifier lets an intrinsic have types that no back end is meant to support, and on those it
// fails in the same words as on a real omission. So a compiler's failure keeps them all. Wrong code
// keeps those of the intrinsics that stand for C functions with a `long` result.
static bool has_fixed_types(const edit *work, LLVMValueRef function) {
    const char *name = ir_name(function);
    if (!LLVMGetIntrinsicID(function) || keeps_signature(function) ||
        word_is_among(name, "llvm.experimental.gc.* llvm.mem*"))
        return false;
    return !(work->must_run || work->is_violation) ||
           word_is_among(name, "*.lrint.* *.llrint.* *.lround.* *.llround.*");
}

static GPtrArray *pinned_types(const edit *work) {
    GPtrArray *types = g_ptr_array_new();
    FOR_EACH_FUNCTION(function, work->module) {
        if (has_fixed_types(work, function))
            add_types_of_function(types, function);
    }
    return types;
}

// `index` is the rank of the new type.
static void collect_scalars(edit *work) {
    g_autoptr(GPtrArray) types = module_types(work);
    g_autoptr(GPtrArray) pinned = pinned_types(work);
    for (unsigned i = 0; i < types->len; i++) {
        LLVMTypeRef from = types->pdata[i], to;
        if (ir_scalar_bits(from) < 2 || LLVMGetTypeKind(from) == LLVMPointerTypeKind ||
            g_ptr_array_find(pinned, from, NULL))
            continue;
        for (unsigned rank = 0; (to = plain_type(work->context, rank)) && to != from; rank++) {
            if (may_become(from, to, rank))
                ADD_SITE(work, .detail = from, .index = rank);
        }
    }
}

static void change_scalar(edit *work, const struct site *site) {
    retype_module(work, &(struct type_change){.kind = REPLACE_SCALAR,
                                              .from = site->detail,
                                              .to = plain_type(work->context, site->index)});
}

const struct step step_scalar_types = {"making integer widths plain", ONE_SITE, collect_scalars,
                                       .apply = change_scalar};
