-- The pause: `b:foreword_paused` and `g:foreword_paused`, and the server's copy of their state.

local M = {}

--- The notifications that the server learns from.
local LEARNING_METHODS = { ["textDocument/didChange"] = true, ["textDocument/didSave"] = true }

--- Vimscript uses 1 and 0 as booleans.
local function is_truthy(value)
  return value ~= nil and value ~= vim.NIL and value ~= false and value ~= 0
end

---@param buffer integer 0 for the current buffer.
function M.is_paused(buffer)
  return is_truthy(vim.g.foreword_paused) or is_truthy(vim.b[buffer].foreword_paused)
end

--- Inverts the global variable if `is_global`, else the current buffer's. Returns its new value.
---@param is_global boolean
function M.toggle_pause(is_global)
  local variables = is_global and vim.g or vim.b
  variables.foreword_paused = not is_truthy(variables.foreword_paused)
  return variables.foreword_paused
end

--- Unnamed buffers share one URI, which is paused if any of them is.
local function is_document_paused(client, uri)
  for buffer in pairs(client.attached_buffers) do
    if vim.api.nvim_buf_is_valid(buffer) and M.is_paused(buffer) and vim.uri_from_bufnr(buffer) == uri then
      return true
    end
  end
  return false
end

--- Makes `client` send `foreword/pause` before the first change or save that follows a change of a document's state.
--- Assigning a variable fires no event, and LspNotify fires after the notification, so this wraps `client.notify`.
---@param client vim.lsp.Client
function M.synchronize_pauses(client)
  local notify = client.notify
  local paused_uris = {} ---@type table<string, true>
  function client.notify(...)
    -- Neovim 0.11 also accepts the call `client.notify(method, params)`.
    local method, params = select(... == client and 2 or 1, ...)
    if method == "textDocument/didOpen" or method == "textDocument/didClose" then
      paused_uris[params.textDocument.uri] = nil
    elseif LEARNING_METHODS[method] then
      local uri = params.textDocument.uri
      local is_paused = is_document_paused(client, uri)
      if is_paused ~= (paused_uris[uri] or false) then
        paused_uris[uri] = is_paused or nil
        notify(client, "foreword/pause", { textDocument = { uri = uri }, isPaused = is_paused })
      end
    end
    return notify(...)
  end
end

return M
