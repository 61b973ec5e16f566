/* Streams that are opened for reading alone. Such a stream is a new object, and opening or closing it changes
 * no file. Only the order of the opens is left, which matters where a name leads to a pipe or a device. */
#ifndef CUTASK_ROUTINE_READERS_H
#define CUTASK_ROUTINE_READERS_H

#include "profile/model.h"

/* The hidden state that stands for that order. */
#define STATE_OF_READERS "opened files"

/* Each takes NULL. */
bool stmt_opens_reader(const Stmt *stmt);
/* Only where the same function has opened it. */
bool stmt_closes_reader(const Stmt *stmt);

/* Whether input from std::cin flushes std::cout with no lock around that: the program has the two streams
 * keep their own buffers, and does not untie them. */
bool readers_flush_unlocked(const Program *program);

#endif
