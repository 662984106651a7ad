# libtenure needs libc only.
