/* Releases that the whole program lacks, though it plainly means to clean up.
 *
 * A field gets new objects and nothing ends them; a record is taken apart and never released; one
 * function of a table keeps the argument that the others release.
 */
#ifndef TENURE_INFER_OMISSIONS_H
#define TENURE_INFER_OMISSIONS_H

#include "infer/inference.h"

void omissions_report(const Inference *inference, Report *report);

#endif
