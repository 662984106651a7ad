/* One branch returns a literal where the others return a copy. */
#pragma once

char *editor_name(const char *configured);
int launch_editor(const char *configured);
