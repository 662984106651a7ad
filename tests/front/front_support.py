"""What the tests of the front end share."""
import json
import re
import time


def write(folder, files):
    """Writes the files, and waits until their dates are in the past, as a user's would be."""
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    time.sleep(0.012)


def database(folder, *commands):
    """The text of a database. Each command ends with its file."""
    return json.dumps([{"directory": str(folder), "command": command, "file": command.split()[-1]}
                       for command in commands], indent=1)


def dump(tenure, *arguments, **options):
    result = tenure("check", "--dump-ir", *arguments, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def refusal(tenure, *arguments, **options):
    result = tenure("check", "--dump-ir", *arguments, **options)
    assert result.returncode == 2, result.stderr
    return result


def functions(ir):
    return re.findall(r"^function (\w+)", ir, re.M)


def flawed(ir):
    return re.findall(r"^function (\w+).*\n(?: .*\n)*?    flaw", ir, re.M)


def results(ir):
    """The constants that the functions return, in order."""
    return [int(value) for value in re.findall(r"^    result = (-?\d+)", ir, re.M)]
