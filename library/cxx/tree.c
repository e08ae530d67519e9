// The red-black tree under std::map and std::set. Its header node is red, has the root for its
// parent, and has the first and the last node for its children. The root's parent is the header.
#include "library/runtime.h"

enum color { RED, BLACK };
enum side { LEFT, RIGHT };

struct node {
    enum color color;
    struct node *parent, *child[2];
};

static bool is_red(const struct node *node) {
    return node && node->color == RED;
}

static bool is_header(const struct node *node) {
    return is_red(node) && node->parent->parent == node;
}

static enum side side_of(const struct node *node) {
    return node->parent->child[RIGHT] == node;
}

static struct node *outermost(struct node *node, enum side side) {
    while (node->child[side])
        node = node->child[side];
    return node;
}

// The header, if there is none.
static struct node *neighbour(struct node *node, enum side side) {
    if (node->child[side])
        return outermost(node->child[side], !side);
    while (!is_header(node->parent) && side_of(node) == side)
        node = node->parent;
    return node->parent;
}

static struct node *tree_next(struct node *node) {
    return neighbour(node, RIGHT);
}
EXPORT(tree_next, "_ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base "
                  "_ZSt18_Rb_tree_incrementPKSt18_Rb_tree_node_base");

static struct node *tree_previous(struct node *node) {
    return is_header(node) ? node->child[RIGHT] : neighbour(node, LEFT);
}
EXPORT(tree_previous, "_ZSt18_Rb_tree_decrementPSt18_Rb_tree_node_base "
                      "_ZSt18_Rb_tree_decrementPKSt18_Rb_tree_node_base");

static void attach(struct node *parent, enum side side, struct node *child) {
    parent->child[side] = child;
    if (child)
        child->parent = parent;
}

// Gives `heir` the place that `node` has under its parent.
static void hand_over(struct node *header, const struct node *node, struct node *heir) {
    if (node->parent != header) {
        attach(node->parent, side_of(node), heir);
        return;
    }
    header->parent = heir;
    if (heir)
        heir->parent = header;
}

// Moves a node down to one side, and its child from the other side up.
static void rotate(struct node *header, struct node *node, enum side side) {
    struct node *risen = node->child[!side];
    hand_over(header, node, risen);
    attach(node, !side, risen->child[side]);
    attach(risen, side, node);
}

static void tree_insert(bool on_the_left, struct node *node, struct node *parent,
                        struct node *header) {
    const enum side side = on_the_left ? LEFT : RIGHT;
    *node = (struct node){RED, parent, {NULL, NULL}};
    if (parent == header) {
        header->parent = header->child[LEFT] = header->child[RIGHT] = node;
    } else {
        parent->child[side] = node;
        if (header->child[side] == parent)
            header->child[side] = node;
    }
    while (node->parent != header && is_red(node->parent)) {
        struct node *above = node->parent->parent;
        const enum side branch = side_of(node->parent);
        above->color = RED;
        if (is_red(above->child[!branch])) {
            above->child[LEFT]->color = above->child[RIGHT]->color = BLACK;
            node = above;
            continue;
        }
        if (side_of(node) != branch)
            rotate(header, node->parent, branch);
        above->child[branch]->color = BLACK;
        rotate(header, above, !branch);
        break;
    }
    header->parent->color = BLACK;
}
EXPORT(tree_insert, "_ZSt29_Rb_tree_insert_and_rebalancebPSt18_Rb_tree_node_baseS0_RS_");

// Paths through this side of `parent` have lost a black node.
static void restore_height(struct node *header, struct node *parent, enum side side) {
    while (parent != header && !is_red(parent->child[side])) {
        if (is_red(parent->child[!side])) {
            parent->child[!side]->color = BLACK;
            parent->color = RED;
            rotate(header, parent, side);
        }
        struct node *sibling = parent->child[!side];
        if (!is_red(sibling->child[LEFT]) && !is_red(sibling->child[RIGHT])) {
            sibling->color = RED;
            side = side_of(parent);
            parent = parent->parent;
            continue;
        }
        if (!is_red(sibling->child[!side])) {
            rotate(header, sibling, !side);
            sibling = parent->child[!side];
        }
        sibling->color = parent->color;
        parent->color = sibling->child[!side]->color = BLACK;
        rotate(header, parent, side);
        return;
    }
    struct node *top = parent == header ? header->parent : parent->child[side];
    if (top)
        top->color = BLACK;
}

static struct node *tree_remove(struct node *node, struct node *header) {
    for (int side = LEFT; side <= RIGHT; side++) {
        if (header->child[side] == node)
            header->child[side] = neighbour(node, !side);
    }
    // A node with two children is replaced by the next, which has at most one.
    struct node *taken = node->child[LEFT] && node->child[RIGHT] ? tree_next(node) : node;
    struct node *parent = taken->parent;
    const enum side side = side_of(taken);
    const enum color lost = taken->color;
    hand_over(header, taken, taken->child[taken->child[LEFT] ? LEFT : RIGHT]);
    if (taken != node) {
        hand_over(header, node, taken);
        attach(taken, LEFT, node->child[LEFT]);
        attach(taken, RIGHT, node->child[RIGHT]);
        taken->color = node->color;
        parent = parent == node ? taken : parent;
    }
    if (lost == BLACK)
        restore_height(header, parent, side);
    return node;
}
EXPORT(tree_remove, "_ZSt28_Rb_tree_rebalance_for_erasePSt18_Rb_tree_node_baseRS_");
