-- Unnamed buffers. Neovim's LSP client does not attach to one without a filetype, nor report its first save.

local options = require("foreword.options")

local M = {}

-- All unnamed buffers have this URI, so a server can track only one.
local UNNAMED_URI = "file://"

local function is_unnamed(buffer)
  return vim.api.nvim_buf_get_name(buffer) == ""
end

local function get_clients(buffer)
  return vim.lsp.get_clients({ name = "foreword", bufnr = buffer })
end

--- Attaches to the current buffer, as plain text, if it has no name and no filetype.
local function attach_if_unnamed()
  local is_new_buffer = is_unnamed(0) and vim.bo.filetype == "" and vim.bo.buftype == ""
  local is_enabled = vim.list_contains(options.current.filetypes, "text")
    and (not vim.lsp.is_enabled or vim.lsp.is_enabled("foreword"))
  local is_uri_in_use = vim.iter(get_clients(nil)):any(function(client)
    return vim.iter(vim.tbl_keys(client.attached_buffers)):any(is_unnamed)
  end)
  if is_new_buffer and is_enabled and not is_uri_in_use then
    local config = vim.deepcopy(vim.lsp.config.foreword)
    config.root_dir = vim.fs.root(vim.fn.getcwd(), config.root_markers)
    vim.lsp.start(config, { silent = true })
  end
end

--- For each buffer that `:write` has named, whether the server has received its new URI.
local is_reopened = {} ---@type table<integer, boolean>

--- `:write name` drops all of an unnamed buffer's autocommands: Foreword's, and the one that sends didSave.
local function notify_save(buffer)
  for _, client in ipairs(get_clients(buffer)) do
    if not is_reopened[buffer] then
      client:notify("textDocument/didClose", { textDocument = { uri = UNNAMED_URI } })
      vim.lsp.buf_detach_client(buffer, client.id)
      vim.lsp.buf_attach_client(buffer, client.id)
    end
    client:notify("textDocument/didSave", { textDocument = { uri = vim.uri_from_bufnr(buffer) } })
  end
  is_reopened[buffer] = true
end

function M.setup()
  local group = vim.api.nvim_create_augroup("foreword.unnamed_buffer", {})
  vim.api.nvim_create_autocmd("InsertEnter", { group = group, callback = attach_if_unnamed })
  -- Naming an unnamed buffer fires BufWipeout.
  vim.api.nvim_create_autocmd("BufWipeout", {
    group = group,
    callback = function(event)
      is_reopened[event.buf] = nil
      if is_unnamed(event.buf) and #get_clients(event.buf) > 0 then
        is_reopened[event.buf] = false
      end
    end,
  })
  vim.api.nvim_create_autocmd("BufWritePost", {
    group = group,
    callback = function(event)
      if is_reopened[event.buf] ~= nil then
        notify_save(event.buf)
      end
    end,
  })
end

return M
