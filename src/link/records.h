/* Joins the records of all units. Two are one when name, size and field names agree. */
#ifndef TENURE_LINK_RECORDS_H
#define TENURE_LINK_RECORDS_H

#include "link/program.h"

/* Fills in the members and records of the program and its modules. */
void records_link(Program *program);

#endif
