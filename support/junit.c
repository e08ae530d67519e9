#include "support/junit.h"

#include "support/files.h"
#include "support/markup.h"

struct junit {
    GString *name; // Escaped.
    GString *cases;
    unsigned total, counts[JUNIT_ERROR + 1];
};

junit *junit_new(const char *suite) {
    junit *made = g_new0(junit, 1);
    made->name = g_string_new(NULL);
    made->cases = g_string_new(NULL);
    markup_append(made->name, suite);
    return made;
}

void junit_free(junit *suite) {
    if (!suite)
        return;
    g_string_free(suite->name, true);
    g_string_free(suite->cases, true);
    g_free(suite);
}

void junit_add(junit *suite, const char *name, enum junit_outcome outcome, const char *message,
               const char *details) {
    static const char *const elements[] = {"system-out", "skipped", "failure", "error"};
    GString *out = suite->cases;
    suite->total++;
    suite->counts[outcome]++;
    g_string_append_printf(out, "  <testcase classname=\"%s\" name=\"", suite->name->str);
    markup_append(out, name);
    g_string_append_printf(out, "\">\n    <%s%s", elements[outcome],
                           outcome == JUNIT_PASSED ? ">" : " message=\"");
    markup_append(out, message);
    g_string_append(out, outcome == JUNIT_PASSED ? "\n" : "\">");
    markup_append(out, details);
    g_string_append_printf(out, "</%s>\n  </testcase>\n", elements[outcome]);
}

bool junit_write(const junit *suite, const char *path, GError **error) {
    g_autofree char *xml = g_strdup_printf(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "<testsuite name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\">\n"
        "%s</testsuite>\n</testsuites>\n",
        suite->name->str, suite->total, suite->counts[JUNIT_FAILED], suite->counts[JUNIT_ERROR],
        suite->counts[JUNIT_SKIPPED], suite->cases->str);
    return write_file(path, xml, -1, error);
}
