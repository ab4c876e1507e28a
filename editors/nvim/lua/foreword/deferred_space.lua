-- The deferred space: a letter or digit typed directly after a whole accept gets a space before it.

local characters = require("foreword.characters")
local cursors = require("foreword.cursor")
local keys = require("foreword.keys")
local macro = require("foreword.macro")
local options = require("foreword.options")

local M = {}

local namespace = vim.api.nvim_create_namespace("foreword.deferred_space")

local CTRL_O = vim.keycode("<C-o>")
--- The key that a mapping to a Lua function sends. It has no <> notation.
local LUA_CALLBACK_KEY = "\128\253g"
--- Keys that insert nothing themselves: <C-k> starts a digraph, and the others run a command, such as a save.
--- The flag survives them unless the command moves the cursor or edits its line.
local NEUTRAL_KEYS = { vim.keycode("<C-k>"), CTRL_O, vim.keycode("<Cmd>"), LUA_CALLBACK_KEY, vim.keycode("<Ignore>") }
--- The text before the cursor in a link's target, or in a delimited citation key or label, where a space is an error.
local OPEN_PATH_OR_KEY =
  vim.regex([=[\v\c%(\]\([^ \t)]*|\\\a*%(cite|ref)\a*\*?%(\[[^]]*\])*\{[^}]*|\[-?\@[^] \t]*|\(\<[^ \t>]*)$]=])

--- The cursor after the last whole accept. The flag `is_space_pending` is set while this is not nil.
local accept_cursor ---@type foreword.Cursor?
local is_in_ctrl_o_command = false
--- The last key before mappings, which tells a typed letter from one that a mapping inserts.
local last_typed = ""

function M.clear()
  accept_cursor, is_in_ctrl_o_command, last_typed = nil, false, ""
  vim.on_key(nil, namespace)
end

local function is_space_pending()
  return accept_cursor ~= nil and vim.deep_equal(accept_cursor, cursors.get_current())
end

--- Special keys start with the byte 0x80.
local function is_control_key(key)
  return key:find("^[%c\128]") ~= nil
end

--- InsertCharPre also fires for the text of <C-r>, <C-a> and mappings, so their keys clear the flag first.
local function on_key(key, typed)
  last_typed = typed ~= "" and typed or last_typed
  if is_in_ctrl_o_command then
    return
  elseif vim.list_contains(NEUTRAL_KEYS, key) then
    is_in_ctrl_o_command = key == CTRL_O
  elseif is_control_key(key) or is_control_key(last_typed) then
    M.clear()
  end
end

--- Sets the flag. The cursor must be at the end of the accepted text.
function M.on_accept()
  M.clear()
  local cursor = cursors.get_current()
  local last_character = vim.fn.matchstr(cursor.before, [[\S$]])
  local is_enabled = options.current.settings.trailingSpace == true
  local is_spaced = last_character ~= "" and not characters.is_unspaced_script(last_character)
  if is_enabled and is_spaced and not OPEN_PATH_OR_KEY:match_str(cursor.before) then
    accept_cursor = cursor
    vim.on_key(on_key, namespace)
  end
end

--- Handles InsertCharPre.
function M.on_character()
  local needs_space = is_space_pending() and characters.is_spaced_alphanumeric(vim.v.char)
  M.clear()
  if needs_space then
    -- Neovim inserts a longer v:char literally, without wrapping at 'textwidth', so both characters are fed as keys.
    keys.feed_keys(keys.escape_text(" " .. vim.v.char))
    vim.v.char = ""
    macro.append_to_last_replacement(" ")
  end
end

--- Handles CursorMovedI.
function M.on_cursor_moved()
  if accept_cursor and not is_space_pending() then
    M.clear()
  end
end

--- Handles InsertEnter, which also fires at the end of a <C-o> command.
function M.on_insert_enter()
  if not is_in_ctrl_o_command then
    M.clear()
  end
  is_in_ctrl_o_command = false
end

return M
