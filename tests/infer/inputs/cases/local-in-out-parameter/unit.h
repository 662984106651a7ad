/* For unknown units the label is built in a local buffer. */
#pragma once

int unit_label(int unit, const char **label);
int print_unit(int unit);
