/* A library for host.c. */
void shift(int *values, int count);

void shift(int *values, int count)
{
    for (int i = 1; i < count; i++)
        values[i] = values[i - 1] + 1; /* carried */
}
