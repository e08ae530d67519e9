#include <algorithm>
#include <cstdio>
#include <deque>
#include <list>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

static unsigned next_random() {
    static unsigned state = 1;
    return (state = state * 1103515245 + 12345) >> 16;
}

// The black height, or -1 if a rule of red-black trees is broken.
static int height(const std::_Rb_tree_node_base *node) {
    if (!node)
        return 0;
    for (const auto *child : {node->_M_left, node->_M_right}) {
        if (child && (child->_M_parent != node ||
                      (child->_M_color == std::_S_red && node->_M_color == std::_S_red)))
            return -1;
    }
    const int left = height(node->_M_left);
    return left < 0 || left != height(node->_M_right) ? -1 : left + node->_M_color;
}

static void trees() {
    std::multiset<int> numbers;
    unsigned sum = 0, broken = 0;
    for (int i = 0; i < 900; i++) {
        const int key = next_random() % 60;
        if (next_random() % 8 < (i / 150 % 2 ? 1 : 6))
            numbers.insert(key);
        else if (auto found = numbers.lower_bound(key); !numbers.empty())
            numbers.erase(found == numbers.end() ? --found : found);
        broken += height(numbers.end()._M_node->_M_parent) < 0;
        for (auto at = numbers.rbegin(); i % 20 == 0 && at != numbers.rend(); ++at)
            sum = sum * 31 + *at;
        sum += numbers.empty() ? 0 : *numbers.begin();
    }
    std::printf("%u %u\n", sum, broken);
}

int main() {
    trees();
    std::unordered_map<std::string, int> counts;
    for (int i = 0; i < 70; i++)
        counts[std::string(i % 11, 'k') + std::to_string(i % 3)] += i;
    for (const auto &[key, count] : counts)
        std::printf("%s=%d ", key.c_str(), count);
    std::printf("%zu\n", counts.bucket_count());

    std::list<int> first = {5, 1, 4}, second = {9, 2}, none;
    first.splice(++first.begin(), second, second.begin());
    first.reverse();
    first.swap(none);
    none.sort();
    none.merge(second);
    none.pop_front();
    std::deque<int> queue(none.begin(), none.end());
    std::stable_sort(queue.begin(), queue.end(), [](int a, int b) { return a % 2 < b % 2; });
    for (int value : queue)
        std::printf("%d ", value);

    std::string text = "a short text";
    text.replace(2, 5, text.c_str() + 8).insert(0, text).append(text, 3, 4).erase(1, 2);
    text = "now " + text;
    std::printf("%s %zu %d\n", text.c_str(), text.rfind("ex"), std::stoi("-17 apples"));
}
