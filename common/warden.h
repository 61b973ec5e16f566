/* What the warden leaves in its box, a folder that parrewrite names. */
#ifndef CUTASK_COMMON_WARDEN_H
#define CUTASK_COMMON_WARDEN_H

/* One line: the status, the nanoseconds, the processors, and 1 after a timeout. */
#define WARDEN_END "end"
/* Events, each a letter, an absolute path with links resolved, and a zero byte. It is made when the
 * command starts. */
#define WARDEN_LOG "log"

/* With this variable set, the command's addresses are not randomized, where the kernel allows that. */
#define WARDEN_FIXED_ADDRESSES "CUTASK_FIXED_ADDRESSES"

typedef enum {
    EVENT_WRITE = 'w',   /* changes a file, or its mode or times */
    EVENT_NAME = 'n',    /* adds a name to a folder, or takes one away */
    EVENT_MOVE = 'm',    /* renames a folder */
    EVENT_EXECUTE = 'x', /* starts a program */
    EVENT_ESCAPE = 'e',  /* tries to start one that hands work to a daemon or another machine */
    EVENT_ENTER = 'd',   /* leaves a copy by changing its directory */
    /* Only where reads are traced: */
    EVENT_LOOK = 'l',    /* asks for a file's times */
    EVENT_READ = 'r',    /* opens it */
    EVENT_COMPILE = 'c', /* opens it, and is the compiler */
} EventKind;

#endif
