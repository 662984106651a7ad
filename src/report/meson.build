report_sources = files(
  'coverage.c',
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
  'sources.c',
  'text.c',
)
tool_sources += [report_sources, files('html.c', 'manual.c', 'sarif.c')]
tool_sources += embed.process('page.css', 'page.html', 'page.js', '../../docs/errors.md')
