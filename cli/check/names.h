/* Finding the file that a line written on another system means. */
#ifndef QUERN_CLI_CHECK_NAMES_H
#define QUERN_CLI_CHECK_NAMES_H

#include "manifest/reader.h"

/* The name as written if it exists, or else with \ read as /, or else the last part of a drive
 * path. If none exists, the name as written. The result may be in *scratch, which the caller frees
 * after the last call. */
const char *resolve_name(const struct manifest_entry *entry, char **scratch);

/* Whether the name ends in blanks, and exists without them. */
bool has_stray_blanks(const char *name);

/* Whether a relative name exists in the folder part of the manifest's path, if it has one. */
bool lies_beside(const char *manifest, const char *name);

/* Unless it is known not to. A dangling link exists. */
bool name_exists(const char *name);

bool means_missing(int error);

#endif
