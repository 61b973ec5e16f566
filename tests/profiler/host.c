/* Calls part.c, which is linked with it, or lies in the shared object that its argument names. */
#include <dlfcn.h>
#include <stdio.h>

__attribute__((weak)) void shift(int *values, int count);

int main(int argc, char **argv)
{
    int values[9] = {1};
    void *library = argc > 1 ? dlopen(argv[1], RTLD_NOW) : NULL;
    void (*call)(int *, int) = library ? dlsym(library, "shift") : shift;
    call(values, 9);
    if (library)
        dlclose(library);
    printf("%d\n", values[8]);
    return 0;
}
