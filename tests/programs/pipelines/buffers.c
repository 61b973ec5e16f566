/* Buffers as real programs keep them, loops that are left by a jump, and stages in another order than the text's. */
// run: 40
// other: 0, 1, 2, 23, 300
// other: ulimit -n 200; {} 500
// find: by_lines pipeline
// find: cut_lines pipeline
// find: by_goto pipeline
// find: endless pipeline
// find: from_switch pipeline
// find: counted_after pipeline
// find: progress pipeline
// find: in_context pipeline
// find: behind_context pipeline
// find: in_statics pipeline
// find: own_scratch pipeline
// find: over_files pipeline/loop
// trap: stale_line
// trap: last_line
// trap: pointer_in_context
// trap: before_break
// trap: kept_tail
// trap: only_closed
// refuse: reports_rest pipeline
// refuse: reports_token pipeline
// apply: pipeline
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned churn(unsigned x)
{
    for (int k = 0; k < 400; k++)
        x = x * 69069 + x % 7;
    return x;
}

static unsigned stretch(const char *text)
{
    unsigned key = 7;
    for (; *text; text++)
        key = key * 33 + *text;
    return churn(key);
}

static FILE *lines_of(int n)
{
    FILE *file = tmpfile();
    for (int i = 0; i < n; i++)
        fprintf(file, "%s%d:%0*d\n", i == 200 ? "!" : "", i, 3 + i * 7 % 30 + (i == 17) * 300, i);
    rewind(file);
    return file;
}

static int by_lines(FILE *in)
{
    char *line = NULL;
    size_t room = 0;
    unsigned mark = 1, digest = 0;
    while (getline(&line, &room, in) > 0) {
        int length = (int)strlen(line);
        if (line[0] == '!') {
            printf("bad line of %d after %u: %s", length, digest, line);
            free(line);
            return length;
        }
        mark = mark * 3 + 1;
        unsigned key = stretch(line);
        digest = digest * 31 + mark + key;
        mark ^= mark >> 4;
    }
    free(line);
    return (int)(digest >> 1);
}

static unsigned cut_lines(FILE *in)
{
    char *line = NULL;
    size_t room = 0;
    unsigned digest = 0;
    for (;;) {
        ssize_t length = getline(&line, &room, in);
        if (length == -1)
            break;
        char *colon = strchr(line, ':');
        if (!colon)
            continue;
        *colon = 0;
        unsigned key = stretch(colon + 1);
        digest = digest * 31 + key + (unsigned)atoi(line);
    }
    free(line);
    return digest;
}

static unsigned stale_line(FILE *in)
{
    char *line = calloc(1, 8);
    size_t room = 8;
    unsigned digest = 0;
    while (!feof(in)) {
        if (getline(&line, &room, in) < 0)
            digest++;
        unsigned key = stretch(line);
        digest = digest * 31 + key;
    }
    free(line);
    return digest;
}

static unsigned last_line(FILE *in)
{
    char *line = NULL;
    size_t room = 0;
    unsigned digest = 0;
    for (int i = 0; i < 20 && getline(&line, &room, in) > 0; i++) {
        unsigned key = stretch(line);
        digest = digest * 31 + key;
    }
    digest += digest ? (unsigned)strlen(line) : 0;
    free(line);
    return digest;
}

static unsigned by_goto(int n)
{
    unsigned state = 1, digest = 0;
    for (int i = 0; i < n; i++) {
        state = state * 69069 + (state >> 9);
        for (int bit = 0; bit < 3; bit++)
            if (i + bit == 100)
                goto out;
        unsigned value = churn(state);
        digest = digest * 31 + value;
    }
    digest++;
out:
    return digest + state;
}

static unsigned endless(FILE *in)
{
    unsigned digest = 0;
    for (;;) {
        char line[400];
        if (!fgets(line, sizeof line, in))
            return digest;
        if (line[0] == '!')
            return digest + (unsigned)strlen(line);
        unsigned key = stretch(line);
        digest = digest * 31 + key;
    }
}

static unsigned from_switch(FILE *in)
{
    unsigned digest = 0;
    for (int c; (c = getc(in)) != EOF;) {
        switch (c) {
        case '!':
            printf("stops at %u\n", digest);
            return 1;
        case ':':
            c = 0;
        }
        unsigned key = churn((unsigned)c);
        digest = digest * 31 + key;
    }
    return digest;
}

static unsigned before_break(int n)
{
    unsigned state = 1;
    for (int i = 0; i < n; i++) {
        state = state * 69069 + (state >> 9);
        if (i == 100) {
            puts("enough");
            break;
        }
        unsigned value = churn(state);
        printf("%u\n", value % 10);
    }
    return state;
}

static unsigned counted_after(int n)
{
    unsigned offset = 0, digest = 0;
    for (int i = 0; i < n; i++) {
        unsigned length = 1 + (unsigned)i % 5;
        unsigned value = churn(offset + length);
        offset = offset * 3 + length;
        digest = digest * 31 + value;
    }
    return digest + offset;
}

static unsigned progress(int n)
{
    unsigned state = 1;
    for (int i = 0; i < n; i++) {
        if (i % 16 == 0)
            printf("at %d\n", i);
        state = state * 69069 + (state >> 9);
        unsigned value = churn(state);
        if (value % 8 == 0)
            printf("%u\n", value);
    }
    return state;
}

enum { BLOCK = 16 };

struct coder {
    int left, length, size;
    unsigned state, level, check;
    unsigned in[BLOCK], out[2 * BLOCK];
    const unsigned *next;
};

static int coder_read(struct coder *c)
{
    if (c->left-- <= 0)
        return 0;
    c->length = BLOCK - c->left % 3;
    for (int i = 0; i < c->length; i++)
        c->in[i] = c->state = c->state * 69069 + 1;
    return 1;
}

static void coder_pack(struct coder *c)
{
    c->size = c->length;
    for (int i = 0; i < c->size; i++)
        c->out[i] = churn(c->in[i] + c->level);
}

static void coder_write(struct coder *c)
{
    for (int i = 0; i < c->size; i++)
        c->check = c->check * 31 + c->out[i];
}

static unsigned in_context(int n)
{
    struct coder coder = {.left = n / 4, .state = 1, .level = 3};
    while (coder_read(&coder)) {
        coder_pack(&coder);
        coder_write(&coder);
    }
    return coder.check + coder.state;
}

static unsigned pointer_in_context(int n)
{
    struct coder coder = {.left = n / 4, .state = 1};
    while (coder_read(&coder)) {
        coder.next = coder.in + coder.left % 2;
        unsigned value = churn(*coder.next) + churn(coder.next[1]);
        coder.check = coder.check * 31 + value;
    }
    return coder.check;
}

typedef struct {
    int left, width;
    unsigned state, check, *in, *out;
} Job;

static int job_read(Job *job)
{
    for (int i = 0; i < job->width; i++)
        job->in[i] = job->state = job->state * 69069 + 1;
    return job->left-- > 0;
}

static void job_pack(const Job *job)
{
    for (int i = 0; i < job->width; i++)
        job->out[i] = churn(job->in[i]);
}

static void job_write(Job *job)
{
    for (int i = 0; i < job->width; i++)
        job->check = job->check * 31 + job->out[i];
}

static void behind_context(Job *job)
{
    while (job_read(job)) {
        job_pack(job);
        job_write(job);
    }
}

static unsigned raw[BLOCK], packed[BLOCK], drawn = 1, total;

static void fill_raw(void)
{
    for (int i = 0; i < BLOCK; i++)
        raw[i] = drawn = drawn * 69069 + (drawn >> 9);
}

static void pack_raw(void)
{
    for (int i = 0; i < BLOCK; i++)
        packed[i] = churn(raw[i]);
}

static void add_packed(void)
{
    for (int i = 0; i < BLOCK; i++)
        total = total * 31 + packed[i];
}

static unsigned in_statics(int n)
{
    for (int i = 0; i < n / 4; i++) {
        fill_raw();
        pack_raw();
        add_packed();
    }
    return total;
}

static unsigned shuffled(unsigned x)
{
    static unsigned table[8];
    for (int i = 0; i < 8; i++)
        table[i] = x = churn(x);
    return table[x % 8];
}

static unsigned own_scratch(int n)
{
    unsigned state = 1, digest = 0;
    for (int i = 0; i < n / 2; i++) {
        state = state * 69069 + (state >> 9);
        unsigned value = shuffled(state);
        digest = digest * 31 + value;
    }
    return digest;
}

static unsigned over_files(const char *name, int n)
{
    unsigned digest = 0;
    for (int i = 0; i < n / 5; i++) {
        FILE *file = fopen(name, "rb");
        if (!file)
            continue;
        unsigned sum = (unsigned)i;
        for (int k = 0; k < 30; k++)
            sum = churn(sum + (unsigned)getc(file));
        fclose(file);
        digest = digest * 31 + sum;
    }
    return digest;
}

static unsigned only_closed(const char *name, int n)
{
    unsigned state = 1, digest = 0;
    for (int i = 0; i < n; i++) {
        state = state * 69069 + (state >> 9);
        FILE *file = fopen(name, "rb");
        if (!file)
            return 0;
        fclose(file);
        unsigned value = churn(state);
        digest = digest * 31 + value;
    }
    return digest;
}

static unsigned kept_tail(FILE *in)
{
    size_t room = 1024;
    char *line = malloc(room);
    const char *tail = "";
    unsigned digest = 0;
    while (getline(&line, &room, in) > 0) {
        unsigned key = stretch(line);
        digest = digest * 31 + key;
        tail = line + 1;
    }
    digest += stretch(tail);
    free(line);
    return digest;
}

static unsigned reports_rest(FILE *in)
{
    char *rest;
    unsigned digest = 0;
    for (;;) {
        char line[400];
        if (!fgets(line, sizeof line, in))
            return digest;
        unsigned number = (unsigned)strtol(line, &rest, 10);
        if (*rest != ':')
            return (unsigned)strlen(rest);
        unsigned key = churn(number);
        digest = digest * 31 + key;
    }
}

static unsigned reports_token(FILE *in)
{
    unsigned digest = 0;
    for (;;) {
        char line[400];
        if (!fgets(line, sizeof line, in))
            return digest;
        unsigned number = (unsigned)atoi(strtok(line, ":"));
        if (line[0] == '!')
            return (unsigned)strlen(strtok(NULL, ":"));
        unsigned key = churn(number);
        digest = digest * 31 + key;
    }
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 10;
    printf("%d\n", by_lines(lines_of(n)));
    printf("%u\n", cut_lines(lines_of(n)));
    printf("%u\n", stale_line(lines_of(n)));
    printf("%u\n", last_line(lines_of(n)));
    printf("%u\n", by_goto(n));
    printf("%u\n", endless(lines_of(n)));
    printf("%u\n", from_switch(lines_of(n < 100 ? n / 10 : n)));
    printf("%u\n", before_break(n));
    printf("%u\n", counted_after(2 * n));
    printf("%u\n", progress(n));
    printf("%u\n", in_context(n));
    printf("%u\n", pointer_in_context(n));
    Job job = {n / 4, 3 + n % 9, 1, 0, NULL, NULL};
    job.in = malloc(sizeof *job.in * (size_t)job.width);
    job.out = malloc(sizeof *job.out * (size_t)job.width);
    behind_context(&job);
    printf("%u %u\n", job.check, job.state);
    free(job.in);
    free(job.out);
    printf("%u\n", in_statics(n));
    printf("%u\n", own_scratch(n));
    printf("%u\n", over_files("/dev/zero", n));
    printf("%u\n", only_closed("/dev/zero", n));
    printf("%u\n", kept_tail(lines_of(n)));
    printf("%u\n", reports_rest(lines_of(n)));
    printf("%u\n", reports_token(lines_of(n)));
    return 0;
}
