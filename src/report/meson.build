report_sources = files(
  'display.c',
  'entries.c',
  'identity.c',
  'json.c',
  'kinds.c',
  'lines.c',
  'listing.c',
  'outline.c',
  'packed.c',
  'progress.c',
  'report.c',
  'sarif.c',
  'sources.c',
  'text.c',
)
tool_sources += [report_sources, files('html.c'), embed.process('page.css', 'page.html', 'page.js')]
