/* The public test files, which live in ../shared beside the checkout, or in $QUERN_SHARED_DIR. */
#ifndef QUERN_TESTS_SHARED_H
#define QUERN_TESTS_SHARED_H

#include <stdio.h>

/* Opens a path such as "vectors/md5.txt". If it is missing, says so and gives NULL. */
FILE *shared_open(const char *path);

#endif
