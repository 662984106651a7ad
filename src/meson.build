glib = dependency('glib-2.0')
jansson = dependency('jansson')
xxhash = dependency('libxxhash')

tool_headers = [include_directories('.'), public_headers]
tool_args = ['-DTENURE_VERSION="@0@"'.format(meson.project_version())]
tool_dependencies = [glib, jansson, xxhash, threads, libtenure_dep]
tool_sources = []

subdir('base')
subdir('run')

subdir('annotate')
subdir('borrow')
subdir('layout')
subdir('cli')
subdir('cache')
subdir('edit')
subdir('fix')
subdir('front')
subdir('graph')
subdir('infer')
subdir('ir')
subdir('link')
subdir('lsp')
subdir('model')
subdir('ownership')
subdir('project')
subdir('gate')
subdir('report')
