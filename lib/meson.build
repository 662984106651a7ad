# libtenure, static and shared. It needs libc only. Each folder adds its files to library_sources.
library_sources = []

is_test_build = get_option('b_sanitize') != 'none' or get_option('optimization') == '0'
invariant_args = is_test_build ? ['-DTN_ASSERT_INVARIANTS'] : []

subdir('heap')
subdir('own')
subdir('cycle')
subdir('gc')

# Threads that used the heap run its code when they end, so it must never be unloaded.
libtenure = both_libraries('tenure', library_sources,
  include_directories: public_headers,
  c_args: ['-fno-semantic-interposition', invariant_args],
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
