test('report', executable('test_report', 'test_report.c', report_sources, base_sources,
  include_directories: tool_headers,
  c_args: tool_args,
  dependencies: [glib, jansson, xxhash, libtenure_dep, dependency('cmocka')],
))
