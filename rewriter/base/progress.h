/* What a long command says while it works. It is dropped unless cli/ listens. */
#ifndef CUTASK_BASE_PROGRESS_H
#define CUTASK_BASE_PROGRESS_H

#include <glib.h>

void progress_listen(void (*listener)(const char *line));
/* One line, without its end. */
void progress(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
