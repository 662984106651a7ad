# The tests written in C. Those that run the tenure command are found by pytest.
subdir('own')
