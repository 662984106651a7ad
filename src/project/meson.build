project_sources = files(
  'database.c',
  'directives.c',
  'flags.c',
  'folders.c',
  'guess.c',
  'listing.c',
  'loading.c',
  'prefix/candidates.c',
  'prefix/headers.c',
  'prefix/plan.c',
  'prefix/precompiled.c',
  'project.c',
  'source.c',
  'unit_cache.c',
  'wire.c',
  'workers.c',
)
tool_sources += project_sources
