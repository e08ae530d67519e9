#include "ir/signature_group.h"

#include "ir/call_site.h"
#include "ir/instructions.h"

bool is_address_taken(LLVMValueRef function) {
    FOR_EACH_USE(use, function) {
        if (!is_callee_use(use))
            return true;
    }
    return false;
}

bool site_matches(LLVMValueRef site, LLVMValueRef function) {
    return site_type(site) == LLVMGlobalGetValueType(function) &&
           LLVMGetInstructionCallConv(site) == LLVMGetFunctionCallConv(function);
}

bool site_may_call(LLVMValueRef site, LLVMValueRef function) {
    if (LLVMIsAFunction(site_target(site)))
        return site_target(site) == function;
    return site_matches(site, function) && is_address_taken(function);
}

// A group is a connected component of this graph, whose nodes are functions and sites.
struct graph {
    GPtrArray *sites;
    GHashTable *neighbours; // From a node to an array of them.
    GHashTable *visited;
};

static void add_edge(GHashTable *edges, void *from, void *to) {
    GPtrArray *list = g_hash_table_lookup(edges, from);
    if (!list)
        g_hash_table_insert(edges, from, list = g_ptr_array_new());
    g_ptr_array_add(list, to);
}

static void join(struct graph *graph, LLVMValueRef site, LLVMValueRef function) {
    add_edge(graph->neighbours, site, function);
    add_edge(graph->neighbours, function, site);
}

static GHashTable *edges_new(void) {
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static struct graph graph_of(LLVMModuleRef module, enum shared_part shared) {
    struct graph graph = {all_sites(module, NULL), edges_new(), g_hash_table_new(NULL, NULL)};
    g_autoptr(GHashTable) address_taken = edges_new(); // By function type.
    FOR_EACH_FUNCTION(function, module) {
        if (is_address_taken(function))
            add_edge(address_taken, LLVMGlobalGetValueType(function), function);
    }
    for (unsigned i = 0; i < graph.sites->len; i++) {
        LLVMValueRef site = graph.sites->pdata[i];
        if (LLVMIsAFunction(site_target(site))) {
            join(&graph, site, site_target(site));
        } else {
            const GPtrArray *callees = g_hash_table_lookup(address_taken, site_type(site));
            for (unsigned at = 0; callees && at < callees->len; at++) {
                if (site_matches(site, callees->pdata[at]))
                    join(&graph, site, callees->pdata[at]);
            }
        }
        if (ir_is_musttail(site) &&
            (shared == SHARE_EVERYTHING || !pops_arguments(LLVMGetInstructionCallConv(site))))
            join(&graph, site, ir_function_of(site));
    }
    return graph;
}

static void graph_clear(struct graph *graph) {
    g_ptr_array_unref(graph->sites);
    g_hash_table_unref(graph->neighbours);
    g_hash_table_unref(graph->visited);
}

static void visit_neighbours(struct graph *graph, LLVMValueRef node, signature_group *group);

// A function waits in the group for its turn; a site adds its functions at once.
static void visit(struct graph *graph, LLVMValueRef node, signature_group *group) {
    if (!g_hash_table_add(graph->visited, node))
        return;
    g_ptr_array_add(LLVMIsAFunction(node) ? group->functions : group->sites, node);
    if (!LLVMIsAFunction(node))
        visit_neighbours(graph, node, group);
}

static void visit_neighbours(struct graph *graph, LLVMValueRef node, signature_group *group) {
    const GPtrArray *neighbours = g_hash_table_lookup(graph->neighbours, node);
    for (unsigned i = 0; neighbours && i < neighbours->len; i++)
        visit(graph, neighbours->pdata[i], group);
}

static signature_group *component_of(struct graph *graph, LLVMValueRef node) {
    signature_group *group = g_new(signature_group, 1);
    *group = (signature_group){g_ptr_array_new(), g_ptr_array_new()};
    visit(graph, node, group);
    for (unsigned i = 0; i < group->functions->len; i++)
        visit_neighbours(graph, group->functions->pdata[i], group);
    return group;
}

signature_group *signature_group_of(LLVMValueRef function, enum shared_part shared) {
    struct graph graph = graph_of(LLVMGetGlobalParent(function), shared);
    signature_group *group = component_of(&graph, function);
    graph_clear(&graph);
    return group;
}

GPtrArray *signature_groups(LLVMModuleRef module, enum shared_part shared) {
    struct graph graph = graph_of(module, shared);
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)signature_group_free);
    FOR_EACH_FUNCTION(function, module) {
        if (!g_hash_table_contains(graph.visited, function))
            g_ptr_array_add(groups, component_of(&graph, function));
    }
    for (unsigned i = 0; i < graph.sites->len; i++) {
        if (!g_hash_table_contains(graph.visited, graph.sites->pdata[i]))
            g_ptr_array_add(groups, component_of(&graph, graph.sites->pdata[i]));
    }
    graph_clear(&graph);
    return groups;
}

void signature_group_free(signature_group *group) {
    g_ptr_array_unref(group->functions);
    g_ptr_array_unref(group->sites);
    g_free(group);
}
