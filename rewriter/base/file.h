/* Files and folders. Returned strings are the caller's to free. */
#ifndef CUTASK_BASE_FILE_H
#define CUTASK_BASE_FILE_H

#include "base/error.h"

/* Fails with "cannot VERB PATH: " and the text of errno. */
bool file_fail(GError **error, const char *verb, const char *path);

/* A zero byte follows the contents. */
GBytes *file_read(const char *path, GError **error);
/* A file that a person wrote, without its byte order mark and with LF at the ends of lines. */
char *file_read_text(const char *path, GError **error);
/* Replaces a file at once or not at all, and keeps its mode and the links to it. A device or a pipe is
 * written as it is. A size of -1 is the length of a string. */
bool file_write(const char *path, const void *data, gssize size, GError **error);
/* In place and with no wait for the disk, so only for a file that nobody needs after a crash. */
bool file_write_in_place(const char *path, const void *data, size_t size, GError **error);
bool file_write_bytes(const char *path, GBytes *bytes, GError **error);
/* To a file, or to standard output where `path` is NULL or "-". */
bool file_output(const char *path, const void *data, gssize size, GError **error);

/* A text that changes whenever the file is written, replaced or removed. */
char *file_stamp(const char *path);

bool file_make_folder(const char *path, GError **error);
/* A new folder STEM-XXXXXX in `parent`, or among the temporary files where that is NULL. Its path is
 * absolute and holds no link. */
char *file_make_scratch(const char *parent, const char *stem, GError **error);
/* Removes a file, or a folder with all in it. Links are not followed. */
void file_remove_tree(const char *path);
/* The names in a folder, sorted; the caller owns the array. It is empty if the folder cannot be read. */
GPtrArray *file_list(const char *folder);

/* The absolute path with links resolved, as far as it exists. */
char *file_real_path(const char *path);
/* What follows `folder` and a slash in `path`; "" for the folder itself; NULL if it lies elsewhere. */
const char *file_below(const char *folder, const char *path);
/* The same, but the whole path where it lies elsewhere. */
const char *file_shown(const char *folder, const char *path);
/* A path below the prefix of the running program, such as "lib/cutask/cutask.so". */
char *file_in_prefix(const char *relative);

#endif
