#include "ir/case/pipeline.h"

#include "ir/libllvm/plugins.h"

enum { DEEPEST_NESTING = 256 };

static void element_free(void *data) {
    struct pipeline_element *element = data;
    g_free(element->name);
    g_free(element->parameters);
    g_clear_pointer(&element->nested, g_ptr_array_unref);
    g_free(element);
}

// Reads up to the end or an unmatched ')'. As in LLVM, angle brackets hide no comma.
static GPtrArray *parse_list(const char **at, unsigned depth) {
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(element_free);
    for (;; ++*at) {
        const size_t name = strcspn(*at, ",()<"), length = strcspn(*at, ",()");
        struct pipeline_element *element = g_new0(struct pipeline_element, 1);
        element->name = g_strndup(*at, name);
        element->parameters = g_strndup(*at + name, length - name);
        g_ptr_array_add(list, element);
        *at += length;
        if (**at == '(') {
            ++*at;
            element->nested = depth < DEEPEST_NESTING ? parse_list(at, depth + 1) : NULL;
            if (!element->nested || **at != ')')
                return NULL;
            ++*at;
        }
        if (**at != ',')
            return g_steal_pointer(&list);
    }
}

GPtrArray *pipeline_parse(const char *text) {
    if (!*text || strcmp(text, "none") == 0)
        return g_ptr_array_new_with_free_func(element_free);
    g_autoptr(GPtrArray) pipeline = parse_list(&text, 0);
    return *text ? NULL : g_steal_pointer(&pipeline);
}

static void append_elements(GString *text, void *const *elements, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        const struct pipeline_element *element = elements[i];
        g_string_append(text, i ? "," : "");
        g_string_append(text, element->name);
        g_string_append(text, element->parameters);
        if (element->nested) {
            g_string_append_c(text, '(');
            append_elements(text, element->nested->pdata, element->nested->len);
            g_string_append_c(text, ')');
        }
    }
}

static char *print_elements(void *const *elements, unsigned count) {
    GString *text = g_string_new(NULL);
    append_elements(text, elements, count);
    return g_string_free(text, false);
}

char *pipeline_print(const GPtrArray *pipeline) {
    return print_elements(pipeline->pdata, pipeline->len);
}

char *pipeline_print_element(const struct pipeline_element *element) {
    return print_elements((void *[]){(void *)element}, 1);
}

static void add_places(GArray *places, GPtrArray *list, unsigned depth) {
    for (unsigned i = 0; i < list->len; i++) {
        const struct pipeline_place place = {list->pdata[i], list, i, depth};
        g_array_append_val(places, place);
        if (place.element->nested)
            add_places(places, place.element->nested, depth + 1);
    }
}

GArray *pipeline_walk(GPtrArray *pipeline) {
    GArray *places = g_array_new(false, false, sizeof(struct pipeline_place));
    add_places(places, pipeline, 0);
    return places;
}

void pipeline_remove(GPtrArray *pipeline,
                     bool (*unwanted)(const struct pipeline_element *element)) {
    for (unsigned i = pipeline->len; i-- > 0;) {
        const struct pipeline_element *element = pipeline->pdata[i];
        if (element->nested)
            pipeline_remove(element->nested, unwanted);
        if (unwanted(element) || (element->nested && !element->nested->len))
            g_ptr_array_remove_index(pipeline, i);
    }
}

static bool is_named(const GPtrArray *pipeline, unsigned index, const char *name) {
    return strcmp(((const struct pipeline_element *)pipeline->pdata[index])->name, name) == 0;
}

GStrv pipeline_split_at(const GPtrArray *pipeline, const char *pass) {
    GStrv pieces = g_new0(char *, pipeline->len + 1);
    for (unsigned start = 0, end = 1, count = 0; end <= pipeline->len; end++) {
        if (end == pipeline->len || is_named(pipeline, end - 1, pass) ||
            is_named(pipeline, end, pass)) {
            pieces[count++] = print_elements(pipeline->pdata + start, end - start);
            start = end;
        }
    }
    return pieces;
}

// Some passes are registered by the target, so this needs a target machine. The unknown pass at the
// end keeps anything from running: LLVM names it only if it knows all before it.
bool pipeline_parses(const char *passes) {
    const char *triple = "x86_64-unknown-linux-gnu";
    LLVMTargetMachineRef machine =
        LLVMCreateTargetMachine(LLVMGetTargetFromName("x86-64"), triple, "", "",
                                LLVMCodeGenLevelDefault, LLVMRelocDefault, LLVMCodeModelDefault);
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", context);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    g_autofree char *probe = g_strconcat(passes, ",end-of-probe", NULL);
    char *message = LLVMGetErrorMessage(run_passes_with_plugins(module, probe, machine, options));
    const bool fits = strstr(message, "'end-of-probe'") != NULL;
    LLVMDisposeErrorMessage(message);
    LLVMDisposePassBuilderOptions(options);
    LLVMContextDispose(context);
    LLVMDisposeTargetMachine(machine);
    return fits;
}

static bool starts_at_level(const char *first, const char *marker_pass) {
    g_autofree char *both = g_strconcat(first, ",", marker_pass, NULL);
    return pipeline_parses(both);
}

char *pipeline_at_module_level(const char *passes) {
    g_autoptr(GPtrArray) pipeline = pipeline_parse(passes);
    if (!pipeline || !pipeline->len)
        return g_strdup(passes);
    g_autofree char *first = pipeline_print_element(pipeline->pdata[0]);
    if (g_str_has_prefix(first, "default<") || starts_at_level(first, "no-op-module"))
        return g_strdup(passes);
    if (starts_at_level(first, "no-op-cgscc"))
        return g_strdup_printf("cgscc(%s)", passes);
    if (starts_at_level(first, "no-op-function"))
        return g_strdup_printf("function(%s)", passes);
    // These are the loop passes that LLVM itself gives MemorySSA when they come first.
    const bool needs_memory_ssa =
        g_str_has_prefix(first, "licm") || g_str_has_prefix(first, "lnicm");
    return g_strdup_printf("function(%s(%s))", needs_memory_ssa ? "loop-mssa" : "loop", passes);
}
