#include "cli/commands.h"

#include "base/each.h"
#include "base/file.h"
#include "base/progress.h"
#include "patch/journal.h"
#include "base/store.h"

static bool run(const Options *options, GError **error)
{
    /* Where nothing was ever edited, no store is made. */
    bool stored = g_file_test(options->store, G_FILE_TEST_IS_DIR);
    g_autoptr(Lock) lock = stored ? store_lock(options->store, LOCK_COMMAND, error) : NULL;
    g_autoptr(Patch) patch = lock || !stored ? journal_undo(options->store, error) : NULL;
    if (!patch)
        return false;
    g_autofree char *here = file_real_path(".");
    EACH (const Change, change, patch->changes)
        progress("restored %s", file_shown(here, change->path));
    return true;
}

const Subcommand command_undo = {
    .name = "undo",
    .summary = "Restore what the last -i changed",
    .run = run,
};
