-- The workspace directories that each server does not read, such as private ones.

local M = {}

---@class foreword.SkippedDirectory
---@field path string
---@field reason string A lower-case clause.

local skipped_by_client_id = {} ---@type table<integer, foreword.SkippedDirectory[]>

--- Handles `foreword/status`.
function M.on_status(_, params, context)
  skipped_by_client_id[context.client_id] = vim.tbl_get(params, "workspace", "skipped")
end

---@param client vim.lsp.Client
---@return foreword.SkippedDirectory[]
function M.get_skipped_directories(client)
  return skipped_by_client_id[client.id] or {}
end

return M
