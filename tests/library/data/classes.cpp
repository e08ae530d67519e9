#include <any>
#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <typeinfo>
#include <variant>
#include <vector>

struct Top {
    virtual ~Top() = default;
};
struct Left : virtual Top {
    int left = 1;
};
struct Right : virtual Top {
    int right = 2;
};
struct Other {
    virtual ~Other() = default;
};
struct Hidden : Other {};
struct Whole : Left, Right, private Hidden {
    Other *other() {
        return this;
    }
};
struct alignas(64) Aligned {
    int value = 5;
};

struct Failure : std::runtime_error {
    explicit Failure(const std::string &what) : runtime_error("failed: " + what) {
    }
};

static void attempt(const std::function<void()> &action) {
    try {
        action();
        std::puts("fine");
    } catch (std::logic_error copy) {
        std::printf("logic: %s\n", copy.what());
    } catch (const std::exception &e) {
        std::printf("%s: %s %d\n", typeid(e).name(), e.what(),
                    dynamic_cast<const std::runtime_error *>(&e) != nullptr);
    }
}

int main() {
    const auto whole = std::make_shared<Whole>();
    Top *top = whole.get();
    Left alone;
    std::printf("%d %d %d %d %d\n", dynamic_cast<Right *>(top)->right,
                dynamic_cast<Left *>(dynamic_cast<Right *>(top))->left,
                dynamic_cast<Hidden *>(top) != nullptr,
                dynamic_cast<Whole *>(whole->other()) != nullptr,
                dynamic_cast<Hidden *>(whole->other()) != nullptr);
    attempt([&] { (void)dynamic_cast<Right &>(alone); });
    attempt([] { throw Failure("a reason that is too long for a small string"); });
    attempt([] { throw std::overflow_error("over"); });
    attempt([] { throw std::exception(); });
    attempt([] { throw std::bad_alloc(); });
    attempt([] { std::vector<int>(3).at(7); });
    attempt([] { std::string("abc").substr(9); });
    attempt([] { std::stoi("none"); });
    attempt([] { std::stoi("99999999999"); });
    attempt([] { std::optional<int>().value(); });
    attempt([] { std::get<int>(std::variant<int, char>('c')); });
    attempt([] { std::any_cast<int>(std::any(2.5)); });
    attempt([] { std::shared_ptr<int>(std::weak_ptr<int>()).get(); });
    attempt(nullptr);
    attempt([] { std::printf("%d %s ", std::make_unique<Aligned>()->value, typeid(int).name()); });
    std::weak_ptr<Whole> weak = whole;
    thread_local std::string last = "bye";
    std::printf("%ld %s\n", weak.lock().use_count(), last.c_str());
}
