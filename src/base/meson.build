base_sources = files('installation.c')
tool_args += [
  '-DTENURE_SOURCE_ROOT="@0@"'.format(meson.project_source_root()),
]
tool_sources += base_sources
