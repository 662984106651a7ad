"""`tenure lsp`, driven message by message."""
import json
import shutil
import threading
import time

import pytest
from bench.editor import Client
from conftest import BUILD

MAKER = """#include <stdlib.h>
#include "a.h"
char *make(void) { return malloc(8); }
void fill(struct page *page) { page->title = make(); }
void empty(struct page *page) { free(page->title); }
"""
HEADER = """struct page {
    char *title;
};
char *make(void);
"""
CORRECT = """#include <stdlib.h>
#include "a.h"
int use(int fail) {
    char *text = make();
    free(text);
    return fail;
}
"""
LEAKING = CORRECT.replace("    free", "    if (fail)\n        return -1;\n    free")


@pytest.fixture
def folder(tmp_path):
    project = tmp_path / "a project"
    project.mkdir()
    for name, text in {"maker.c": MAKER, "a.h": HEADER, "user.c": CORRECT}.items():
        (project / name).write_text(text)
    (project / "compile_commands.json").write_text(json.dumps(
        [{"directory": str(project), "file": name, "arguments": ["cc", "-c", name]}
         for name in ("maker.c", "user.c")]))
    return project


@pytest.fixture
def connect(folder, tmp_path):
    """Starts a server, which is killed if a test waits for ever."""
    made = []

    def start(*options, cwd=folder, program=BUILD / "tenure"):
        client = Client(program, cwd, tmp_path / "cache", *options)
        made.append((client, threading.Timer(60, client.process.kill)))
        made[-1][1].start()
        return client

    yield start
    for client, timer in made:
        assert client.close() in (0, 1, 2)
        timer.cancel()


@pytest.fixture
def client(connect):
    started = connect()
    started.start()
    return started


def shown(client, file, text):
    return client.diagnostics(file, client.open(file, text))


def edited(client, file, text):
    return client.diagnostics(file, client.change(file, text))


def lines_of(diagnostics):
    return [(one.get("code"), one["range"]["start"]["line"]) for one in diagnostics]


def about(file, **more):
    return {"textDocument": {"uri": file.as_uri()}, **more}


def actions(client, file, place):
    parameters = about(file, range=place, context={"diagnostics": []})
    return client.request("textDocument/codeAction", parameters)["result"]


def applied(text, edits):
    lines = text.splitlines(keepends=True)

    def offset(position):
        return sum(map(len, lines[:position["line"]])) + position["character"]

    for edit in reversed(edits):
        text = (text[:offset(edit["range"]["start"])] + edit["newText"]
                + text[offset(edit["range"]["end"]):])
    return text


def hover(client, file, text, word):
    line = next(number for number, code in enumerate(text.split("\n")) if word in code)
    position = {"line": line, "character": text.split("\n")[line].index(word) + 1}
    result = client.request("textDocument/hover", about(file, position=position))["result"]
    return result and result["contents"]["value"]


def test_findings_follow_an_unsaved_buffer(client, folder):
    user = folder / "user.c"
    assert shown(client, user, CORRECT) == []
    leak, = edited(client, user, LEAKING)
    assert (leak["code"], leak["source"]) == ("leak", "tenure")
    assert leak["range"] == {"start": {"line": 5, "character": 8},
                             "end": {"line": 5, "character": 17}}
    path = [(step["location"]["uri"], step["location"]["range"]["start"]["line"])
            for step in leak["relatedInformation"]]
    assert (user.as_uri(), 3) in path and path[-1] == (user.as_uri(), 5)
    assert edited(client, user, CORRECT) == []
    assert user.read_text() == CORRECT


def test_an_edit_shows_its_effect_in_a_closed_file_until_it_is_dropped(client, folder):
    maker = folder / "maker.c"
    shown(client, maker, MAKER.replace("malloc(8)", '"fixed"'))
    assert lines_of(client.diagnostics(folder / "user.c")) == [("invalid-free", 4)]
    client.notify("textDocument/didClose", about(maker))
    assert client.diagnostics(folder / "user.c") == []


def test_in_a_large_project_the_edited_file_comes_first_and_the_rest_follows(connect, folder):
    (folder / "compile_commands.json").unlink()
    for number in range(20):
        (folder / f"more{number}.c").write_text(f"int more{number};\n")
    client = connect(folder)
    client.start()
    maker = folder / "maker.c"
    assert shown(client, maker, MAKER) == []
    text = MAKER.replace("malloc(8)", '"fixed"') + "void lose(void) { malloc(1); }\n"
    assert ("leak", 5) in lines_of(edited(client, maker, text))
    assert client.received == []
    assert lines_of(client.diagnostics(folder / "user.c")) == [("invalid-free", 4)]


def test_an_unsaved_header_counts_in_the_editor_alone(client, folder, tenure, tmp_path):
    assert shown(client, folder / "user.c", CORRECT) == []
    version = client.count
    shown(client, folder / "a.h", HEADER + "#define free(p) (void)(p)\n")
    assert lines_of(client.diagnostics(folder / "user.c", version)) == [("leak", 5)]
    assert tenure("check", cwd=folder, env={"XDG_CACHE_HOME": tmp_path / "cache"}).returncode == 0
    edited(client, folder / "a.h", HEADER + "\n")
    assert client.diagnostics(folder / "user.c", version) == []


@pytest.mark.parametrize("ends", ["\n", "\r\n"])
@pytest.mark.parametrize("is_versioned", [False, True])
def test_both_code_actions_answer_the_finding(connect, folder, ends, is_versioned):
    client = connect()
    client.start({"workspace": {"workspaceEdit": {"documentChanges": is_versioned}}})
    user, text = folder / "user.c", LEAKING.replace("\n", ends)
    leak, = shown(client, user, text)
    patch, comment = actions(client, user, leak["range"])
    assert patch["title"] == "Call `free(text)` before returning"
    patched, commented = (
        applied(text, action["edit"]["documentChanges"][0]["edits"] if is_versioned
                else action["edit"]["changes"][user.as_uri()]) for action in (patch, comment))
    assert "(fail) {\n        free(text);\n        return -1;\n    }".replace("\n", ends) in patched
    assert "        /* tenure-ignore leak: " in commented
    assert edited(client, user, patched) == edited(client, user, commented) == []
    assert actions(client, user, leak["range"]) == []


def test_hover_tells_of_functions_and_fields(client, folder, tenure):
    for name, text in (("user.c", CORRECT), ("maker.c", MAKER), ("a.h", HEADER)):
        client.open(folder / name, text)

    def explained(name):
        lines = tenure("explain", name, cwd=folder).stdout.splitlines()
        return "\n".join([f"`{name}`", *(line[2:] for line in lines[1:])])

    assert hover(client, folder / "user.c", CORRECT, "make") == explained("make")
    assert hover(client, folder / "maker.c", MAKER, "title") == explained("page.title")
    assert hover(client, folder / "a.h", HEADER, "title") == explained("page.title")
    assert hover(client, folder / "user.c", CORRECT, "fail") is None


@pytest.mark.parametrize("offered, chosen, width", [
    (None, "utf-16", 3), (["utf-8", "utf-16"], "utf-8", 6), (["ebcdic", "utf-32"], "utf-32", 2)])
def test_positions_are_in_the_encoding_that_was_agreed(connect, folder, offered, chosen, width):
    client = connect()
    result = client.start({"general": {"positionEncodings": offered}})
    assert result["capabilities"]["positionEncoding"] == chosen
    user, mark = folder / "user.c", "/*\xe9\U0001f600*/"
    leak, = shown(client, user, LEAKING.replace("        return -1", mark + "return -1")
                  .replace("= make", "=" + mark + "make"))
    assert leak["range"]["start"] == {"line": 5, "character": 4 + width}
    start = {"line": 3, "character": len("    char *text =") + 4 + width}
    found = client.request("textDocument/hover", about(user, position=start))["result"]
    assert found["range"]["start"] == start


def test_findings_stay_while_the_buffer_does_not_parse(client, folder):
    user = folder / "user.c"
    assert lines_of(shown(client, user, LEAKING)) == [("leak", 5)]
    broken = LEAKING.replace("    char", "    if (\n\n    char")
    assert lines_of(edited(client, user, broken)) == [("leak", 7)]
    assert lines_of(shown(client, folder / "maker.c", MAKER + "void f(void) { make(); }\n")) == [
        ("leak", 5)]
    user.write_text(broken)
    client.notify("textDocument/didSave", about(user))
    assert "does not parse" in client.diagnostics(user, client.count - 1)[-1]["message"]
    assert edited(client, user, CORRECT) == []


@pytest.mark.parametrize("ends", ["\n", "\r\n", "\r"])
def test_held_findings_follow_edits_in_several_places(client, folder, ends):
    user, text = folder / "user.c", LEAKING + LEAKING[LEAKING.index("int"):].replace("use", "two")
    assert lines_of(shown(client, user, text.replace("\n", ends))) == [("leak", 5), ("leak", 12)]
    for broken in ["\n\n" + text + "int x = ;\n", "(" + text.replace("int two", "\n\nint two"),
                   text.replace("int fail", "int fail,\n", 1) + "\n\n\n"]:
        exits = [("leak", i) for i, line in enumerate(broken.split("\n")) if "return -1" in line]
        assert lines_of(edited(client, user, broken.replace("\n", ends))) == exits


@pytest.mark.parametrize("lead", ["/* a\n b */ ", "\\\n"])
def test_a_comment_goes_into_the_line_where_there_is_no_room_above(client, folder, lead):
    user, text = folder / "user.c", LEAKING.replace("return -1", lead + " return -1")
    leak, = shown(client, user, text)
    comment = actions(client, user, leak["range"])[-1]
    commented = applied(text, comment["edit"]["changes"][user.as_uri()])
    assert "`text` */ return -1" in commented and edited(client, user, commented) == []


def test_hover_names_the_field_of_a_record_without_a_name(client, folder):
    text = CORRECT + "struct { char *path; } settings;\nvoid f(void) { free(settings.path); }\n"
    client.open(folder / "user.c", text)
    assert hover(client, folder / "user.c", text, "path)").startswith("`settings.path`\n")


def test_what_is_not_checked_is_not_shown_as_clean(client, folder):
    (folder / "new.c").write_text("int x;\n")
    assert "database lacks" in shown(client, folder / "new.c", "int x;\n")[0]["message"]
    remarks = shown(client, folder / "user.c", '#include "gone.h"\n' + CORRECT)
    assert "'gone.h' file not found" in remarks[0]["message"]


@pytest.fixture
def troubled(connect, tmp_path):
    """A server whose parser first runs the commands in the file `trouble`, while there is one."""
    copy = tmp_path / "build"
    (copy / "meson-private").mkdir(parents=True)
    shutil.copy(BUILD / "tenure", copy)
    parser = copy / "tenure-front"
    parser.write_text(f'#!/bin/sh\ntrouble=$(cat "{tmp_path}/trouble" 2>/dev/null) &&\n'
                      f'    touch "{tmp_path}/troubled" && eval "$trouble"\n'
                      f'exec "{BUILD}/tenure-front" "$@"\n')
    parser.chmod(0o755)
    started = connect(program=copy / "tenure")
    started.start()
    return started


def test_the_server_outlives_a_crash_of_the_parser(troubled, folder, tmp_path):
    client, user = troubled, folder / "user.c"
    assert lines_of(shown(client, user, LEAKING)) == [("leak", 5)]
    (tmp_path / "trouble").write_text("kill -SEGV $$")
    assert lines_of(edited(client, user, "\n" + LEAKING)) == [("leak", 6)]
    (tmp_path / "trouble").unlink()
    assert edited(client, user, CORRECT) == []


def test_an_edit_ends_the_work_on_the_text_before(troubled, folder, tmp_path):
    client, user = troubled, folder / "user.c"
    shown(client, user, CORRECT)
    (tmp_path / "trouble").write_text("exec sleep 600")
    stuck = client.change(user, "\n" + CORRECT)
    question = about(user, position={"line": 4, "character": 18})
    cancelled, outdated = (client.ask("textDocument/hover", question) for _ in range(2))
    client.notify("$/cancelRequest", {"id": cancelled})
    assert client.answer(cancelled)["error"]["code"] == -32800
    while not (tmp_path / "troubled").exists():
        time.sleep(0.01)
    (tmp_path / "trouble").unlink()
    assert lines_of(edited(client, user, LEAKING)) == [("leak", 5)]
    assert client.answer(outdated)["error"]["code"] == -32801
    assert stuck not in [message["params"].get("version") for message in client.received]


def test_settings_and_the_baseline_count_as_they_change(client, folder, tenure):
    user, settings = folder / "user.c", folder / "tenure.ini"
    user.write_text(LEAKING)
    tenure("check", "--write-baseline", "old.json", cwd=folder)
    version = client.open(user, LEAKING)
    assert lines_of(client.diagnostics(user, version)) == [("leak", 5)]

    def configure(text):
        settings.write_text(text)
        client.notify("workspace/didChangeWatchedFiles",
                      {"changes": [{"uri": settings.as_uri(), "type": 2}]})

    configure("[tenure]\nversion = 1\nbaseline = old.json\n")
    assert client.diagnostics(user, version) == []
    configure("[tenure]\nversion = 1\nnonsense = 1\n")
    complaint = client.wait(lambda message: message.get("method") == "window/showMessage")
    assert "nonsense" in complaint["params"]["message"]
    configure("[tenure]\nversion = 1\n")
    assert lines_of(client.diagnostics(user, version)) == [("leak", 5)]


@pytest.mark.parametrize("way", ["option", "root", "link", "no database"])
def test_the_project_is_found(connect, folder, tmp_path, way):
    (tmp_path / "link").symlink_to(folder)
    root = tmp_path / "link" if way == "link" else folder
    client = connect(*(["-p", folder] if way == "option" else []), cwd=tmp_path)
    client.start(rootUri=None if way == "option" else root.as_uri())
    if way == "no database":
        (folder / "compile_commands.json").unlink()
        client.open(folder / "maker.c", MAKER)
    assert lines_of(shown(client, root / "user.c", LEAKING)) == [("leak", 5)]


def test_the_life_cycle_and_bad_messages(connect):
    client = connect()
    assert client.request("textDocument/hover", {})["error"]["code"] == -32002
    client.start({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}})
    client.wait(lambda message: message.get("method") == "client/registerCapability")
    assert client.request("textDocument/rename", {})["error"]["code"] == -32601
    assert client.request("textDocument/hover", [])["error"]["code"] == -32602
    client.write(b"content-length: 1\r\nContent-Type: application/json\r\n\r\n{")
    assert client.answer(None)["error"]["code"] == -32700
    for method in ("didOpen", "didChange", "didClose"):
        client.notify(f"textDocument/{method}", {"textDocument": {"uri": "untitled:1", "text": ""}})
    assert client.request("shutdown") == {"jsonrpc": "2.0", "id": client.count, "result": None}
    assert client.request("shutdown")["error"]["code"] == -32600
    client.notify("exit")
    assert client.process.wait() == 0


def test_an_end_out_of_order_has_its_own_status(connect):
    early, garbled = connect(), connect()
    early.notify("exit")
    garbled.write(b"hello\r\n\r\n")
    assert (early.process.wait(), garbled.process.wait()) == (1, 2)
