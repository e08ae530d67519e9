#include "harness/campaign/driver/afl.h"

#include "harness/campaign/folder.h"
#include "mutators/plugin/protocol.h"
#include "support/error.h"
#include "support/paths.h"

#include <fcntl.h>
#include <math.h>
#include <sys/shm.h>
#include <unistd.h>

// A larger corpus is sampled, so that a campaign of any age starts at once.
enum { STARTING_LIMIT = 2000 };

// The checks have limits of their own. This wall-clock one only catches a worker that is stuck.
#define TIMEOUT_MILLISECONDS "600000"

static const char *const settings[][2] = {
    {"AFL_CUSTOM_MUTATOR_ONLY", "1"},
    {"AFL_DISABLE_TRIM", "1"},
    {"AFL_FAST_CAL", "1"},
    {"AFL_FORKSRV_INIT_TMOUT", TIMEOUT_MILLISECONDS},
    {"AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES", "1"},
    {"AFL_MAP_SIZE", "65536"},
    {"AFL_NO_AFFINITY", "1"},
    {"AFL_NO_UI", "1"},
    {"AFL_SKIP_BIN_CHECK", "1"},
    {"AFL_SKIP_CPUFREQ", "1"},
    {"AFL_SYNC_TIME", "1"},
    {"AFL_TESTCACHE_SIZE", "8"},
};

bool afl_find(struct afl_setup *setup, GError **error) {
    setup->program = g_find_program_in_path("afl-fuzz");
    if (!setup->program)
        return fail_with(error, "afl-fuzz is not on the PATH: install AFL++ (apt install afl++)");
    g_autofree char *plugin = plugin_path("afl-mutator.so");
    setup->descriptors[2] = open(plugin, O_RDONLY | O_CLOEXEC);
    return setup->descriptors[2] >= 0 ||
           fail_with(error, "cannot open the AFL++ plug-in %s: %s", plugin, g_strerror(errno));
}

void afl_setup_clear(struct afl_setup *setup) {
    g_free(setup->program);
    g_free(setup->scratch);
}

void afl_claim_node(struct afl_setup *setup, const char *folder, const char *node, bool alone) {
    // AFL++ allows only short names, of few kinds of character.
    g_snprintf(setup->prefix, sizeof setup->prefix, "%08x-",
               (unsigned)case_hash(node, strlen(node)));
    setup->scratch = g_build_filename(folder, "nodes", node, "scratch", NULL);
    remove_tree(setup->scratch);
    g_autofree char *root = g_build_filename(folder, "afl", NULL);
    g_autoptr(GPtrArray) instances = list_folder(root);
    for (unsigned i = 0; i < instances->len; i++) {
        g_autofree char *name = g_path_get_basename(instances->pdata[i]);
        if (alone || g_str_has_prefix(name, setup->prefix))
            remove_tree(instances->pdata[i]);
    }
}

struct ticket {
    double draw;
    uint64_t hash;
};

static int by_draw(const void *left, const void *right) {
    const struct ticket *a = left, *b = right;
    return (a->draw > b->draw) - (a->draw < b->draw);
}

// The parents in a random order that favours quick ones, and those that reached new blocks.
static GArray *draw_parents(const struct shared_state *shared, struct rng *rng) {
    GArray *tickets = g_array_new(false, false, sizeof(struct ticket));
    for (unsigned i = 0; i < CASE_SLOTS; i++) {
        const struct measured_case *parent = &shared->cases[i].measured;
        if (!shared->cases[i].serial || !parent->is_parent)
            continue;
        double uniform = (rng_below(rng, G_MAXINT) + 1.0) / G_MAXINT;
        struct ticket ticket = {-log(uniform) / parent_worth(parent), parent->hash};
        g_array_append_val(tickets, ticket);
    }
    g_array_sort(tickets, by_draw);
    return tickets;
}

// False where the corpus has lost the file. Not every file system has hard links.
static bool place_input(const char *folder, uint64_t hash, const char *input) {
    g_autofree char *path = corpus_path(folder, hash), *text = NULL;
    size_t size;
    return link(path, input) == 0 ||
           (g_file_get_contents(path, &text, &size, NULL) && write_file(input, text, size, NULL));
}

static bool fill_inputs(struct shared_state *shared, struct job_state *job, const char *inputs,
                        struct rng *rng, GError **error) {
    g_autofree char *first = g_build_filename(inputs, "no-parent", NULL);
    remove_tree(inputs);
    if (!write_file(first, NO_PARENT, -1, error))
        return false;
    job->starting_count = 1;
    g_autoptr(GArray) tickets = draw_parents(shared, rng);
    for (unsigned i = 0; i < tickets->len && job->starting_count < STARTING_LIMIT; i++) {
        g_autofree char *input = g_strdup_printf("%s/%u", inputs, i);
        job->starting_count +=
            place_input(shared->folder, g_array_index(tickets, struct ticket, i).hash, input);
    }
    return true;
}

static GStrv afl_environment(unsigned job, const char *executable) {
    GStrv environment = g_get_environ();
    // Settings meant for the user's other fuzzing would break ours.
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "AFL_") || g_str_has_suffix(*name, "SAN_OPTIONS"))
            environment = g_environ_unsetenv(environment, *name);
    for (unsigned i = 0; i < G_N_ELEMENTS(settings); i++)
        environment = g_environ_setenv(environment, settings[i][0], settings[i][1], true);
    // By descriptor, because AFL++ splits this path at commas, colons and semicolons.
    g_autofree char *plugin = g_strdup_printf("/proc/self/fd/%d", PLUGIN_DESCRIPTOR);
    g_autofree char *number = g_strdup_printf("%u", job);
    environment = g_environ_setenv(environment, "AFL_CUSTOM_MUTATOR_LIBRARY", plugin, true);
    environment = g_environ_setenv(environment, EXECUTABLE_VARIABLE, executable, true);
    return g_environ_setenv(environment, JOB_VARIABLE, number, true);
}

bool afl_start(struct afl_setup *setup, struct shared_state *shared, unsigned job,
               struct service *service, GError **error) {
    struct job_state *state = &shared->job_states[job];
    g_autofree char *root = g_build_filename(shared->folder, "afl", NULL);
    if (*state->instance) {
        g_autofree char *previous = g_build_filename(root, state->instance, NULL);
        remove_tree(previous);
    }
    // Others remember how far they have synced by an instance's name, so it is never used twice.
    g_snprintf(state->instance, sizeof state->instance, "%s%u-%06x", setup->prefix, job,
               g_random_int() >> 8);
    state->answers = state->proposal = 0;
    state->retired = state->producing = false;
    g_autofree char *inputs = g_strdup_printf("%s/inputs-%u", setup->scratch, job);
    if (!make_folder(root, error) || !fill_inputs(shared, state, inputs, &setup->rng, error))
        return false;

    g_autofree char *executable = own_executable();
    g_autofree char *seed = g_strdup_printf("%u", rng_below(&setup->rng, G_MAXINT));
    g_auto(GStrv) environment = afl_environment(job, executable);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, setup->program, "-i", inputs, "-o", root, "-S",
                            state->instance, "-s", seed, "-p", "explore", "-t",
                            TIMEOUT_MILLISECONDS, "--", executable, "internal", "work", NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return service_start(service, arguments, environment, setup->descriptors, error);
}

void afl_release_memory(pid_t pid) {
    struct shm_info table;
    int last = shmctl(0, SHM_INFO, (struct shmid_ds *)&table);
    for (int index = 0; index <= last; index++) {
        struct shmid_ds segment;
        int id = shmctl(index, SHM_STAT, &segment);
        if (id >= 0 && segment.shm_cpid == pid && segment.shm_perm.__key == IPC_PRIVATE &&
            segment.shm_perm.cuid == geteuid())
            shmctl(id, IPC_RMID, NULL);
    }
}

void afl_tidy(const struct shared_state *shared, unsigned job) {
    const char *instance = shared->job_states[job].instance;
    g_autofree char *queue = g_build_filename(shared->folder, "afl", instance, "queue", NULL);
    if (*instance)
        remove_tree(queue);
}
