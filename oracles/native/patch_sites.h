// What the runtime must know of stack maps, patch points and statepoints with patch bytes. A real
// one knows it by their ids, and so does ours.
#pragma once

#include "ir/libllvm/llvm.h"

// Makes the least changes that let the runtime take each site: an id that no other kind of site
// has, a byte of its own for a breakpoint, and no patch bytes in place of an indirect call.
void prepare_patch_sites(LLVMModuleRef module);

// Prepares the sites, and returns their list for dv_set_traps. With `trusts_live_outs`, the runtime
// overwrites registers that a patch point's record does not call live.
char *list_patch_sites(LLVMModuleRef module, bool trusts_live_outs);
