#include "ir/libllvm/demangle.h"

#include "ir/libllvm/library.h"

#include <dlfcn.h>
#include <string.h>

char *short_name(const char *symbol) {
    static const char anonymous[] = "(anonymous namespace)::";
    char *(*demangle)(const char *, char *, size_t *, int *) =
        dlsym(llvm_loaded()->handle, "__cxa_demangle");
    g_autofree char *full =
        demangle && g_str_has_prefix(symbol, "_Z") ? demangle(symbol, NULL, NULL, NULL) : NULL;
    if (!full)
        return g_strdup(symbol);
    GString *name = g_string_new(NULL);
    int depth = 0;
    for (const char *at = full; *at; at++) {
        if (g_str_has_prefix(at, anonymous)) {
            at += strlen(anonymous) - 1;
        } else if (depth == 0 && g_str_has_suffix(name->str, "operator")) {
            const size_t length = 1 + strcspn(at + 1, "( ");
            g_string_append_len(name, at, (gssize)length);
            at += length - 1;
        } else if (strchr("<([", *at)) {
            depth++;
        } else if (strchr(">)]", *at)) {
            depth -= depth > 0;
        } else if (depth == 0 && *at == ' ' && at > full && at[-1] == ')') {
            at += strspn(at + 1, "const&");
        } else if (depth == 0 && *at == ' ' && !strstr(full, " for ") && at[1] != '[') {
            g_string_truncate(name, 0);
        } else if (depth == 0) {
            g_string_append_c(name, *at);
        }
    }
    g_string_truncate(name, strlen(g_strchomp(name->str)));
    if (strstr(symbol, ".cold"))
        g_string_append(name, ".cold");
    return g_string_free(name, false);
}
