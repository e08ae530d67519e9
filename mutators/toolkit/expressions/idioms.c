// Reads the patterns of idioms.def and builds them.
#include "mutators/toolkit/expressions/idioms.h"

#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

#include <string.h>

enum rung { NARROWER, BASE, WIDER, RUNGS };

struct idiom {
    const char *pattern;
    bool is_floating, is_test;
};

static const struct idiom idioms[] = {
#define NUMBER(pattern) {pattern, false, false},
#define TEST(pattern) {pattern, false, true},
#define FLOAT(pattern) {pattern, true, false},
#define FLOAT_TEST(pattern) {pattern, true, true},
#include "mutators/toolkit/expressions/idioms.def"
};

static const struct {
    const char *name;
    unsigned groups;
} wildcards[] = {
    {"any", BINARY},     {"arith", ARITHMETIC},
    {"bit", BITWISE},    {"shift", SHIFTS},
    {"div", DIVISIONS},  {"minmax", EXTREMA | FLOAT_EXTREMA},
    {"sat", SATURATING}, {"unary", INT_UNARY | FLOAT_UNARY},
    {"funnel", FUNNELS}, {"cmp", COMPARES},
};

struct instance {
    mutation *m;
    unsigned depth;
    unsigned fault_percent;
    uint64_t choices;             // Seeds what a wildcard stands for.
    LLVMTypeRef ladder[2][RUNGS]; // Integer types, then floating-point ones.
    GHashTable *built;            // From a term and its scope.
};

// What a term is computed in.
struct scope {
    bool is_floating;
    enum rung rung;
    bool is_test;
};

static LLVMValueRef build_term(struct instance *it, const char **text, struct scope scope);

static LLVMTypeRef type_in(const struct instance *it, struct scope scope) {
    return it->ladder[scope.is_floating][scope.rung];
}

static struct scope on_rung(struct scope scope, int step) {
    scope.rung = CLAMP((int)scope.rung + step, NARROWER, WIDER);
    return scope;
}

static struct scope as_test(struct scope scope, bool is_test) {
    scope.is_test = is_test;
    return scope;
}

static bool faulty(struct instance *it) {
    return rng_percent(it->m->rng, it->fault_percent);
}

// The same stream for each use of one head, unless this use is a fault.
static struct rng choice_for(struct instance *it, const char *head) {
    return (struct rng){faulty(it) ? rng_next(it->m->rng) : it->choices ^ g_str_hash(head)};
}

static LLVMValueRef named_integer(struct instance *it, const char *name, struct scope scope) {
    mutation *m = it->m;
    LLVMTypeRef type = type_in(it, scope);
    unsigned bits = ir_lane_bits(type), narrow = ir_lane_bits(type_in(it, on_rung(scope, -1)));
    unsigned bit = rng_below(m->rng, bits);
    const struct {
        const char *name;
        unsigned low, high;
    } masks[] = {
        {"P", bit, bit + 1},     {"M", 0, bit + 1},    {"H", bit, bits},
        {"MIN", bits - 1, bits}, {"MAX", 0, bits - 1}, {"NMIN", narrow - 1, bits},
        {"NMAX", 0, narrow - 1}, {"NUMAX", 0, narrow},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(masks); i++) {
        if (strcmp(name, masks[i].name) == 0)
            return mask_constant(type, masks[i].low, masks[i].high);
    }
    switch (name[0]) {
    case 'S':
    case 'R':
        return random_constant_within(m, type, bits > 1, (int)bits - 1);
    case 'K':
        return random_constant_within(m, type, 1, 12);
    case 'W':
        return int_constant(type, bits);
    case 'T':
        return int_constant(type, bits - 1);
    case 'N':
        return int_constant(type, narrow);
    default:
        return int_constant(type, g_ascii_strtoll(name, NULL, 10));
    }
}

static LLVMValueRef build_leaf(struct instance *it, const char *name, struct scope scope) {
    mutation *m = it->m;
    LLVMTypeRef type = type_in(it, scope);
    if (scope.is_test)
        return compare_with_any(m, variable_value(m, type));
    if (name[0] == 's')
        return safe_shift_amount(m, variable_value(m, type));
    if (g_ascii_islower(name[0]))
        return faulty(it) ? random_constant(m, type) : build_operand(m, type, it->depth);
    if (name[0] == 'C' || name[0] == 'D')
        return faulty(it) ? variable_value(m, type) : random_constant(m, type);
    if (scope.is_floating) {
        double value = name[0] == 'K' ? rng_below(m->rng, 300) : g_ascii_strtod(name, NULL);
        return ir_constant_splat(type,
                                 LLVMConstReal(ir_scalar_type(type), faulty(it) ? -value : value));
    }
    LLVMValueRef constant = named_integer(it, name, scope);
    if (!faulty(it))
        return constant;
    return LLVMBuildAdd(m->builder, constant, random_constant_within(m, type, -1, 1), "");
}

static bool is_head(const char *head, const char *name) {
    size_t length = strlen(name);
    return strncmp(head, name, length) == 0 && (!head[length] || g_ascii_isdigit(head[length]));
}

// Heads that start with z or s say how to extend; the rest leave it open.
static bool draws_signed(struct instance *it, const char *head) {
    struct rng choice = choice_for(it, head);
    return (head[0] == 'z' || head[0] == 's') && !faulty(it) ? head[0] == 's'
                                                             : rng_percent(&choice, 50);
}

static LLVMValueRef build_conversion(struct instance *it, const char *head, const char **text,
                                     struct scope scope) {
    LLVMBuilderRef builder = it->m->builder;
    LLVMTypeRef type = type_in(it, scope);
    struct scope inner;
    if (is_head(head, "zext") || is_head(head, "sext") || is_head(head, "ext"))
        inner = on_rung(scope, -1);
    else if (is_head(head, "cut"))
        inner = on_rung(scope, 1);
    else if (is_head(head + 1, "bool"))
        inner = as_test(scope, true);
    else if (is_head(head, "fromint"))
        inner = (struct scope){.rung = BASE};
    else
        return NULL;
    LLVMValueRef value = build_term(it, text, inner);
    bool is_signed = draws_signed(it, head);
    if (inner.is_floating)
        return LLVMBuildFPCast(builder, value, type, "");
    if (scope.is_floating)
        return (is_signed ? LLVMBuildSIToFP : LLVMBuildUIToFP)(builder, value, type, "");
    return LLVMBuildIntCast2(builder, value, type, is_signed, "");
}

static LLVMValueRef build_join(struct instance *it, const char *head, const char **text,
                               struct scope scope) {
    LLVMValueRef first = build_term(it, text, scope), second = build_term(it, text, scope);
    struct rng choice = choice_for(it, head);
    bool is_open = is_head(head, "join");
    bool is_and = is_open ? rng_percent(&choice, 50) : is_head(head, "both");
    return join_conditions(it->m, is_and, !is_open || rng_percent(it->m->rng, 40), first, second);
}

static LLVMValueRef build_logic(struct instance *it, const char *head, const char **text,
                                struct scope scope) {
    LLVMBuilderRef builder = it->m->builder;
    if (is_head(head, "wide") || is_head(head, "small"))
        return build_term(it, text, on_rung(scope, is_head(head, "wide") ? 1 : -1));
    if (is_head(head, "not"))
        return LLVMBuildNot(builder, build_term(it, text, scope), "");
    if (is_head(head, "join") || is_head(head, "both") || is_head(head, "either"))
        return build_join(it, head, text, scope);
    if (!is_head(head, "select"))
        return NULL;
    LLVMValueRef condition = build_term(it, text, as_test(scope, true)), arms[2];
    bool swapped = faulty(it);
    arms[swapped] = build_term(it, text, scope);
    arms[!swapped] = build_term(it, text, scope);
    return LLVMBuildSelect(builder, condition, arms[0], arms[1], "");
}

static LLVMValueRef build_flagged(struct instance *it, const char *head, const char **text,
                                  struct scope scope) {
    unsigned flag = is_head(head, "nsw")     ? FLAG_NSW
                    : is_head(head, "nuw")   ? FLAG_NUW
                    : is_head(head, "exact") ? FLAG_EXACT
                                             : 0;
    if (!flag)
        return NULL;
    LLVMValueRef value = build_term(it, text, scope);
    if (LLVMIsAInstruction(value))
        ir_set_flags(value, flag);
    return value;
}

static const struct operation *resolve(struct instance *it, const char *head, LLVMTypeRef type) {
    const struct operation *named = operation_named(head);
    if (named && !faulty(it))
        return named;
    unsigned groups = named ? named->group : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(wildcards); i++) {
        if (is_head(head, wildcards[i].name))
            groups = wildcards[i].groups;
    }
    struct rng choice = choice_for(it, head);
    mutation chooser = *it->m;
    chooser.rng = &choice;
    return random_operation(&chooser, groups, type);
}

static LLVMValueRef build_application(struct instance *it, const char *head, const char **text,
                                      struct scope scope) {
    const struct operation *operation = resolve(it, head, type_in(it, scope));
    if (operation->group & COMPARES)
        scope.is_test = false;
    LLVMValueRef operands[MAX_ARITY] = {0};
    for (unsigned i = 0; i < operation->arity; i++)
        operands[i] = build_term(it, text, scope);
    bool commutes = operation->group & (BITWISE | EXTREMA) || operation->opcode == LLVMAdd ||
                    operation->opcode == LLVMMul;
    if (operation->arity == 2 && (commutes ? rng_percent(it->m->rng, 30) : faulty(it))) {
        LLVMValueRef first = operands[0];
        operands[0] = operands[1];
        operands[1] = first;
    }
    // A pattern that names its shift has taken care of a variable amount itself.
    bool is_trusted = operation->group == SHIFTS && strcmp(head, operation->name) == 0 &&
                      !LLVMIsConstant(operands[1]);
    return (is_trusted ? build_unguarded : build_operation)(it->m, operation, operands);
}

static size_t term_length(const char *text) {
    if (*text != '(')
        return strcspn(text, " )");
    size_t length = 0;
    for (int open = 0; length == 0 || open > 0; length++)
        open += (text[length] == '(') - (text[length] == ')');
    return length;
}

// Builds the term at *text and moves past it.
static LLVMValueRef build_term(struct instance *it, const char **text, struct scope scope) {
    const char *start = *text + (**text == ' ');
    size_t length = term_length(start);
    *text = start + length;
    g_autofree char *key =
        g_strdup_printf("%d%d%.*s", scope.is_floating, scope.rung, (int)length, start);
    LLVMValueRef value = g_hash_table_lookup(it->built, key);
    if (value)
        return value;

    const char *rest = start + (*start == '(');
    g_autofree char *head = g_strndup(rest, term_length(rest));
    rest += strlen(head);
    if (*start != '(')
        value = build_leaf(it, head, scope);
    value = value ? value : build_conversion(it, head, &rest, scope);
    value = value ? value : build_logic(it, head, &rest, scope);
    value = value ? value : build_flagged(it, head, &rest, scope);
    value = value ? value : build_application(it, head, &rest, scope);
    g_hash_table_insert(it->built, g_steal_pointer(&key), value);
    return value;
}

static void fill_ladder(mutation *m, LLVMTypeRef *ladder, LLVMTypeRef type) {
    ladder[NARROWER] = narrower_type(m, type);
    ladder[BASE] = type;
    ladder[WIDER] = wider_type(m, type);
}

static LLVMValueRef build_any(mutation *m, LLVMTypeRef type, unsigned depth, bool is_test) {
    static const unsigned fault_percents[] = {0, 0, 0, 4, 8, 15};
    struct scope scope = {is_floating(type), BASE, is_test};
    const struct idiom *idiom;
    do
        idiom = &RNG_PICK(m->rng, idioms);
    while (idiom->is_floating != scope.is_floating || idiom->is_test != is_test);

    g_autoptr(GHashTable) built = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct instance it = {.m = m, .depth = depth, .built = built};
    it.fault_percent = RNG_PICK(m->rng, fault_percents);
    it.choices = rng_next(m->rng);
    fill_ladder(m, it.ladder[scope.is_floating], type);
    if (scope.is_floating)
        fill_ladder(m, it.ladder[false], shaped_like(type, random_int_type(m)));
    const char *text = idiom->pattern;
    return build_term(&it, &text, scope);
}

LLVMValueRef build_idiom(mutation *m, LLVMTypeRef type, unsigned depth) {
    return build_any(m, type, depth, false);
}

LLVMValueRef build_test_idiom(mutation *m, LLVMTypeRef type, unsigned depth) {
    return build_any(m, type, depth, true);
}
