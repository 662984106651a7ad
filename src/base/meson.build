base_sources = files('installation.c', 'paths.c')
tool_args += [
  '-DTENURE_SOURCE_ROOT="@0@"'.format(meson.project_source_root()),
]
tool_sources += base_sources

embed = generator(find_program('embed.sh'),
  arguments: '@INPUT@',
  output: '@PLAINNAME@.c',
  capture: true,
)
