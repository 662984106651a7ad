library_sources += files(
  'allocate.c',
  'barrier.c',
  'blocks.c',
  'compact.c',
  'finalize.c',
  'handles.c',
  'lifetime.c',
  'mark.c',
  'scavenge.c',
  'schedule.c',
  'stack.c',
  'verify.c',
)
