#include "ir/c_source/writer.h"

#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "support/words.h"

// They only tell the optimizer something, or shorten a lifetime.
static const char hints[] = "lifetime.* dbg.* experimental.noalias.scope.decl donothing sideeffect "
                            "stackrestore prefetch invariant.end";

// In a form, $0 is an argument, #0 the same as signed, and ^0 the same but never hidden. $B is the
// width of a lane of the first argument, and $F the suffix of its libm functions. $N
// is the last word of the intrinsic's name, and $V the result's variable. $L is "ms_" in a win64cc
// function, and $P the last named parameter. A form that ends in ";" is a whole statement.
static const struct form {
    const char *names, *text;
    bool only_scalars;
} forms[] = {
    {"smax", "__builtin_elementwise_max(#0, #1)", false},
    {"smin", "__builtin_elementwise_min(#0, #1)", false},
    {"umax maxnum", "__builtin_elementwise_max($0, $1)", false},
    {"umin minnum", "__builtin_elementwise_min($0, $1)", false},
    {"abs", "__builtin_elementwise_abs(#0)", false},
    {"fabs", "__builtin_elementwise_abs($0)", false},
    {"sadd.sat", "__builtin_elementwise_add_sat(#0, #1)", false},
    {"ssub.sat", "__builtin_elementwise_sub_sat(#0, #1)", false},
    {"uadd.sat", "__builtin_elementwise_add_sat($0, $1)", false},
    {"usub.sat", "__builtin_elementwise_sub_sat($0, $1)", false},
    {"sadd.with.overflow", "$V.f1 = __builtin_add_overflow(#0, #1, (typeof(#0) *)&$V.f0);", true},
    {"ssub.with.overflow", "$V.f1 = __builtin_sub_overflow(#0, #1, (typeof(#0) *)&$V.f0);", true},
    {"smul.with.overflow", "$V.f1 = __builtin_mul_overflow(#0, #1, (typeof(#0) *)&$V.f0);", true},
    {"uadd.with.overflow", "$V.f1 = __builtin_add_overflow($0, $1, &$V.f0);", true},
    {"usub.with.overflow", "$V.f1 = __builtin_sub_overflow($0, $1, &$V.f0);", true},
    {"umul.with.overflow", "$V.f1 = __builtin_mul_overflow($0, $1, &$V.f0);", true},
    {"scmp", "(#0 > #1) - (#0 < #1)", true},
    {"ucmp", "($0 > $1) - ($0 < $1)", true},
    {"ctpop", "__builtin_popcountg($0)", true},
    {"ctpop", "__builtin_elementwise_popcount($0)", false},
    {"ctlz", "__builtin_clzg($0, $B)", true},
    {"cttz", "__builtin_ctzg($0, $B)", true},
    {"bswap", "__builtin_bswap$B($0)", true},
    {"fshl", "$0 << ($2 % $B) | $1 >> 1 >> ($B - 1 - $2 % $B)", false},
    {"fshr", "$0 << 1 << ($B - 1 - $2 % $B) | $1 >> ($2 % $B)", false},
    {"bitreverse sqrt floor ceil trunc rint nearbyint round roundeven canonicalize sin cos exp "
     "exp2 log log2 log10",
     "__builtin_elementwise_$N($0)", false},
    {"copysign minimum maximum minimumnum maximumnum pow", "__builtin_elementwise_$N($0, $1)",
     false},
    {"fma", "__builtin_elementwise_fma($0, $1, $2)", false},
    {"fmuladd", "$0 * $1 + $2", false},
    {"lround llround lrint llrint", "__builtin_$N$F($0)", true},
    {"ldexp powi", "__builtin_$N$F($0, #1)", true},
    {"frexp", "$V.f0 = __builtin_frexp$F($0, (int *)&$V.f1);", true},
    {"is.fpclass", "__builtin_isfpclass($0, ^1)", true},
    {"vector.reduce.add vector.reduce.mul vector.reduce.and vector.reduce.or vector.reduce.xor",
     "__builtin_reduce_$N($0)", false},
    {"vector.reduce.smax", "__builtin_reduce_max(#0)", false},
    {"vector.reduce.smin", "__builtin_reduce_min(#0)", false},
    {"vector.reduce.umax vector.reduce.fmax", "__builtin_reduce_max($0)", false},
    {"vector.reduce.umin vector.reduce.fmin", "__builtin_reduce_min($0)", false},
    {"memcpy memmove memset", "__builtin_$N(^0, ^1, ^2);", false},
    {"memcpy.inline", "__builtin_memcpy_inline(^0, ^1, ^2);", false},
    {"memset.inline", "__builtin_memset_inline(^0, ^1, ^2);", false},
    {"va_start", "__builtin_$Lva_start(*(__builtin_$Lva_list *)^0, $P);", false},
    {"va_end", "__builtin_$Lva_end(*(__builtin_$Lva_list *)^0);", false},
    {"va_copy", "__builtin_$Lva_copy(*(__builtin_$Lva_list *)^0, *(__builtin_$Lva_list *)^1);",
     false},
    {"assume", "__builtin_assume(^0);", false},
    {"expect", "__builtin_expect($0, ^1)", true},
    {"threadlocal.address launder.invariant.group strip.invariant.group", "^0", false},
    {"stacksave invariant.start", "0", false},
    {"trap", "__builtin_trap();", false},
    {"eh.return.i64", "__builtin_eh_return(^0, ^1);", false},
    {"eh.unwind.init", "__builtin_unwind_init();", false},
};

static const char *last_parameter(c_writer *writer) {
    LLVMValueRef last = LLVMGetLastParam(writer->function);
    return last ? c_name(writer, last) : "0";
}

static const char *placeholder(c_writer *writer, LLVMValueRef call, const char *name,
                               const char *mark) {
    if (g_ascii_isdigit(mark[1])) {
        const unsigned index = (unsigned)(mark[1] - '0');
        LLVMValueRef argument = LLVMGetOperand(call, index);
        if (*mark == '^')
            return c_value(writer, argument);
        const char *value = c_operand(writer, call, index);
        return *mark == '#' ? c_as_signed(writer, LLVMTypeOf(argument), value) : value;
    }
    LLVMTypeRef first = LLVMTypeOf(LLVMGetOperand(call, 0));
    switch (mark[1]) {
    case 'B':
        return c_text(writer, "%u", ir_lane_bits(first));
    case 'F':
        return c_libm_suffix(first) ? c_libm_suffix(first) : c_refuse(writer, name);
    case 'N':
        return strrchr(name, '.') + 1;
    case 'V':
        return c_name(writer, call);
    case 'L':
        return LLVMGetFunctionCallConv(writer->function) == LLVMWin64CallConv ? "ms_" : "";
    default:
        return last_parameter(writer);
    }
}

static const struct form *form_of(LLVMValueRef call, const char *name) {
    const bool has_vectors =
        LLVMGetNumArgOperands(call) && ir_is_vector(LLVMTypeOf(LLVMGetOperand(call, 0)));
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        if (word_is_among(name, forms[i].names) && !(has_vectors && forms[i].only_scalars))
            return &forms[i];
    }
    return NULL;
}

void c_write_intrinsic(c_writer *writer, LLVMValueRef call) {
    g_autofree char *name = ir_intrinsic_base_name(ir_callee(call));
    const char *short_name = name + strlen("llvm.");
    if (word_is_among(short_name, hints))
        return;
    const struct form *form = form_of(call, short_name);
    if (!form) {
        c_refuse(writer, name);
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = form->text; *at; at++) {
        if (strchr("$#^", *at))
            g_string_append(text, placeholder(writer, call, name, at++));
        else
            g_string_append_c(text, *at);
    }
    if (g_str_has_suffix(form->text, ";"))
        c_statement(writer, "%s", text->str);
    else
        c_statement(writer, "%s = %s;", c_name(writer, call),
                    c_converted(writer, LLVMTypeOf(call), text->str));
}
