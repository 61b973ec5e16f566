/* The formats of printf and scanf. */
#ifndef CUTASK_ROUTINE_FORMAT_H
#define CUTASK_ROUTINE_FORMAT_H

#include <stdbool.h>

/* One letter for each argument that the format takes; NULL where it numbers them. The caller frees it. */
char *format_conversions(const char *format, bool scans);
/* Whether a format of printf has %m. */
bool format_prints_errno(const char *format);

#endif
