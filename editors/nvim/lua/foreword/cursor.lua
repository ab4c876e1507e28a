-- Cursor snapshots, and completion requests whose responses are dropped once the snapshot is stale.

local M = {}

---@class foreword.Cursor
---@field buffer integer
---@field row integer Zero-based.
---@field before string The line up to the cursor.
---@field after string The rest of the line.

---@return foreword.Cursor
function M.get_current()
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local line = vim.api.nvim_get_current_line()
  return {
    buffer = vim.api.nvim_get_current_buf(),
    row = row - 1,
    before = line:sub(1, column),
    after = line:sub(column + 1),
  }
end

--- The latest request of each method. Responses to earlier ones are dropped.
local pending_requests = {} ---@type table<string, { client: vim.lsp.Client, id: integer }>

local function cancel_request(method)
  local request = pending_requests[method]
  pending_requests[method] = nil
  if request and request.client.requests[request.id] then
    request.client:cancel_request(request.id)
  end
end

function M.cancel_requests()
  for method in pairs(pending_requests) do
    cancel_request(method)
  end
end

--- Sends a completion request at the cursor, and cancels the previous request of `method`.
---@param client vim.lsp.Client
---@param method string
---@param context table
---@param on_items fun(items: table[], cursor: foreword.Cursor) Called only if the cursor and its line are unchanged.
function M.send_request(client, method, context, on_items)
  cancel_request(method)
  local cursor = M.get_current()
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  params.context = context
  local request = { client = client }
  local is_sent, id = client:request(method, params, function(_, result)
    local is_latest = pending_requests[method] == request
    if is_latest and vim.deep_equal(cursor, M.get_current()) and vim.startswith(vim.fn.mode(), "i") then
      on_items(result and (result.items or result) or {}, cursor)
    end
  end, cursor.buffer)
  request.id = id
  pending_requests[method] = is_sent and request or nil
end

--- Returns the line of `cursor` up to `position`, which is in the position encoding of `client`.
---@param cursor foreword.Cursor
---@param position lsp.Position
---@param client vim.lsp.Client
function M.get_text_before(cursor, position, client)
  local line = cursor.before .. cursor.after
  return line:sub(1, vim.str_byteindex(line, client.offset_encoding, position.character, false))
end

--- Returns the text from the start of `row` to `cursor`.
---@param row integer
---@param cursor foreword.Cursor
function M.get_text_from_row(row, cursor)
  return table.concat(vim.api.nvim_buf_get_text(cursor.buffer, row, 0, cursor.row, #cursor.before, {}), "\n")
end

--- Replaces each line break in `text` that 'textwidth' may have inserted, and its comment leader, with a space.
---@param text string
function M.join_wrapped_lines(text)
  return (text:gsub("%s*\n[%s>]*", " "))
end

return M
