#include "oracles/check/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/futex.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    OWN_PID = 0x7ffffff1,      // Stands in the filter for the child's, which is not known yet.
    WRITE_LIMIT = 1 << 30,     // Bytes of report, and of diagnostics.
    MOST_INSTRUCTIONS = 256,   // Of the filter.
    FALLBACK_LAST_FD = 1 << 12 // For kernels without close_range.
};

// None of these can block, so a limit on CPU time is enough to end the child.
static const int allowed_calls[] = {
    SCMP_SYS(brk),        SCMP_SYS(munmap),         SCMP_SYS(mremap),      SCMP_SYS(mprotect),
    SCMP_SYS(madvise),    SCMP_SYS(rt_sigaction),   SCMP_SYS(sigaltstack), SCMP_SYS(rt_sigreturn),
    SCMP_SYS(setitimer),  SCMP_SYS(rt_sigprocmask), SCMP_SYS(getpid),      SCMP_SYS(gettid),
    SCMP_SYS(getrusage),  SCMP_SYS(clock_gettime),  SCMP_SYS(getrandom),   SCMP_SYS(write),
    SCMP_SYS(writev),     SCMP_SYS(pread64),        SCMP_SYS(lseek),       SCMP_SYS(close),
    SCMP_SYS(exit_group),
};

// Whatever is in neither list fails with EPERM, which libraries that only look around survive.
static const int fatal_calls[] = {
    SCMP_SYS(creat), SCMP_SYS(mkdir),  SCMP_SYS(mkdirat), SCMP_SYS(fork),     SCMP_SYS(vfork),
    SCMP_SYS(clone), SCMP_SYS(clone3), SCMP_SYS(execve),  SCMP_SYS(execveat), SCMP_SYS(socket),
};

static struct sock_filter filter[MOST_INSTRUCTIONS];
static unsigned short filter_length;
static bool is_confined;
static uint64_t first_size; // Of the address space, as the sandbox was entered.
static struct rlimit address_space;
static rlim_t widest;
static int first_closed = PEER_FD;

static int add_rules(scmp_filter_ctx rules) {
    // As a tree, because the kernel traces the filter for every call there is as it installs it.
    int failed = seccomp_attr_set(rules, SCMP_FLTATR_CTL_OPTIMIZE, 2);
    for (size_t i = 0; i < G_N_ELEMENTS(allowed_calls); i++)
        failed |= seccomp_rule_add(rules, SCMP_ACT_ALLOW, allowed_calls[i], 0);
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_calls); i++)
        failed |= seccomp_rule_add(rules, SCMP_ACT_KILL_PROCESS, fatal_calls[i], 0);
    for (int access = O_WRONLY; access <= O_RDWR; access++)
        failed |= seccomp_rule_add(rules, SCMP_ACT_KILL_PROCESS, SCMP_SYS(openat), 1,
                                   SCMP_A2(SCMP_CMP_MASKED_EQ, O_ACCMODE, access));
    failed |= seccomp_rule_add(rules, SCMP_ACT_ALLOW, SCMP_SYS(mmap), 1,
                               SCMP_A3(SCMP_CMP_MASKED_EQ, MAP_ANONYMOUS, MAP_ANONYMOUS));
    for (int sends = 0; sends <= 1; sends++)
        failed |=
            seccomp_rule_add(rules, SCMP_ACT_ALLOW, sends ? SCMP_SYS(sendto) : SCMP_SYS(recvfrom),
                             1, SCMP_A0(SCMP_CMP_EQ, PEER_FD, 0));
    failed |= seccomp_rule_add(rules, SCMP_ACT_ALLOW, SCMP_SYS(futex), 1,
                               SCMP_A1(SCMP_CMP_EQ, FUTEX_WAKE_PRIVATE, 0));
    failed |= seccomp_rule_add(rules, SCMP_ACT_ALLOW, SCMP_SYS(prlimit64), 2,
                               SCMP_A0(SCMP_CMP_EQ, 0, 0), SCMP_A1(SCMP_CMP_EQ, RLIMIT_AS, 0));
    return failed | seccomp_rule_add(rules, SCMP_ACT_ALLOW, SCMP_SYS(tgkill), 1,
                                     SCMP_A0(SCMP_CMP_EQ, OWN_PID, 0));
}

void sandbox_prepare(void) {
    if (filter_length)
        return;
    scmp_filter_ctx rules = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    const int exported = memfd_create("filter", MFD_CLOEXEC);
    if (rules && add_rules(rules) == 0 && seccomp_export_bpf(rules, exported) == 0) {
        const ssize_t size = pread(exported, filter, sizeof filter, 0);
        filter_length = size > 0 && size < (ssize_t)sizeof filter ? size / sizeof *filter : 0;
    }
    close(exported);
    seccomp_release(rules);
}

static uint64_t address_space_in_use(void) {
    char pages[32] = "";
    const int statm = open("/proc/self/statm", O_RDONLY);
    const bool known = read(statm, pages, sizeof pages - 1) > 0;
    close(statm);
    return known ? strtoull(pages, NULL, 10) * getpagesize() : 0;
}

// A lower limit that is already in force stays.
static void lower_limit(int resource, uint64_t value) {
    setrlimit(resource, &(struct rlimit){value, value});
}

void sandbox_widen(void) {
    address_space.rlim_cur = widest;
    setrlimit(RLIMIT_AS, &address_space);
}

bool sandbox_keep_peer(int socket) {
    first_closed = PEER_FD + 1;
    return dup2(socket, PEER_FD) == PEER_FD;
}

static void limit_growth(uint64_t memory, uint64_t reserve) {
    if (!is_confined) {
        first_size = address_space_in_use();
        getrlimit(RLIMIT_AS, &address_space);
        address_space.rlim_max = MIN(address_space.rlim_cur, first_size + memory + reserve);
    }
    widest = MIN(address_space.rlim_max, first_size + memory + reserve);
    address_space.rlim_cur = MIN(widest, first_size + memory);
    setrlimit(RLIMIT_AS, &address_space);
}

bool sandbox_enter(uint64_t memory, uint64_t reserve) {
    limit_growth(memory, reserve);
    if (is_confined)
        return true;
    lower_limit(RLIMIT_FSIZE, WRITE_LIMIT);
    lower_limit(RLIMIT_CORE, 0);
    prctl(PR_SET_DUMPABLE, 0); // A core handler behind a pipe ignores the limit.

    close(STDIN_FILENO);
    if (close_range(first_closed, ~0U, 0) != 0) {
        for (int fd = first_closed; fd <= FALLBACK_LAST_FD; fd++)
            close(fd);
    }

    struct sock_filter own[MOST_INSTRUCTIONS];
    for (unsigned i = 0; i < filter_length; i++) {
        own[i] = filter[i];
        own[i].k = filter[i].k == OWN_PID ? (uint32_t)getpid() : filter[i].k;
    }
    is_confined =
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){filter_length, own}) == 0;
    return is_confined;
}
