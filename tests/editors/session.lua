-- What a user does in Neovim, on the buffer of test_neovim.py. It writes what came of each step to seen.json.
local seen = {}

local function await(is_so)
  assert(vim.wait(20000, is_so, 10), "it waited in vain")
end

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
end

local function ask(method, pattern)
  assert(vim.fn.search(pattern, "ew") > 0)
  local _, response = next(vim.lsp.buf_request_sync(0, method, vim.lsp.util.make_position_params(), 20000))
  return response.result
end

local is_fine, failure = pcall(function()
  await(function() return #vim.diagnostic.get(0) > 0 end)
  local mark = vim.diagnostic.get(0)[1]
  seen.marked = vim.api.nvim_buf_get_text(0, mark.lnum, mark.col, mark.end_lnum, mark.end_col, {})[1]
  vim.api.nvim_buf_set_text(0, mark.lnum, mark.col, mark.end_lnum, mark.end_col, { "busy" })
  await(function() return #vim.diagnostic.get(0) == 0 end)

  seen.hover = ask("textDocument/hover", "not bus").contents.value
  seen.offered = vim.tbl_map(function(item) return item.label end, ask("textDocument/completion", "x\\.i"))
  seen.outline = vim.tbl_map(function(one) return one.name end, ask("textDocument/documentSymbol", "def"))

  vim.fn.search("not bus", "ew")
  vim.lsp.buf.rename("taken")
  await(function() return text():find("taken") end)
  seen.text = text()

  vim.fn.search("criti", "ew")
  vim.lsp.buf.definition()
  await(function() return vim.fn.expand("%:t") ~= "é m.pop" end)
  seen.definition = vim.api.nvim_get_current_line()
end)
seen.failure = not is_fine and failure or nil
vim.fn.writefile({ vim.fn.json_encode(seen) }, "seen.json")
vim.cmd("qall!")
