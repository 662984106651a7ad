# libtenure, static and shared. It needs libc only. Each folder adds its files to library_sources.
library_sources = []

subdir('heap')
subdir('own')
subdir('cycle')
subdir('gc')

# Threads that used the heap run its code when they end, so it must never be unloaded.
libtenure = both_libraries('tenure', library_sources,
  include_directories: public_headers,
  c_args: '-fno-semantic-interposition',
  link_args: '-Wl,-z,nodelete',
  dependencies: threads,
  version: meson.project_version(),
  install: not meson.is_subproject(),
)

libtenure_dep = declare_dependency(
  link_with: libtenure.get_static_lib(),
  include_directories: public_headers,
  dependencies: threads,
)
meson.override_dependency('tenure', libtenure_dep)
