#include "support/names.h"

GPtrArray *names_new(void) {
    return g_ptr_array_new_with_free_func(g_free);
}

bool names_contain(const GPtrArray *names, const char *name) {
    return g_ptr_array_find_with_equal_func((GPtrArray *)names, name, g_str_equal, NULL);
}

unsigned names_outside(const GPtrArray *names, const GPtrArray *others) {
    unsigned count = 0;
    for (unsigned i = 0; i < names->len; i++)
        count += !names_contain(others, names->pdata[i]);
    return count;
}

void names_add(GPtrArray *names, const char *name) {
    if (!names_contain(names, name))
        g_ptr_array_add(names, g_strdup(name));
}

void names_add_all(GPtrArray *names, const GPtrArray *others) {
    for (unsigned i = 0; i < others->len; i++)
        names_add(names, others->pdata[i]);
}

void names_add_strv(GPtrArray *names, GStrv others) {
    for (; others && *others; others++)
        names_add(names, *others);
}

void names_add_recent(GPtrArray *names, const char *name, unsigned most) {
    names_add(names, name);
    if (names->len > most)
        g_ptr_array_remove_index(names, 0);
}

char *names_join(const GPtrArray *names, const char *separator) {
    GString *joined = g_string_new(NULL);
    for (unsigned i = 0; i < names->len; i++)
        g_string_append_printf(joined, "%s%s", i ? separator : "", (const char *)names->pdata[i]);
    return g_string_free(joined, false);
}

GStrv names_as_strv(GPtrArray *names) {
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, false);
}
