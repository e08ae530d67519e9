#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>

struct Doubler : std::streambuf {
    int overflow(int c) override {
        return std::cout.put(c).put(c) ? c : EOF;
    }
};

static void writing() {
    using namespace std;
    cout << 1 << ' ' << -2L << ' ' << 3u << ' ' << 2.5 << ' ' << 1e20f << ' ' << 0.1L << ' ' << true
         << boolalpha << false << endl;
    cout << hex << -1 << ' ' << short(-1) << showbase << uppercase << ' ' << 255 << oct << ' ' << 8
         << dec << nouppercase << showpos << ' ' << 7 << ' ' << 7u << noshowpos << '\n';
    cout << setfill('*') << setw(6) << 42 << left << setw(6) << "ab" << internal << setw(6) << -42
         << hex << setw(7) << 42 << dec << right << setw(3) << 'c' << string("s") << '\n';
    cout << fixed << setprecision(2) << 3.14159 << ' ' << scientific << 1234.5 << ' ' << hexfloat
         << 1.5 << defaultfloat << showpoint << ' ' << 1.0 << noshowpoint << setprecision(6)
         << '\n';
    cerr << "not shown " << 1 << endl;
    Doubler doubler;
    ostream(&doubler) << "ab" << 12 << flush;
    cout << '\n';
}

template <class T> static void read_as(const char *text) {
    std::istringstream in(text);
    T value{};
    in >> value;
    std::cout << value << '/' << in.rdstate() << ' ';
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    writing();
    for (const char *text :
         {" 12 ", "-70000", "+", "", "1.5e2x", "1e", "1e99", "99999999999999999999", "1"}) {
        read_as<short>(text);
        read_as<unsigned>(text);
        read_as<long>(text);
        read_as<float>(text);
        read_as<bool>(text);
        read_as<std::string>(text);
        std::cout << '\n';
    }
    std::stringstream both;
    both << "ff x;skip;first\n\na line that is longer than a small string\nlast";
    int number;
    char letter, piece[8];
    both >> std::hex >> number >> letter;
    both.ignore().ignore(100, ';').getline(piece, sizeof piece);
    std::cout << number << letter << piece << both.gcount() << char(both.peek() + 30) << '\n';
    for (std::string line; std::getline(both, line);)
        std::cout << '[' << line << ']';
    std::istringstream("word and more") >> piece;
    std::cout << piece;
    both.clear();
    both.seekg(50);
    std::cout << both.rdbuf() << both.str().size() << bool(std::cin >> number) << std::endl;
}
