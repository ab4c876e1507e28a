-- Preserves 'omnifunc' in a filetype that the user has added, which may be a programming language.

local M = {}

local LSP_OMNIFUNC = "v:lua.vim.lsp.omnifunc"

--- Neovim sets 'omnifunc' for any completion server. Restores the filetype's value until another such server attaches.
---@param create_autocmd fun(events: string|string[], callback: function)
function M.restore_filetype_default(client, buffer, create_autocmd)
  local function has_other_completion_client()
    local clients = vim.lsp.get_clients({ bufnr = buffer, method = "textDocument/completion" })
    return vim.iter(clients):any(function(other)
      return other.id ~= client.id
    end)
  end
  if vim.bo[buffer].omnifunc ~= LSP_OMNIFUNC or has_other_completion_client() then
    return
  end
  vim.bo[buffer].omnifunc = vim.filetype.get_option(vim.bo[buffer].filetype, "omnifunc")
  create_autocmd("LspAttach", function()
    if has_other_completion_client() then
      vim.bo[buffer].omnifunc = LSP_OMNIFUNC
      return true
    end
  end)
end

return M
