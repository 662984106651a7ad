tool_sources += files('model.c')

foreach name : ['libc', 'posix', 'glibc', 'bsd', 'builtins']
  tool_sources += embed.process(meson.project_source_root() / 'models' / name + '.model')
endforeach
