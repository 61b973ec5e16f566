/* The command line and cutask.conf. */
#ifndef CUTASK_CLI_OPTIONS_H
#define CUTASK_CLI_OPTIONS_H

#include "base/arena.h"
#include "base/error.h"
#include "workspace/setup.h"

/* Each option is in one group, and a command names the groups that it takes. */
typedef enum {
    OPTIONS_PROJECT = 1 << 0,  /* FILE... -- FLAGS, --build, --run, --scratch */
    OPTIONS_TRIALS = 1 << 1,   /* --time and its kin, and the comparison */
    OPTIONS_TARGET = 1 << 2,   /* --threads, --exact-fp, --reorder-fp, --reseed */
    OPTIONS_CHILDREN = 1 << 3, /* --timeout, --launcher, --unconfined, --jobs */
    OPTIONS_BUDGET = 1 << 4,   /* --budget */
    OPTIONS_PATCH = 1 << 5,    /* -i, --patch-build */
    OPTIONS_ALL = 1 << 6,      /* --all */
    OPTIONS_FORMAT = 1 << 7,   /* --format, --parts */
    OPTIONS_OUTPUT = 1 << 8,   /* -o */
    OPTIONS_VOLUME = 1 << 9,   /* --volume */
    OPTIONS_KNOBS = 1 << 10,   /* --set */
    OPTIONS_SCOPE = 1 << 11,   /* --only, --effects */
    OPTIONS_ASSUME = 1 << 12,  /* --assume */
    OPTIONS_COMMON = 1 << 13,  /* --quiet; every command takes these */
    OPTIONS_PLAN = OPTIONS_TARGET | OPTIONS_SCOPE | OPTIONS_ASSUME,
} OptionGroup;

/* What is not given is 0 or NULL, but for `setup.threads`, which is then the number of processors. */
typedef struct {
    Arena *arena;     /* owns all */
    char **arguments; /* the words that are no options and not the project's files; never NULL */
    Setup setup;      /* without OPTIONS_PROJECT, `setup.flags` still holds what follows `--` */
    char **assume, **only, **settings;
    const char *effects;
    const char *format, *output;
    int parts;
    bool in_place, patch_build, all, quiet;
    const char *store; /* .cutask, or $CUTASK_DIR */
} Options;

typedef struct {
    const char *name;
    const char *operands; /* for --help, such as "FILE:LINE" */
    const char *summary;
    unsigned groups;
    int least_arguments;
    int most_arguments;          /* -1 for any number; with OPTIONS_PROJECT, further words are its files */
    const GOptionEntry *entries; /* options of its own; or NULL */
    bool (*run)(const Options *options, GError **error);
} Subcommand;

/* `words` follow the command's name. What they leave open is taken from cutask.conf. */
Options *options_parse(const Subcommand *command, char **words, GError **error);
void options_free(Options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)

#endif
