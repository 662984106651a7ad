executable('interpret', 'interpret.c',
  objects: tenure.extract_objects(base_sources, cache_sources, ir_sources, project_sources),
  include_directories: tool_headers,
  dependencies: [glib, jansson, xxhash, libtenure_dep],
)
