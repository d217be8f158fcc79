/* `check --audit`: after the listed files are checked, finds what was added, is missing or moved.
 */
#ifndef QUERN_CLI_CHECK_AUDIT_H
#define QUERN_CLI_CHECK_AUDIT_H

#include "check/run.h"

struct audit;

/* `lists` has one member for each manifest. */
struct audit *audit_open(const struct check_settings *settings, const struct check_list *lists,
                         struct results *results);
/* For every entry. `written` is its name in the list, and `name` the one that is opened. */
void audit_listed(struct audit *audit, const struct check_list *list, const char *written,
                  const char *name);
/* True if the verdict is not to be reported: its file is missing, and may yet turn up, or has been
 * counted already. */
bool audit_absorbs(struct audit *audit, const struct verdict *verdict);
/* Walks the tree, reports and frees. */
void audit_finish(struct audit *audit);

#endif
