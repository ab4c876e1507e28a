-- The settings that the plugin sends to the server.

local neural_status = require("foreword.neural_status")
local options = require("foreword.options")
local word_lists = require("foreword.word_lists")

local M = {}

--- Returns the option `settings`, plus the stored word lists.
function M.build_settings()
  local settings = vim.deepcopy(options.current.settings)
  -- The model is off during a download, since Windows cannot replace files that are in use.
  -- An omitted setting would keep its value from `initializationOptions`, so this one is always sent.
  settings.neural = not neural_status.is_downloading() and vim.F.if_nil(settings.neural, "auto")
  word_lists.extend_settings(settings)
  return settings
end

--- Sends the current settings to every running server.
function M.send_settings()
  for _, client in ipairs(vim.lsp.get_clients({ name = "foreword" })) do
    client.settings = { foreword = M.build_settings() }
    client:notify("workspace/didChangeConfiguration", { settings = client.settings })
  end
end

return M
