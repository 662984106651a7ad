library_sources += files(
  'allocate.c',
  'barrier.c',
  'compact.c',
  'finalize.c',
  'handles.c',
  'lifetime.c',
  'mark.c',
  'scavenge.c',
  'schedule.c',
  'space.c',
  'stack.c',
  'verify.c',
)
