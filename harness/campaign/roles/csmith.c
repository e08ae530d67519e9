#include "harness/campaign/roles/csmith.h"

#include "ir/case/directives.h"
#include "ir/libllvm/library.h"
#include "support/child.h"
#include "support/error.h"
#include "support/files.h"

#include <string.h>
#include <sys/resource.h>

enum { TOOL_CPU_SECONDS = 10 };

// Without these, programs have thousands of instructions.
#define SMALL_PROGRAMS                                                                             \
    "--no-argc --max-funcs 2 --max-block-depth 3 --max-block-size 2 --max-expr-complexity 4 "      \
    "--max-array-dim 2 --max-array-len-per-dim 5 --max-struct-fields 4 --max-pointer-depth 2 "     \
    "--no-unions"

// Source installs put the headers in include/ or include/csmith-VERSION/.
static char *find_headers(const char *program) {
    g_autofree char *bin = g_path_get_dirname(program);
    g_autofree char *include = g_build_filename(bin, "..", "include", NULL);
    g_autoptr(GPtrArray) folders = list_folder(include);
    g_ptr_array_add(folders, g_strdup(include));
    for (unsigned i = 0; i < folders->len; i++) {
        g_autofree char *header = g_build_filename(folders->pdata[i], "csmith.h", NULL);
        if (g_file_test(header, G_FILE_TEST_EXISTS))
            return g_strdup(folders->pdata[i]);
    }
    return NULL;
}

csmith *csmith_find(GError **error) {
    g_autoptr(csmith) tools = g_new0(csmith, 1);
    if (!(tools->program = g_find_program_in_path("csmith")))
        fail_with(error, "csmith is not installed");
    else if (!(tools->headers = find_headers(tools->program)))
        fail_with(error, "csmith.h is not installed (libcsmith-dev)");
    else if (!(tools->clang = llvm_companion_tool("clang")))
        fail_with(error, "clang %u is not installed", llvm_major());
    else
        return g_steal_pointer(&tools);
    return NULL;
}

void csmith_free(csmith *tools) {
    g_free(tools->program);
    g_free(tools->headers);
    g_free(tools->clang);
    g_free(tools);
}

static void confine(G_GNUC_UNUSED void *context) {
    die_with_parent();
    setrlimit(RLIMIT_CPU, &(struct rlimit){TOOL_CPU_SECONDS, TOOL_CPU_SECONDS});
}

// `options` is split at spaces. Returns the standard output.
static char *run_tool(const char *scratch, const char *tool, const char *options,
                      const char *last_argument, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) words = g_strsplit(options, " ", -1);
    g_strv_builder_add(builder, tool);
    g_strv_builder_addv(builder, (const char **)words);
    g_strv_builder_add(builder, last_argument);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);

    g_autofree char *output = NULL, *complaints = NULL;
    int status;
    if (!g_spawn_sync(scratch, arguments, NULL, 0, confine, NULL, &output, &complaints, &status,
                      error))
        return NULL;
    if (status == 0)
        return g_steal_pointer(&output);
    fail_with(error, "%s failed: %.*s", tool, (int)strcspn(complaints, "\n"), complaints);
    return NULL;
}

// csmith's minimal runtime has a checksum of one instruction, but needs two headers that packages
// leave out.
static bool supply_header(const char *scratch, const char *name, const char *text, GError **error) {
    g_autofree char *path = g_build_filename(scratch, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) || write_file(path, text, -1, error);
}

GBytes *csmith_generate(const csmith *tools, const char *scratch, struct rng *rng, GError **error) {
    // As the front end wrote it, or tidied into SSA form.
    static const char *const levels[] = {"-O1 -Xclang -disable-llvm-passes",
                                         "-O1 -fno-inline-functions", "-Og"};
    if (!supply_header(scratch, "custom_stdint_x86.h", "#include <stdint.h>\n", error) ||
        !supply_header(scratch, "custom_limits.h",
                       "#include <float.h>\n#include <limits.h>\n#include <math.h>\n", error))
        return NULL;
    g_autofree char *seed = g_strdup_printf("%u", rng_below(rng, G_MAXINT));
    g_autofree char *report =
        run_tool(scratch, tools->program, SMALL_PROGRAMS " -o program.c --seed", seed, error);
    if (!report)
        return NULL;
    g_autofree char *options =
        g_strdup_printf("%s -w -fno-strict-aliasing -fno-crash-diagnostics -DCSMITH_MINIMAL -S "
                        "-emit-llvm -o - program.c -I. -I",
                        RNG_PICK(rng, levels));
    g_autofree char *text = run_tool(scratch, tools->clang, options, tools->headers, error);
    if (!text)
        return NULL;
    struct config config = config_default();
    g_snprintf(config.passes, sizeof config.passes, "default<O%u>", 1 + rng_below(rng, 3));
    g_autoptr(GBytes) program = g_bytes_new_static(text, strlen(text));
    return with_config(program, &config);
}
