// Shortens inline assembly: its lines, its clobbers, and the operands that no line names. What then
// breaks its constraints has no defined result, and so is not kept.
#include "harness/reduce/steps/step.h"
#include "ir/cfg.h"
#include "ir/inline_asm.h"
#include "ir/instructions.h"
#include "oracles/assembly/statement.h"

// A statement, taken apart to be changed and built again.
typedef struct pieces {
    LLVMValueRef call;
    call_plan *plan;
    GPtrArray *lines, *constraints, *results;
    GPtrArray *successors; // Of a callbr.
    int dropped_result;
    LLVMBasicBlockRef dropped_successor;
} pieces;

static GPtrArray *split(const char *text, size_t length, const char *separators) {
    g_autofree char *copy = length ? g_strndup(text, length) : g_strdup("");
    g_autofree char **parts = g_strsplit_set(copy, separators, 0);
    GPtrArray *list = g_ptr_array_new_with_free_func(g_free);
    for (char **part = parts; *part; part++)
        g_ptr_array_add(list, *part);
    return list;
}

static char *join(const GPtrArray *list, const char *separator) {
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < list->len; i++)
        g_string_append_printf(text, "%s%s", i ? separator : "", (char *)list->pdata[i]);
    return g_string_free(text, false);
}

static pieces take_apart(LLVMValueRef call) {
    pieces parts = {call, call_plan_read(call), .results = g_ptr_array_new(),
                    .successors = g_ptr_array_new(), .dropped_result = ASM_NONE};
    size_t length;
    const char *text = LLVMGetInlineAsmAsmString(parts.plan->callee, &length);
    parts.lines = split(text, length, "\n;");
    text = LLVMGetInlineAsmConstraintString(parts.plan->callee, &length);
    parts.constraints = split(text, length, ",");
    for (unsigned i = 0;
         has_kind(call, LLVMStructTypeKind) && i < LLVMCountStructElementTypes(LLVMTypeOf(call));
         i++)
        g_ptr_array_add(parts.results, LLVMStructGetTypeAtIndex(LLVMTypeOf(call), i));
    if (!parts.results->len && !has_kind(call, LLVMVoidTypeKind))
        g_ptr_array_add(parts.results, LLVMTypeOf(call));
    for (unsigned i = 0; LLVMIsACallBrInst(call) && i < LLVMGetNumSuccessors(call); i++)
        g_ptr_array_add(parts.successors, LLVMGetSuccessor(call, i));
    return parts;
}

static void pieces_clear(pieces *parts) {
    call_plan_free(parts->plan);
    g_ptr_array_unref(parts->lines);
    g_ptr_array_unref(parts->constraints);
    g_ptr_array_unref(parts->results);
    g_ptr_array_unref(parts->successors);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pieces, pieces_clear)

// Whether the result can go: nothing uses it, and the others are only extracted.
static bool is_unused_result(LLVMValueRef call, unsigned position) {
    FOR_EACH_USE(use, call) {
        LLVMValueRef user = LLVMIsAExtractValueInst(LLVMGetUser(use));
        if (!user || LLVMGetNumIndices(user) != 1 || *LLVMGetIndices(user) == position)
            return false;
    }
    return true;
}

static void move_results(edit *work, const pieces *parts, LLVMValueRef call) {
    for (LLVMUseRef use; (use = LLVMGetFirstUse(parts->call));) {
        LLVMValueRef user = LLVMGetUser(use);
        const unsigned old = *LLVMGetIndices(user);
        LLVMPositionBuilderBefore(work->builder, user);
        LLVMReplaceAllUsesWith(
            user, parts->results->len == 1
                      ? call
                      : LLVMBuildExtractValue(work->builder, call,
                                              old - ((int)old > parts->dropped_result), ""));
        ir_erase(user);
    }
}

static void put_together(edit *work, const pieces *parts) {
    LLVMValueRef old = parts->plan->callee;
    g_autofree char *text = join(parts->lines, "\n"), *constraints = join(parts->constraints, ",");
    const struct inline_asm assembly = {text,
                                        constraints,
                                        LLVMGetInlineAsmHasSideEffects(old),
                                        LLVMGetInlineAsmNeedsAlignedStack(old),
                                        LLVMGetInlineAsmDialect(old) == LLVMInlineAsmDialectIntel,
                                        LLVMGetInlineAsmCanUnwind(old)};
    call_plan_set_assembly(parts->plan, work->context, &assembly, parts->results);
    LLVMPositionBuilderBefore(work->builder, parts->call);
    LLVMValueRef call = parts->successors->len
                            ? call_plan_build_callbr(parts->plan, work->builder, parts->successors)
                            : call_plan_build(parts->plan, work->builder);
    if (parts->dropped_result == ASM_NONE)
        LLVMReplaceAllUsesWith(parts->call, call);
    else
        move_results(work, parts, call);
    ir_erase(parts->call);
    if (parts->dropped_successor)
        ir_redirect_phis(parts->dropped_successor, LLVMGetInstructionParent(call), NULL);
}

// A site is the line `index` or, counting on from the last line, a clobber.
static void collect_parts(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef call = all->pdata[i];
        if (!calls_inline_asm(call))
            continue;
        g_auto(pieces) parts = take_apart(call);
        for (unsigned at = parts.lines->len + parts.constraints->len; at-- > 0;) {
            if (at < parts.lines->len ||
                *(char *)parts.constraints->pdata[at - parts.lines->len] == '~')
                ADD_SITE(work, .value = call, .index = at);
        }
    }
}

static void drop_parts(edit *work, const struct site *sites, unsigned count) {
    g_auto(pieces) parts = take_apart(sites->value);
    for (const struct site *site = sites; site < sites + count; site++) {
        if (site->index < parts.lines->len)
            g_ptr_array_remove_index(parts.lines, site->index);
        else
            g_ptr_array_remove_index(parts.constraints, site->index - parts.lines->len);
    }
    put_together(work, &parts);
}

const struct step step_assembly_parts = {"shortening inline assembly", 0, collect_parts,
                                         .apply_group = drop_parts};

struct renumbering {
    unsigned dropped;
    bool is_named;
};

static gboolean renumber_match(const GMatchInfo *match, GString *out, void *context) {
    struct renumbering *change = context;
    g_autofree char *prefix = g_match_info_fetch(match, 1), *digits = g_match_info_fetch(match, 2);
    const unsigned number = g_ascii_strtoull(digits, NULL, 10);
    change->is_named |= number == change->dropped;
    g_string_append_printf(out, "%s%u", prefix, number - (number > change->dropped));
    return false;
}

// Closes the gap in the numbers of operands. Returns false if the dropped one is among them.
static bool renumber(GPtrArray *texts, const char *pattern, unsigned dropped) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    struct renumbering change = {dropped, false};
    for (unsigned i = 0; i < texts->len; i++) {
        g_autofree char *old = texts->pdata[i];
        texts->pdata[i] = g_regex_replace_eval(regex, old, -1, 0, 0, renumber_match, &change, NULL);
    }
    return !change.is_named;
}

static bool drop_operand(pieces *parts, unsigned index) {
    g_autoptr(asm_statement) statement = asm_read(parts->call);
    if (statement->unsupported || index >= statement->operand_count)
        return false;
    const struct asm_operand *operand = &statement->operands[index];
    g_ptr_array_remove_index(parts->constraints, index);
    if (operand->role == ASM_LABEL) {
        parts->dropped_successor =
            g_ptr_array_remove_index(parts->successors, 1 + operand->position);
    } else if (operand->role == ASM_INPUT || operand->is_indirect) {
        g_array_remove_index(parts->plan->arguments, operand->position);
    } else if (is_unused_result(parts->call, operand->position)) {
        g_ptr_array_remove_index(parts->results, operand->position);
        g_ptr_array_set_size(parts->plan->return_attributes, 0);
        parts->dropped_result = (int)operand->position;
    } else {
        return false;
    }
    return renumber(parts->lines, "(?<!\\$)(\\$\\{?)(\\d+)", index) &&
           renumber(parts->constraints, "(^|\\|)(\\d+)", index);
}

static void collect_operands(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef call = all->pdata[i];
        g_autoptr(asm_statement) statement = calls_inline_asm(call) ? asm_read(call) : NULL;
        for (unsigned index = statement ? statement->operand_count : 0; index-- > 0;) {
            g_auto(pieces) parts = take_apart(call);
            if (drop_operand(&parts, index))
                ADD_SITE(work, .value = call, .index = index);
        }
    }
}

static void apply_operand(edit *work, const struct site *site) {
    g_auto(pieces) parts = take_apart(site->value);
    drop_operand(&parts, site->index);
    put_together(work, &parts);
}

const struct step step_assembly_operands = {"dropping operands of inline assembly", ONE_SITE,
                                            collect_operands, .apply = apply_operand};
