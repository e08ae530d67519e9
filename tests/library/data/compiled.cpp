// For IR that was compiled without diverge, and so calls std::string's members in libstdc++.
#include <iostream>
#include <string>

int main() {
    std::string text(20, '-'), other = "short";
    text.replace(3, 2, text.c_str() + 14).insert(1, "one, two").append(text).erase(30, 10);
    text.swap(other);
    text.reserve(40);
    text.resize(8, '!');
    text += 'x';
    std::string copy;
    copy = other;
    std::cout << text << ' ' << copy << ' ' << copy.find("two") << ' ' << copy.rfind('o') << ' '
              << copy.find_first_of(", ") << ' ' << copy.find_last_not_of("-") << ' '
              << (text.compare("short") > 0) << ' ' << 2.5 << std::endl;
}
