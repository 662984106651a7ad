library_sources += files(
  'arc.c',
  'arena.c',
  'array.c',
  'drop.c',
  'panic.c',
  'plan.c',
  'rc.c',
  'str.c',
)
