// Looks in a case's text for what the C API has no accessor for. A flag is any word between an
// opcode and its first type, so one that a later LLVM adds is found without being named here.
#include "ir/attributes.h"
#include "ir/case/source.h"
#include "oracles/limitations/limitations.h"
#include "oracles/limitations/search.h"
#include "support/words.h"

#define FAST_MATH "fast nnan ninf nsz arcp contract afn reassoc "

// The words that the interpreter gives meaning to, or refuses by itself.
static const struct syntax {
    const char *opcodes, *words;
    bool takes_attributes;
} syntaxes[] = {
    {"add sub mul shl trunc", "nuw nsw", false},
    {"udiv sdiv lshr ashr", "exact", false},
    {"or", "disjoint", false},
    {"zext", "nneg", false},
    {"uitofp", FAST_MATH "nneg", false},
    {"fneg fadd fsub fmul fdiv frem fptrunc fpext sitofp select phi", FAST_MATH, false},
    {"icmp", "samesign eq ne ugt uge ult ule sgt sge slt sle", false},
    {"fcmp", FAST_MATH "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true", false},
    {"getelementptr", "inbounds nusw nuw inrange", false},
    {"load store", "atomic volatile", false},
    {"alloca", "inalloca swifterror", false},
    {"cmpxchg", "weak volatile", false},
    {"atomicrmw",
     "volatile xchg add sub and nand or xor max min umax umin fadd fsub fmax* fmin* uinc_wrap "
     "udec_wrap usub_cond usub_sat",
     false},
    {"call invoke", FAST_MATH "*cc cc* *_* addrspace", true},
    {"urem srem and xor sext fptoui fptosi ptrtoint ptrtoaddr inttoptr bitcast addrspacecast "
     "freeze "
     "extractelement insertelement shufflevector extractvalue insertvalue va_arg landingpad ret br "
     "switch indirectbr resume",
     "", false},
};

static const struct syntax *syntax_of(const char *opcode) {
    static GHashTable *by_opcode;
    if (!by_opcode) {
        by_opcode = g_hash_table_new(g_str_hash, g_str_equal);
        for (size_t i = 0; i < G_N_ELEMENTS(syntaxes); i++) {
            g_autofree char **names = g_strsplit(syntaxes[i].opcodes, " ", 0);
            for (char **name = names; *name; name++)
                g_hash_table_insert(by_opcode, *name, (void *)&syntaxes[i]);
        }
    }
    return g_hash_table_lookup(by_opcode, opcode);
}

static bool is_type(const char *word) {
    return ((*word == 'i' || *word == 'b') && g_ascii_isdigit(word[1])) ||
           word_is_among(word, "ptr void label double float half bfloat fp128 x86_fp80 ppc_fp128 "
                               "token metadata target x86_amx x86_mmx");
}

struct scan {
    const char *at, *end;
    char word[32];               // The last bare word, cut short; empty after any other token.
    const struct syntax *syntax; // Of the opcode whose flags are being read.
    bool starts_line, in_variable;
};

static bool is_word_part(char c) {
    return g_ascii_isalnum(c) || c == '_' || c == '.' || c == '-' || c == '$' || c == '\\';
}

static void skip_past(struct scan *scan, const char *closer) {
    const char *found = memmem(scan->at, scan->end - scan->at, closer, strlen(closer));
    scan->at = found ? found + strlen(closer) : scan->end;
}

static void skip_word(struct scan *scan) {
    while (scan->at < scan->end && is_word_part(*scan->at))
        scan->at++;
}

static bool take(struct scan *scan, char c) {
    const bool is_next = scan->at < scan->end && *scan->at == c;
    scan->at += is_next;
    return is_next;
}

static const char *read_word(struct scan *scan, const char *start) {
    skip_word(scan);
    const size_t length = MIN((size_t)(scan->at - start), sizeof scan->word - 1);
    memcpy(scan->word, start, length);
    scan->word[length] = '\0';
    if (g_str_equal(scan->word, "nofpclass") && take(scan, '(')) // One class is spelt `sub`.
        skip_past(scan, ")");
    const struct syntax *syntax = scan->syntax;
    if (take(scan, ':') || !g_ascii_isalpha(*start) || (syntax && is_type(scan->word)))
        scan->syntax = NULL;
    else if (!syntax)
        scan->syntax = syntax_of(scan->word);
    else if (!word_is_among(scan->word, syntax->words) &&
             !(syntax->takes_attributes && ir_attribute_kind(scan->word)))
        return limitation_format("the interpreter does not model the flag `%s`", scan->word);
    return NULL;
}

static const char *read_token(struct scan *scan) {
    const char *start = scan->at++;
    if (*start == ' ' || *start == '\t')
        return NULL;
    if (*start == '/' && take(scan, '*')) {
        skip_past(scan, "*/");
        return NULL;
    }
    const bool started_line = scan->starts_line;
    scan->starts_line = *start == '\n' || *start == ';';
    if (scan->starts_line) {
        if (*start == ';')
            skip_past(scan, "\n");
        scan->in_variable = false;
        return NULL;
    }
    if (is_word_part(*start) && *start != '$')
        return read_word(scan, start);
    if (scan->in_variable &&
        (*start == '#' ||
         (*start == '"' && !word_is_among(scan->word, "c section partition code_model target"))))
        return "the interpreter does not model the attributes of a variable";
    const bool is_name = strchr("@%!$#", *start);
    if (*start == '"' || (is_name && take(scan, '"')))
        skip_past(scan, "\"");
    else if (is_name)
        skip_word(scan);
    if (started_line && *start == '@') {
        while (take(scan, ' '))
            ;
        scan->in_variable = take(scan, '=');
    }
    if (*start != '(') // target("name") is a type.
        *scan->word = '\0';
    scan->syntax = NULL;
    return NULL;
}

static const char *scan_text(const char *text, size_t size) {
    struct scan scan = {.at = text, .end = text + size, .starts_line = true};
    const char *found = NULL;
    while (!found && scan.at < scan.end)
        found = read_token(&scan);
    return found;
}

const char *text_limitation(LLVMModuleRef module, GBytes *source) {
    if (!source_is_bitcode(source))
        return scan_text(g_bytes_get_data(source, NULL), g_bytes_get_size(source));
    char *text = LLVMPrintModuleToString(module);
    const char *found = scan_text(text, strlen(text));
    LLVMDisposeMessage(text);
    return found;
}
