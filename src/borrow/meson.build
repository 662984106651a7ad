tool_sources += files(
  '../ir/annotation.c',
)
