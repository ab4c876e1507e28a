-- The completion list, in Neovim's popup menu and in the server's order.

local cursors = require("foreword.cursor")
local keys = require("foreword.keys")
local options = require("foreword.options")

local M = {}

--- Nothing is selected or inserted automatically, so Enter and typed characters behave as usual.
local COMPLETEOPT = "menuone,noselect"

--- Returns Foreword's data in a menu item, or nil for an item from another source.
---@return { number: integer, rest_of_word: string }?
local function get_item_data(item)
  return type(item.user_data) == "table" and item.user_data.foreword or nil
end

--- Returns whether the popup menu is open and contains Foreword's items.
function M.is_open()
  local first_item = vim.fn.pumvisible() == 1 and vim.fn.complete_info({ "items" }).items[1]
  return first_item and get_item_data(first_item) ~= nil or false
end

function M.has_selection()
  return vim.fn.pumvisible() == 1 and vim.fn.complete_info({ "selected" }).selected >= 0
end

--- Returns the keys that accept the selected item, or else the first.
---@return string?
function M.get_accept_keys()
  return M.is_open() and vim.keycode(M.has_selection() and "<C-y>" or "<C-n><C-y>") or nil
end

--- Returns the keys that accept the item that shows `number`: "" if there is none, and nil if the list is closed.
---@param number integer
---@return string?
function M.get_numbered_accept_keys(number)
  if not M.is_open() then
    return nil
  end
  -- Neovim drops an item whose word repeats an earlier one, so `number` may differ from the index.
  local menu = vim.fn.complete_info({ "items", "selected" })
  for index, item in ipairs(menu.items) do
    if get_item_data(item).number == number then
      -- Unlike <C-n> and <C-p>, the arrow keys do not insert the items that they pass.
      local distance = index - 1 - menu.selected
      return vim.keycode((distance > 0 and "<Down>" or "<Up>"):rep(math.abs(distance)) .. "<C-y>")
    end
  end
  return ""
end

--- Prefixes `label` with `number` if a key accepts that item, and otherwise with padding of the same width.
local function format_label(label, number)
  local key_count = #options.get_item_keys()
  local prefix = number <= key_count and tostring(number) or ""
  return key_count == 0 and label or ("%" .. #tostring(key_count) .. "s %s"):format(prefix, label)
end

--- Returns whether a completion other than Foreword's is in progress, with or without a menu.
function M.is_other_completion_active()
  if vim.fn.pumvisible() == 1 then
    return not M.is_open()
  end
  -- A single match has no menu. With 'autocomplete', a completion with no matches is active during all typing.
  local completion = vim.fn.complete_info({ "mode", "items" })
  return completion.mode == "ctrl_x" or (#completion.items > 0 and not get_item_data(completion.items[1]))
end

--- The buffer whose menu holds Foreword's items, and its original 'completeopt'.
local session ---@type { buffer: integer, completeopt: string }?

--- Restores 'completeopt', which also governs <C-n>, <C-p> and <C-x>.
function M.end_session()
  if session and vim.api.nvim_buf_is_valid(session.buffer) then
    vim.bo[session.buffer].completeopt = session.completeopt
  end
  session = nil
end

--- Handles CompleteDone. The menu replaces text only up to the cursor, and an item's range may extend past it.
---@return "accept"|"cancel"|"discard"|nil reason Why Foreword's list closed; nil for any other completion.
function M.on_done()
  if not session then
    return nil
  end
  M.end_session()
  local item, cursor = get_item_data(vim.v.completed_item), cursors.get_current()
  if item and item.rest_of_word ~= "" and vim.startswith(cursor.after, item.rest_of_word) then
    local column = #cursor.before
    vim.api.nvim_buf_set_text(cursor.buffer, cursor.row, column, cursor.row, column + #item.rest_of_word, {})
  end
  local reason = vim.v.event.reason
  return (reason == "accept" and not item) and "discard" or reason
end

local function show_menu(buffer, column, matches)
  M.end_session()
  local completeopt = vim.bo[buffer].completeopt
  vim.bo[buffer].completeopt = COMPLETEOPT
  -- This fires CompleteDone for a menu that is open, so the new session starts afterwards.
  vim.fn.complete(column, matches)
  session = { buffer = buffer, completeopt = completeopt }
  if #matches == 0 then
    -- An empty completion has no menu, but would still consume <C-n> and <C-p>.
    keys.feed_keys(vim.keycode("<C-x><C-z>"))
  end
end

---@param client vim.lsp.Client
---@param context lsp.CompletionContext
---@param on_change fun()
---@param on_empty? fun()
function M.request_items(client, context, on_change, on_empty)
  cursors.send_request(client, "textDocument/completion", context, function(items, cursor)
    if M.is_other_completion_active() or M.has_selection() then
      return
    elseif #items == 0 and not M.is_open() then
      return on_empty and on_empty()
    end
    -- The menu has one start column for all items, so an item that starts later is prefixed with the text in between.
    local start = #cursor.before
    for _, item in ipairs(items) do
      start = math.min(start, #cursors.get_text_before(cursor, item.textEdit.range.start, client))
    end
    local matches = vim.iter(ipairs(items)):map(function(number, item)
      local range = item.textEdit.range
      local rest_of_word = cursors.get_text_before(cursor, range["end"], client):sub(#cursor.before + 1)
      return {
        word = cursors.get_text_before(cursor, range.start, client):sub(start + 1) .. item.textEdit.newText,
        abbr = format_label(item.label, number),
        equal = 1, -- Neovim then keeps a word that corrects a typo in the prefix.
        user_data = { foreword = { number = number, rest_of_word = rest_of_word } },
      }
    end):totable()
    show_menu(cursor.buffer, start + 1, matches)
    on_change()
  end)
end

return M
