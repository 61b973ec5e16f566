/* Each rank runs a loop that the other does not. */
#include <mpi.h>
#include <stdio.h>

enum { COUNT = 2000 };
static long cells[COUNT];

static void squares(void)
{
    for (int i = 0; i < COUNT; i++)
        cells[i] = (long)i * i;
}

static void prefixes(void)
{
    for (int i = 1; i < COUNT; i++)
        cells[i] = cells[i - 1] + i;
}

int main(int argc, char **argv)
{
    int rank;
    long total;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        squares();
    else
        prefixes();
    MPI_Reduce(&cells[COUNT - 1], &total, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%ld\n", total);
    return MPI_Finalize();
}
