/* Prints the lines of standard input that nearly contain a phrase, with their numbers. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 512, LONGEST_PHRASE = 100 };

/* The fewest edits that turn the phrase into some part of the line. */
static int distance(const char *phrase, int length, const char *line)
{
    int column[LONGEST_PHRASE + 1], least = length;
    for (int i = 0; i <= length; i++)
        column[i] = i;
    for (; *line; line++) {
        int letter = tolower((unsigned char)*line), diagonal = 0;
        for (int i = 1; i <= length; i++) {
            int edits = diagonal + (phrase[i - 1] != letter);
            diagonal = column[i];
            if (column[i] + 1 < edits)
                edits = column[i] + 1;
            if (column[i - 1] + 1 < edits)
                edits = column[i - 1] + 1;
            column[i] = edits;
        }
        if (column[length] < least)
            least = column[length];
    }
    return least;
}

int main(int argc, char **argv)
{
    if (argc != 3 || strlen(argv[1]) > LONGEST_PHRASE) {
        fprintf(stderr, "usage: filter PHRASE EDITS\n");
        return 2;
    }
    const char *phrase = argv[1];
    int length = (int)strlen(phrase), allowed = atoi(argv[2]);
    char line[LONGEST_LINE];
    long number = 0, matches = 0;

    while (fgets(line, sizeof line, stdin)) {
        number++;
        int edits = distance(phrase, length, line);
        if (edits <= allowed) {
            matches++;
            printf("%ld:%d:%s", number, edits, line);
        }
    }
    printf("%ld of %ld lines\n", matches, number);
    return 0;
}
