-- Foreword for Neovim: starts the server for prose buffers, and displays its suggestions.

-- `foreword.buffer` and `foreword.macro` load after the version check: they call APIs that an older Neovim may lack.
local neural_status = require("foreword.neural_status")
local options = require("foreword.options")
local pause = require("foreword.pause")
local settings = require("foreword.settings")
local unnamed_buffer = require("foreword.unnamed_buffer")
local workspace = require("foreword.workspace")

local M = {}

--- A directory that contains one of these is the workspace root: a repository, or a collection of notes.
local ROOT_MARKERS = { ".git", ".jj", ".hg", ".obsidian", ".zk", ".marksman.toml" }

--- Neovim silently skips a server that is not installed.
local function warn_if_server_is_missing()
  vim.api.nvim_create_autocmd("FileType", {
    group = vim.api.nvim_create_augroup("foreword", {}),
    pattern = options.current.filetypes,
    callback = function()
      if vim.fn.executable(options.current.cmd[1]) == 0 then
        local message = ("Foreword cannot find %s. See :checkhealth foreword"):format(options.current.cmd[1])
        vim.notify_once(message, vim.log.levels.WARN)
      end
    end,
  })
end

--- Enables Foreword. A second call sends the new settings to the running servers.
---@param overrides? foreword.Options
function M.setup(overrides)
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.notify("Foreword needs Neovim 0.11 or later.", vim.log.levels.ERROR)
  end
  options.apply_overrides(overrides or {})

  vim.lsp.config("foreword", {
    cmd = options.current.cmd,
    filetypes = options.current.filetypes,
    root_markers = ROOT_MARKERS,
    -- A change that is debounced past :saveas would be sent with the new URI, before its didOpen.
    flags = { debounce_text_changes = 0 },
    -- Neovim 0.11 has no inline completion, so it does not declare this capability.
    capabilities = { textDocument = { inlineCompletion = { dynamicRegistration = false } } },
    before_init = function(params)
      params.initializationOptions = settings.build_settings()
    end,
    on_init = function(client)
      pause.synchronize_pauses(client)
      client.settings = { foreword = settings.build_settings() }
    end,
    handlers = {
      ["foreword/status"] = function(...)
        workspace.on_status(...)
        neural_status.on_status(...)
      end,
    },
    on_attach = function(client, buffer)
      require("foreword.buffer").attach(client, buffer)
    end,
  })
  warn_if_server_is_missing()
  unnamed_buffer.setup()
  require("foreword.macro").setup()
  vim.lsp.enable("foreword")
  settings.send_settings()
end

--- Returns the status line text for the current buffer, or "" if Foreword is not attached to it.
---@return string
function M.status()
  local client = vim.lsp.get_clients({ name = "foreword", bufnr = 0 })[1]
  if not client then
    return ""
  elseif pause.is_paused(0) then
    return "Foreword paused"
  end
  local parts = { "Foreword" }
  local state = neural_status.get_status(client).state
  if state ~= "off" then
    table.insert(parts, "neural " .. state)
  end
  local skipped = workspace.get_skipped_directories(client)[1]
  if skipped then
    table.insert(parts, "workspace skipped: " .. skipped.reason)
  end
  return table.concat(parts, ", ")
end

return M
