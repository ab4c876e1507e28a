-- Ghost text. Neovim's inline completion is debounced by 200 ms, and can be accepted when it is stale.

local cursors = require("foreword.cursor")
local dismissal = require("foreword.dismissal")

local M = {}

local INVOKED, AUTOMATIC = 1, 2
local namespace = vim.api.nvim_create_namespace("foreword")

---@class foreword.InlineCompletion
---@field origin foreword.Cursor The cursor at the time of the request.
---@field candidates string[] Each extends from the start of the origin's line. The first is displayed.
---@field is_invoked boolean Whether the request was explicit, so that the server returned all candidates.
local completion ---@type foreword.InlineCompletion?

--- Returns the part of `candidate` after the cursor, or nil if the buffer differs from it or only whitespace remains.
---@return string?
local function get_candidate_remainder(candidate)
  local origin, cursor = completion.origin, cursors.get_current()
  local row_offset = cursor.row - origin.row
  if cursor.buffer ~= origin.buffer or cursor.after ~= origin.after or row_offset < 0 or row_offset > #candidate then
    return nil
  end
  local buffer_text = cursors.get_text_from_row(origin.row, cursor)
  -- 'textwidth' may have moved the word that is being typed to the next line.
  if not vim.startswith(candidate, buffer_text) and cursor.before:find("%w") then
    buffer_text = cursors.join_wrapped_lines(buffer_text)
  end
  local is_matching = vim.startswith(buffer_text, origin.before) and vim.startswith(candidate, buffer_text)
  return is_matching and candidate:find("%S", #buffer_text + 1) and candidate:sub(#buffer_text + 1) or nil
end

--- Returns the untyped part of the displayed candidate.
---@return string?
function M.get_remainder()
  return completion and get_candidate_remainder(completion.candidates[1]) or nil
end

local function clear_extmarks()
  if completion and vim.api.nvim_buf_is_valid(completion.origin.buffer) then
    vim.api.nvim_buf_clear_namespace(completion.origin.buffer, namespace, 0, -1)
  end
end

function M.hide()
  clear_extmarks()
  completion = nil
end

--- Draws the remainder without waiting for a response, so that it does not flicker while it is typed.
function M.redraw()
  local text, cursor = M.get_remainder(), cursors.get_current()
  if not text then
    return M.hide()
  end
  clear_extmarks()
  local lines = vim.tbl_map(function(line)
    return { { line, "ForewordGhost" } }
  end, vim.split(text, "\n"))
  vim.api.nvim_buf_set_extmark(cursor.buffer, namespace, cursor.row, #cursor.before, {
    virt_text = table.remove(lines, 1),
    virt_lines = lines,
    virt_text_pos = "inline",
    hl_mode = "combine",
  })
end

--- Automatic ghost text changes only by growing. A candidate that the writer requested never changes.
local function can_grow_into(displayed, candidate)
  return not completion.is_invoked and candidate ~= nil and vim.startswith(candidate, displayed)
end

local function request_candidates(client, trigger_kind, on_change, on_empty)
  local context = { triggerKind = trigger_kind }
  cursors.send_request(client, "textDocument/inlineCompletion", context, function(items, cursor)
    local displayed = M.get_remainder() and cursor.before .. M.get_remainder()
    local candidates = {}
    for _, item in ipairs(items) do
      local candidate = cursors.get_text_before(cursor, item.range.start, client) .. item.insertText
      local is_duplicate = candidate == displayed or vim.list_contains(candidates, candidate)
      if candidate:find("%S", #cursor.before + 1) and not is_duplicate then
        table.insert(candidates, candidate)
      end
    end
    if trigger_kind == INVOKED then
      candidates[#candidates + 1] = displayed
    elseif dismissal.is_active() or (displayed and not can_grow_into(displayed, candidates[1])) then
      return
    end
    M.hide()
    if #candidates > 0 then
      completion = { origin = cursor, candidates = candidates, is_invoked = trigger_kind == INVOKED }
    end
    on_change()
    if not completion and on_empty then
      on_empty()
    end
  end)
end

--- Sends a request even while the typed text matches the ghost text.
--- The server may extend it, and distinguishes such typing from an accept by the position of the last request.
---@param client vim.lsp.Client
---@param on_change fun()
function M.request_automatic(client, on_change)
  request_candidates(client, AUTOMATIC, on_change)
end

--- Shows the next candidate, or the first if none is displayed.
---@param client vim.lsp.Client
---@param on_change fun()
---@param on_empty fun()
function M.show_next_candidate(client, on_change, on_empty)
  if M.get_remainder() and completion.is_invoked and vim.deep_equal(completion.origin, cursors.get_current()) then
    table.insert(completion.candidates, table.remove(completion.candidates, 1))
    on_change()
  else
    request_candidates(client, INVOKED, on_change, on_empty)
  end
end

vim.api.nvim_set_hl(0, "ForewordGhost", { default = true, link = "Comment" })

return M
