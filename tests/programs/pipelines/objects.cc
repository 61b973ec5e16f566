/* C++ objects that go from stage to stage. */
// run: 40
// other: 0, 1, 2, 300
// find: by_lines pipeline
// find: records pipeline
// find: reused pipeline
// trap: viewed
// apply: pipeline
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

static unsigned stretch(std::string_view text)
{
    unsigned key = 7;
    for (int round = 0; round < 60; round++)
        for (char c : text)
            key = key * 33 + key % 5 + static_cast<unsigned>(c);
    return key;
}

static std::string encode(const std::string &text)
{
    return std::to_string(stretch(text));
}

static unsigned by_lines(std::istream &in)
{
    std::string line;
    unsigned digest = 0;
    while (std::getline(in, line)) {
        if (line[0] == '!')
            return digest;
        const auto coded = encode(line);
        digest = digest * 31 + static_cast<unsigned>(coded.back() + line[0]);
    }
    return digest + static_cast<unsigned>(line.size());
}

struct Record {
    std::string name;
    std::vector<unsigned> keys;
};

static Record parse(const std::string &line)
{
    Record record{line, {}};
    record.keys.push_back(stretch(line));
    return record;
}

static unsigned records(std::istream &in)
{
    unsigned digest = 0;
    for (;;) {
        std::string line;
        if (!std::getline(in, line))
            break;
        Record record = parse(line);
        digest = digest * 31 + record.keys[0] + static_cast<unsigned>(record.name.size());
    }
    return digest;
}

static unsigned reused(std::istream &in)
{
    std::string line;
    std::vector<unsigned> keys;
    unsigned digest = 0;
    while (std::getline(in, line)) {
        keys.clear();
        keys.push_back(stretch(line));
        for (unsigned key : keys)
            digest = digest * 31 + key;
    }
    return digest;
}

static unsigned viewed(std::istream &in)
{
    std::string line;
    unsigned digest = 0;
    while (std::getline(in, line)) {
        std::string_view rest(line);
        if (rest.size() > 300)
            break;
        unsigned key = stretch(rest);
        digest = digest * 31 + key;
    }
    return digest;
}

int main(int argc, char **argv)
{
    std::string text;
    for (int i = 0; i < (argc > 1 ? std::atoi(argv[1]) : 10); i++)
        text += (i == 200 ? "!" : "") + std::to_string(i) + std::string(static_cast<size_t>(4 + i % 20), 'x') + "\n";
    std::istringstream first(text), second(text), third(text), fourth(text);
    std::printf("%u\n", by_lines(first));
    std::printf("%u\n", records(second));
    std::printf("%u\n", reused(third));
    std::printf("%u\n", viewed(fourth));
}
