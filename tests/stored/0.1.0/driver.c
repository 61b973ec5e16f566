int atoi(const char *text);
int printf(const char *format, ...);

int main(int argc, char **argv)
{
    printf("third: %.15f\n", (double)VARIANT(atoi(argv[argc - 1])));
    return 0;
}
