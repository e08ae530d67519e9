// Functions, their control flow, and the file as a whole.
#include "ir/c_source/writer.h"

#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/constrained.h"
#include "ir/functions.h"
#include "ir/instructions.h"
#include "support/names.h"

static const char *label(c_writer *writer, LLVMBasicBlockRef block) {
    return c_name(writer, LLVMBasicBlockAsValue(block));
}

static const char *successor(c_writer *writer, LLVMValueRef terminator, unsigned index) {
    return label(writer, LLVMGetSuccessor(terminator, index));
}

// The phis of a block take their values at once, so each has a second variable.
static void write_phi_inputs(c_writer *writer, LLVMValueRef terminator) {
    LLVMBasicBlockRef from = LLVMGetInstructionParent(terminator);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
        LLVMBasicBlockRef to = LLVMGetSuccessor(terminator, i);
        if (!g_hash_table_add(seen, to))
            continue;
        for (LLVMValueRef phi = LLVMGetFirstInstruction(to); LLVMIsAPHINode(phi);
             phi = LLVMGetNextInstruction(phi))
            c_statement(writer, "%s_next = %s;", c_name(writer, phi),
                        c_value(writer, ir_phi_value(phi, from)));
    }
}

static void write_branch(c_writer *writer, LLVMValueRef branch) {
    LLVMValueRef condition = ir_branch_condition(branch);
    if (condition) {
        const bool hides = LLVMIsAConstant(condition) && writer->style.hiding >= HIDES_FOLDS;
        c_statement(writer, hides ? "if ((volatile _Bool){%s}) goto %s;" : "if (%s) goto %s;",
                    c_value(writer, condition), successor(writer, branch, 0));
    }
    c_statement(writer, "goto %s;", successor(writer, branch, condition ? 1 : 0));
}

static void write_switch(c_writer *writer, LLVMValueRef instruction) {
    c_statement(writer, "switch (%s) {", c_operand(writer, instruction, 0));
    for (unsigned i = 1; i < LLVMGetNumSuccessors(instruction); i++)
        c_statement(writer, "case %s: goto %s;", c_value(writer, ir_switch_case(instruction, i)),
                    successor(writer, instruction, i));
    c_statement(writer, "default: goto %s;", successor(writer, instruction, 0));
    c_statement(writer, "}");
}

static void write_terminator(c_writer *writer, LLVMValueRef terminator) {
    write_phi_inputs(writer, terminator);
    switch (ir_opcode(terminator)) {
    case LLVMRet:
        c_write_return(writer, terminator);
        break;
    case LLVMBr:
        write_branch(writer, terminator);
        break;
    case LLVMSwitch:
        write_switch(writer, terminator);
        break;
    case LLVMIndirectBr:
        c_statement(writer, "goto *%s;", c_operand(writer, terminator, 0));
        break;
    case LLVMUnreachable:
        c_statement(writer, "__builtin_unreachable();");
        break;
    default:
        c_refuse(writer, "exception handling or callbr");
    }
}

static bool has_variable(LLVMValueRef instruction) {
    if (LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMVoidTypeKind || ir_is_musttail(instruction))
        return false;
    LLVMValueRef callee = ir_callee(instruction);
    return !ir_is_call(instruction) || LLVMGetFirstUse(instruction) ||
           (callee && LLVMGetIntrinsicID(callee));
}

static void declare_variable(c_writer *writer, LLVMValueRef instruction) {
    const char *name = c_name(writer, instruction);
    if (is_local_object(instruction))
        c_statement(writer, "%s;",
                    c_object(writer, LLVMGetAllocatedType(instruction), name,
                             LLVMGetAlignment(instruction)));
    else if (LLVMIsAPHINode(instruction))
        c_statement(writer, "%s %s, %s_next;", c_type(writer, LLVMTypeOf(instruction)), name, name);
    else
        c_statement(writer, "%s %s;", c_type(writer, LLVMTypeOf(instruction)), name);
}

static void use_value(c_writer *writer, LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMTypeOf(instruction);
    const char *name = c_name(writer, instruction);
    if (writer->style.hiding >= HIDES_FOLDS && !LLVMGetFirstUse(instruction))
        c_statement(writer, "{ volatile %s kept = %s; }", c_type(writer, type), name);
    if (!writer->style.tests_values || ir_is_aggregate(type))
        return;
    if (ir_is_vector(type))
        c_statement(writer, "for (int i = 0; i < %u; i++) if (%s[i] == %s[i]) {}",
                    ir_lane_count(type), name, name);
    else
        c_statement(writer, "if (%s == %s) {}", name, name);
}

static void write_block(c_writer *writer, LLVMBasicBlockRef block) {
    // An attribute right after a label would be the label's.
    if (LLVMGetPreviousBasicBlock(block))
        g_string_append_printf(writer->body, "%s:%s\n", label(writer, block),
                               ir_is_musttail(LLVMGetFirstInstruction(block)) ? ";" : "");
    FOR_EACH_INSTRUCTION(instruction, block) {
        if (is_local_object(instruction) || writer->refusal)
            continue;
        if (LLVMIsATerminatorInst(instruction))
            write_terminator(writer, instruction);
        else if (LLVMIsAPHINode(instruction))
            c_statement(writer, "%s = %s_next;", c_name(writer, instruction),
                        c_name(writer, instruction));
        else
            c_write_instruction(writer, instruction);
        if (has_variable(instruction))
            use_value(writer, instruction);
    }
}

static bool is_constructor(LLVMValueRef function) {
    LLVMValueRef list = LLVMGetNamedGlobal(LLVMGetGlobalParent(function), "llvm.global_ctors");
    LLVMValueRef entries = list ? LLVMGetInitializer(list) : NULL;
    for (unsigned i = 0; entries && i < ir_element_count(LLVMTypeOf(entries)); i++) {
        if (ir_constant_element(ir_constant_element(entries, i), 1) == function)
            return true;
    }
    return false;
}

static bool is_main(LLVMValueRef function) {
    return g_str_equal(ir_name(function), "main");
}

static bool is_hidden(const c_writer *writer, LLVMValueRef function) {
    return writer->style.hiding >= HIDES_FUNCTIONS && !is_main(function) &&
           !LLVMIsDeclaration(function) && !is_constructor(function);
}

static const char *definition_attributes(c_writer *writer, LLVMValueRef function) {
    static const char *const attributes[][2] = {
        {"noinline", "noinline"},
        {"alwaysinline", "always_inline"},
        {"optnone", "optnone"},
        {"minsize", "minsize"},
        {"cold", "cold"},
        {"stackrealign", "force_align_arg_pointer"},
        {"speculative_load_hardening", "speculative_load_hardening"},
    };
    const char *list = is_hidden(writer, function) ? "weak"
                       : is_constructor(function)  ? "constructor"
                                                   : "";
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++) {
        if (ir_attribute(function, FUNCTION_INDEX, attributes[i][0]))
            list = c_listed(writer, list, attributes[i][1]);
    }
    g_autofree char *zeroed = ir_function_setting(function, "zero-call-used-regs");
    if (zeroed)
        list = c_listed(writer, list,
                        c_text(writer, "zero_call_used_regs(%s)",
                               c_string_literal(writer, zeroed, strlen(zeroed))));
    return *list ? c_text(writer, "__attribute__((%s))\n", list) : "";
}

static const char *head(c_writer *writer, LLVMValueRef function, bool is_definition) {
    const bool is_static = global_is_local(function) && !is_hidden(writer, function);
    return c_text(writer, "%s%s", is_static ? "static " : "",
                  c_prototype(writer, function, c_name(writer, function), is_definition));
}

static void write_function(c_writer *writer, LLVMValueRef function) {
    writer->function = function;
    if (LLVMGetGC(function))
        c_refuse(writer, "gc");
    g_string_append_printf(writer->body, "\n%s%s {\n", definition_attributes(writer, function),
                           head(writer, function, true));
    if (ir_attribute(function, FUNCTION_INDEX, "strictfp"))
        g_string_append(writer->body, "#pragma STDC FENV_ACCESS ON\n");
    c_write_parameters(writer);
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (has_variable(instruction))
                declare_variable(writer, instruction);
        }
    }
    FOR_EACH_BLOCK(block, function)
        write_block(writer, block);
    g_string_append(writer->body, "}\n");
    writer->function = NULL;
}

static void declare_functions(c_writer *writer, LLVMModuleRef module, GString *out) {
    FOR_EACH_FUNCTION(function, module) {
        if (!LLVMGetFirstUse(function) || LLVMGetIntrinsicID(function))
            continue;
        if (c_header_of(function))
            names_add(writer->headers, c_header_of(function));
        else
            g_string_append_printf(out, "%s;\n", head(writer, function, false));
    }
}

static const char *variable_head(c_writer *writer, LLVMValueRef global, bool is_definition) {
    const char *storage = global_is_local(global) ? "static " : is_definition ? "" : "extern ";
    return c_text(writer, "%s%s%s%s", storage, LLVMIsThreadLocal(global) ? "_Thread_local " : "",
                  LLVMIsGlobalConstant(global) ? "const " : "",
                  c_object(writer, LLVMGlobalGetValueType(global), c_name(writer, global),
                           LLVMGetAlignment(global)));
}

// An initializer may mention more variables, and any that come after its own.
static void write_variables(c_writer *writer, GString *out) {
    g_autoptr(GString) definitions = g_string_new(NULL);
    bool has_addresses = false;
    for (unsigned i = 0; i < writer->globals->len; i++) {
        LLVMValueRef global = writer->globals->pdata[i];
        if (LLVMIsDeclaration(global))
            continue;
        const char *content = c_object_initializer(writer, LLVMGetInitializer(global));
        has_addresses |= strstr(content, "&g") != NULL;
        g_string_append_printf(definitions, "%s = %s;\n", variable_head(writer, global, true),
                               content);
    }
    for (unsigned i = 0; i < writer->globals->len; i++) {
        LLVMValueRef global = writer->globals->pdata[i];
        if (has_addresses || LLVMIsDeclaration(global))
            g_string_append_printf(out, "%s;\n", variable_head(writer, global, false));
    }
    g_string_append(out, definitions->str);
}

// The builder would fold a plain operation on constants away.
static void relax_unfolded(LLVMValueRef call) {
    LLVMValueRef first = LLVMGetOperand(call, 0);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
    if (LLVMIsAConstant(first))
        LLVMSetOperand(call, 0, LLVMBuildFreeze(builder, first, ""));
    ir_relax(call);
}

static void relax_constrained_calls(LLVMModuleRef module) {
    g_autoptr(GPtrArray) instructions = ir_all_instructions(module);
    for (unsigned i = 0; i < instructions->len; i++) {
        LLVMValueRef callee = ir_callee(instructions->pdata[i]);
        if (callee && ir_is_constrained(callee))
            relax_unfolded(instructions->pdata[i]);
    }
}

static char *file_text(c_writer *writer, LLVMModuleRef module) {
    FOR_EACH_FUNCTION(function, module) {
        if (!LLVMIsDeclaration(function))
            write_function(writer, function);
    }
    if (!LLVMGetNamedFunction(module, "main"))
        g_string_append(writer->body, "\nint main(void) {}\n");
    g_autoptr(GString) declarations = g_string_new(NULL);
    declare_functions(writer, module, declarations);
    write_variables(writer, declarations);
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < writer->headers->len; i++)
        g_string_append_printf(text, "#include <%s>\n", (const char *)writer->headers->pdata[i]);
    const GString *parts[] = {writer->typedefs, declarations};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_string_append_printf(text, "%s%s", text->len && parts[i]->len ? "\n" : "", parts[i]->str);
    g_string_append(text, writer->body->str);
    return g_string_free(text, writer->refusal != NULL);
}

struct c_source c_source_of(LLVMModuleRef module, struct c_style style) {
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    g_autoptr(GString) typedefs = g_string_new(NULL), body = g_string_new(NULL);
    g_autoptr(GHashTable) defined = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) headers = names_new(), globals = g_ptr_array_new();
    c_writer writer = {.style = style,
                       .layout = LLVMGetModuleDataLayout(module),
                       .texts = texts,
                       .typedefs = typedefs,
                       .defined = defined,
                       .names = names,
                       .headers = headers,
                       .globals = globals,
                       .body = body};
    relax_constrained_calls(module);
    char *text = file_text(&writer, module);
    return (struct c_source){text, g_strdup(writer.refusal), writer.needs_c23};
}

void c_source_clear(struct c_source *source) {
    g_clear_pointer(&source->text, g_free);
    g_clear_pointer(&source->refusal, g_free);
}
