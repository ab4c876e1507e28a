-- Rewrites a recorded macro so that it holds the text that Foreword inserted, not the keys that operated Foreword.
-- Suggestions arrive asynchronously, so on replay those keys would find nothing to accept.

local cursors = require("foreword.cursor")
local keys = require("foreword.keys")
local list = require("foreword.list")

local M = {}

local namespace = vim.api.nvim_create_namespace("foreword.macro")

local MENU_KEYS =
  vim.tbl_map(vim.keycode, vim.split("<C-n> <C-p> <C-y> <C-e> <CR> <Up> <Down> <PageUp> <PageDown>", " "))
--- Neovim records a paste between these two codes, and does not report it to `vim.on_key`.
local PASTE_PATTERN = "^\128PS.-\128PE()"

---@class foreword.RecordedKey
---@field typed string The bytes that Neovim recorded.
---@field replacement? string
---@field cursor? foreword.Cursor The cursor before a key that operates the list, until its edit is known.

--- The keys of the recording in progress.
local recorded_keys = {} ---@type foreword.RecordedKey[]

--- Returns keys that insert `text` on replay, where mappings such as auto-pairs apply.
local function encode_text(text)
  if text:find("\n") then
    local command = ("lua vim.api.nvim_paste(%s, false, -1)"):format(vim.inspect(text))
    return vim.keycode("<Cmd>") .. command .. "\r"
  end
  return (
    text:gsub("[%z\1-\127\194-\244][\128-\191]*", function(character)
      if vim.fn.mapcheck(character, "i") ~= "" then
        -- After <C-v>, a digit or one of several letters would start a character code.
        return vim.keycode("<C-v>") .. (character:find("%w") and ("%03d"):format(character:byte()) or character)
      end
    end)
  )
end

--- Returns keys that turn the line of `old` into the line of `new`. Both are cursors on the same row.
local function encode_edit(old, new)
  local common_prefix = old.before
  while not vim.startswith(new.before, common_prefix) do
    common_prefix = vim.fn.slice(common_prefix, 0, -1)
  end
  return vim.keycode("<BS>"):rep(vim.fn.strcharlen(old.before) - vim.fn.strcharlen(common_prefix))
    .. encode_text(new.before:sub(#common_prefix + 1))
    .. vim.keycode("<Del>"):rep(vim.fn.strcharlen(old.after) - vim.fn.strcharlen(new.after))
end

local function on_key(key, typed)
  local last_key = recorded_keys[#recorded_keys]
  if typed ~= "" then
    if last_key and last_key.cursor and last_key.cursor.row == cursors.get_current().row then
      last_key.replacement = encode_edit(last_key.cursor, cursors.get_current())
    end
    last_key = { typed = typed }
    table.insert(recorded_keys, last_key)
  end
  if last_key and vim.list_contains(MENU_KEYS, key) and list.is_open() then
    last_key.cursor = last_key.cursor or cursors.get_current()
  end
end

--- Makes the key that was typed last replay as `text`. Does nothing outside a recording.
---@param text string
function M.replace_last_key(text)
  if #recorded_keys > 0 then
    recorded_keys[#recorded_keys].replacement = encode_text(text)
  end
end

---@param text string
function M.append_to_last_replacement(text)
  local last_replaced = vim.iter(recorded_keys):rfind(function(key)
    return key.replacement ~= nil
  end)
  if last_replaced then
    last_replaced.replacement = last_replaced.replacement .. encode_text(text)
  end
end

--- Returns `recording` with each key's replacement. Bytes that belong to no key in `recorded_keys` are kept.
local function apply_replacements(recording)
  local parts, copy_offset, search_offset = {}, 1, 1
  for _, key in ipairs(recorded_keys) do
    while recording:match(PASTE_PATTERN, search_offset) do
      search_offset = recording:match(PASTE_PATTERN, search_offset)
    end
    local first, last = recording:find(key.typed, search_offset, true)
    if first and key.replacement then
      table.insert(parts, recording:sub(copy_offset, first - 1) .. key.replacement)
      copy_offset = last + 1
    end
    search_offset = first and last + 1 or search_offset
  end
  return table.concat(parts) .. recording:sub(copy_offset)
end

local pending_rewrite ---@type { register: string, original: string, rewritten: string }?

--- Replaces only the end of the register, since `qA` appends to it.
function M.write_register()
  local rewrite = assert(pending_rewrite)
  pending_rewrite = nil
  local contents = vim.fn.getreg(rewrite.register)
  if vim.endswith(contents, rewrite.original) then
    vim.fn.setreg(rewrite.register, contents:sub(1, #contents - #rewrite.original) .. rewrite.rewritten, "c")
  end
end

local function on_recording_leave()
  vim.on_key(nil, namespace)
  local original = vim.v.event.regcontents
  local rewritten = apply_replacements(original)
  recorded_keys = {}
  if rewritten ~= original then
    pending_rewrite = { register = vim.v.event.regname:lower(), original = original, rewritten = rewritten }
    -- Neovim fills the register after this event. A fed command runs after that, before any typeahead.
    keys.feed_keys(vim.keycode('<Cmd>lua require("foreword.macro").write_register()<CR>'))
  end
end

function M.setup()
  local group = vim.api.nvim_create_augroup("foreword.macro", {})
  vim.api.nvim_create_autocmd("RecordingEnter", {
    group = group,
    callback = function()
      vim.on_key(on_key, namespace)
    end,
  })
  vim.api.nvim_create_autocmd("RecordingLeave", { group = group, callback = on_recording_leave })
end

return M
