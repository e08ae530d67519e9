// The ring of nodes under std::list.
#include "library/runtime.h"

#define MEMBER(name) "_ZNSt8__detail15_List_node_base" name

struct link {
    struct link *next, *previous;
};

static void join(struct link *first, struct link *second) {
    first->next = second;
    second->previous = first;
}

static void list_insert(struct link *node, struct link *before) {
    join(before->previous, node);
    join(node, before);
}
EXPORT(list_insert, MEMBER("7_M_hookEPS0_"));

static void list_remove(struct link *node) {
    join(node->previous, node->next);
}
EXPORT(list_remove, MEMBER("9_M_unhookEv"));

static void list_splice(struct link *before, struct link *first, struct link *end) {
    if (before == end || first == end)
        return;
    struct link *last = end->previous;
    join(first->previous, end);
    join(before->previous, first);
    join(last, before);
}
EXPORT(list_splice, MEMBER("11_M_transferEPS0_S1_"));

static void list_reverse(struct link *head) {
    struct link *node = head;
    do {
        *node = (struct link){node->previous, node->next};
        node = node->next;
    } while (node != head);
}
EXPORT(list_reverse, MEMBER("10_M_reverseEv"));

static void list_swap(struct link *first, struct link *second) {
    struct link spare;
    join(&spare, &spare);
    list_splice(&spare, first->next, first);
    list_splice(first, second->next, second);
    list_splice(second, spare.next, &spare);
}
EXPORT(list_swap, MEMBER("4swapERS0_S1_"));
