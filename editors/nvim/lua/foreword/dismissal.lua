-- Suppresses automatic suggestions for the rest of the word in which one was dismissed.

local characters = require("foreword.characters")
local cursors = require("foreword.cursor")

local M = {}

local WORD = [[%(\k|['’])*]]
local SEPARATOR = [[%(\k@!.)*]]

---@class foreword.Dismissal
---@field buffer integer
---@field row integer
---@field prefix string The line up to the dismissed word.
---@field pattern vim.regex Matches the text from `prefix` to the cursor while the cursor is in that word.
local dismissal ---@type foreword.Dismissal?

--- Starts a dismissal at the cursor. If `ghost_text` starts with a separator, it applies to the next word.
---@param ghost_text? string
function M.start(ghost_text)
  local cursor = cursors.get_current()
  local is_next_word = ghost_text ~= nil and ghost_text:find(characters.LEADING_SEPARATOR_PATTERN) ~= nil
  local typed_word = is_next_word and "" or vim.fn.matchstr(cursor.before, [[\v]] .. WORD .. "$")
  dismissal = {
    buffer = cursor.buffer,
    row = cursor.row,
    prefix = cursor.before:sub(1, #cursor.before - #typed_word),
    pattern = vim.regex([[\v^]] .. (is_next_word and SEPARATOR or "") .. WORD .. "$"),
  }
end

function M.clear()
  dismissal = nil
end

local function is_cursor_in_word()
  local cursor = cursors.get_current()
  if cursor.buffer ~= dismissal.buffer or cursor.row < dismissal.row or cursor.row > dismissal.row + 1 then
    return false
  end
  local text = cursors.join_wrapped_lines(cursors.get_text_from_row(dismissal.row, cursor))
  return vim.startswith(text, dismissal.prefix) and dismissal.pattern:match_str(text:sub(#dismissal.prefix + 1)) ~= nil
end

--- Ends the dismissal if the cursor has left its word.
function M.update()
  if dismissal and not is_cursor_in_word() then
    M.clear()
  end
end

function M.is_active()
  return dismissal ~= nil and is_cursor_in_word()
end

return M
