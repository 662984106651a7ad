/* Examines every function that may have a fault, on several threads, and reports what is found. */
#ifndef TENURE_INFER_FAULTS_H
#define TENURE_INFER_FAULTS_H

#include "infer/inference.h"

void faults_report(const Inference *inference, Report *report);

#endif
