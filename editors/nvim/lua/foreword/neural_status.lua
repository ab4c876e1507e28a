-- The status of the optional neural model.

local M = {}

---@class foreword.NeuralStatus
---@field state "off"|"downloading"|"loading"|"on"|"failed"
---@field reason? string
---@field size? string
---@field progress? string The last line of a download's output.

--- The last status that each server reported.
local status_by_client_id = {} ---@type table<integer, foreword.NeuralStatus>
--- The status of a download that this plugin started, which no server reports.
local download_status ---@type foreword.NeuralStatus?

---@param client vim.lsp.Client
---@return foreword.NeuralStatus
function M.get_status(client)
  local status = status_by_client_id[client.id] or { state = "off" }
  return status.state ~= "on" and download_status or status
end

function M.is_downloading()
  return download_status ~= nil and download_status.state == "downloading"
end

---@param status? foreword.NeuralStatus
function M.set_download_status(status)
  download_status = status
end

--- Handles `foreword/status`.
function M.on_status(_, params, context)
  status_by_client_id[context.client_id] = vim.tbl_map(function(value)
    return value ~= vim.NIL and value or nil
  end, params.neural)
  vim.cmd.redrawstatus({ bang = true })
end

return M
