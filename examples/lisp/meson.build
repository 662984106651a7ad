executable('lisp', 'eval.c', 'main.c', 'read.c', 'value.c', dependencies: libtenure_dep)
