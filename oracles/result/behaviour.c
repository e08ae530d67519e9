#include "oracles/result/behaviour.h"

char *ending_text(const struct behaviour *behaviour) {
    if (behaviour->ending == ENDED_BY_EXIT)
        return g_strdup_printf("exit status %d", behaviour->status);
    if (behaviour->ending == ENDED_BY_HANG)
        return g_strdup("a hang");
    const char *name = sigabbrev_np(behaviour->status);
    return name ? g_strconcat("SIG", name, NULL) : g_strdup_printf("signal %d", behaviour->status);
}
