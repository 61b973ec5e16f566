extern "C" int printf(const char *, ...);

struct Name {
    unsigned code;
    Name(unsigned first) : code(first) {}
    Name(const Name &other) : code(other.code) {}
    ~Name() {}
};

struct Box {
    Name name;
    int rounds;
};

static unsigned stir(const Box &box)
{
    unsigned x = box.name.code;
    for (int i = 0; i < box.rounds; i++)
        x = x * 5 + (x >> 7);
    return x;
}

static void boxed(Name &name, const Box &other)
{
    unsigned second;
    name.code = stir(other);
    second = stir(Box{name, 90000});
    printf("%u\n", second);
}

static void apart(const Box &box)
{
    unsigned first, second;
    first = stir(box);
    second = stir(box);
    printf("%u\n", first + second);
}

int main()
{
    Name name(1);
    Box box = {Name(2), 90000};
    boxed(name, box);
    apart(box);
}
