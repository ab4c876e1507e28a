-- Inserts accepted ghost text.

local characters = require("foreword.characters")
local deferred_space = require("foreword.deferred_space")
local keys = require("foreword.keys")
local macro = require("foreword.macro")
local pause = require("foreword.pause")

local M = {}

local SET_PENDING_SPACE = vim.keycode('<Cmd>lua require("foreword.deferred_space").on_accept()<CR>')

--- Inserts `text` at once if it has several lines. Otherwise returns the keys that insert it.
local function insert_text(text)
  deferred_space.clear()
  macro.replace_last_key(text)
  if text:find("\n") then
    -- Typed line breaks would add indentation and comment leaders.
    vim.api.nvim_paste(text, false, -1)
    return ""
  end
  -- The server receives this text one character at a time, and would not count it as keys saved.
  local client = vim.lsp.get_clients({ name = "foreword", bufnr = 0 })[1]
  if client and not pause.is_paused(0) then
    client:notify("foreword/accepted", { characters = vim.fn.strchars(text) })
  end
  return keys.escape_text(text)
end

--- Accepts all of `ghost_text`, and returns the keys to feed.
---@param ghost_text string
function M.accept_all(ghost_text)
  return insert_text(ghost_text) .. SET_PENDING_SPACE
end

--- Accepts the first word of `ghost_text` with its leading separator, and returns the keys to feed.
--- The last word keeps its trailing separator, which the word after the cursor needs.
---@param ghost_text string
function M.accept_word(ghost_text)
  local word = ghost_text:match(characters.LEADING_SEPARATOR_PATTERN .. "%S+") or ghost_text:match("^%S+")
  return insert_text(ghost_text:find("%S", #word + 1) and word or ghost_text)
end

return M
