"""The server under a real editor, set up as the manual says."""
import json
import os
import re
import subprocess

from conftest import BUILD, ROOT

SOURCE = """#include <stdlib.h>
int use(int fail) {
    char *text = malloc(8);
    free(text);
    return 0;
}
"""
SESSION = """
local function wait_for(count)
  assert(vim.wait(100000, function() return #vim.diagnostic.get(0) == count end))
  return vim.diagnostic.get(0)
end
local function ask(method, parameters)
  local _, answer = next(vim.lsp.buf_request_sync(0, method, parameters, 100000))
  return answer.result
end
vim.cmd("edit a.c")
vim.api.nvim_buf_set_lines(0, 3, 3, false, { "    if (fail /* \U0001f600 */) return -1;" })
local leak = wait_for(1)[1]
vim.api.nvim_win_set_cursor(0, { 3, 18 })
local hover = ask("textDocument/hover", vim.lsp.util.make_position_params())
vim.api.nvim_win_set_cursor(0, { 4, 0 })
local place = vim.lsp.util.make_range_params()
place.context = { diagnostics = {} }
vim.lsp.util.apply_workspace_edit(ask("textDocument/codeAction", place)[1].edit, "utf-16")
wait_for(0)
local seen = { leak.message, leak.lnum, leak.col, hover.contents.value }
vim.fn.writefile({ vim.fn.json_encode(seen) }, "seen.json")
vim.cmd("write")
"""


def test_neovim_shows_a_leak_as_it_is_typed_and_applies_its_patch(tmp_path):
    setup = re.search(r"```lua\n(.*?)```", (ROOT / "docs" / "editors.md").read_text(), re.S)[1]
    (tmp_path / "init.lua").write_text(setup)
    (tmp_path / "session.lua").write_text(SESSION, encoding="utf-8")
    (tmp_path / "a.c").write_text(SOURCE)
    homes = {f"XDG_{name}_HOME": str(tmp_path / "home")
             for name in ("CACHE", "CONFIG", "DATA", "STATE")}
    result = subprocess.run(
        ["nvim", "--headless", "-n", "-u", "init.lua", "-c", "luafile session.lua", "-c", "qall!"],
        cwd=tmp_path, env={**os.environ, **homes, "PATH": f"{BUILD}:{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600)
    assert (tmp_path / "seen.json").exists(), result.stderr
    message, line, column, hover = json.loads((tmp_path / "seen.json").read_text())
    assert message.startswith("`text` is never released")
    assert (line, column) == (3, len("    if (fail /* \U0001f600 */) ".encode()))
    assert hover.startswith("`malloc`\n")
    assert ("*/) {\n        free(text);\n        return -1;\n    }\n"
            in (tmp_path / "a.c").read_text(encoding="utf-8"))
