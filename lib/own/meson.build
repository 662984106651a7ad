library_sources += files(
  'arc.c',
  'arena.c',
  'array.c',
  'channel.c',
  'drop.c',
  'map.c',
  'mutex.c',
  'panic.c',
  'plan.c',
  'str.c',
  'text.c',
  'thread.c',
)
