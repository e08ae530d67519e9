// diverge is compiled against one version's headers, and reads what another version's library
// makes. These probes parse small samples, and compare what the C API then says with what diverge
// takes it to mean.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Fails, naming the construct, where the loaded LLVM would be misread. A construct that it does not
// parse is no obstacle, since no case can then hold it.
bool probe_c_api(GError **error);
