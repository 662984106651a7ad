# Debian names each llvm-config after its version, and its plain one may be too old.
llvm_names = ['llvm-config-19', 'llvm-config-20', 'llvm-config-21', 'llvm-config-22']
llvm_config = find_program('llvm-config', version: '>=19', required: false)
if not llvm_config.found()
  llvm_config = find_program(llvm_names)
endif
llvm_headers = run_command(llvm_config, '--includedir', check: true).stdout().strip()
llvm_libraries = run_command(llvm_config, '--libdir', check: true).stdout().strip()
# libclang does not find <stddef.h> and its like by itself, unless a distribution has patched it.
clang_resources = llvm_libraries / 'clang' / llvm_config.version().split('.')[0]
if not import('fs').is_dir(clang_resources / 'include')
  clang_resources = ''
endif
libclang = declare_dependency(
  dependencies: cc.find_library('clang', dirs: llvm_libraries),
  compile_args: ['-idirafter', llvm_headers,
    '-DTENURE_CLANG_RESOURCES="@0@"'.format(clang_resources)],
)

front_sources = base_sources + layout_model_sources + files(
  '../ir/fingerprints.c',
  '../ir/pack.c',
  '../project/includes/directives.c',
  '../project/includes/headers.c',
  '../project/job/source.c',
  '../project/job/wire.c',
  '../report/display.c',
  'allocation.c',
  'asm_labels.c',
  'atomics.c',
  'attributes.c',
  'braces.c',
  'builder.c',
  'calls.c',
  'conditions.c',
  'constants.c',
  'damage.c',
  'elision.c',
  'elision/outline.c',
  'elision/reach.c',
  'expressions.c',
  'flow.c',
  'for_headers.c',
  'gcc.c',
  'initialisers.c',
  'layout/arguments.c',
  'layout/bodies.c',
  'layout/carriers.c',
  'layout/cursors.c',
  'layout/initialisers.c',
  'layout/job.c',
  'layout/records.c',
  'layout/survey.c',
  'layout/unparsed.c',
  'layout/uses.c',
  'layout/values.c',
  'main.c',
  'jobs.c',
  'lower.c',
  'parse.c',
  'places.c',
  'precompile.c',
  'refusals.c',
  'spans.c',
  'statements.c',
  'substitutes.c',
  'symbols.c',
  'syntax.c',
  'tidy.c',
  'types.c',
  'watch.c',
)
front_sources += embed.process('gcc.prelude')
