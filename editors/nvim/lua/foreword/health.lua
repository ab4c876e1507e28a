-- :checkhealth foreword

local neural = require("foreword.neural")
local neural_status = require("foreword.neural_status")
local options = require("foreword.options")
local workspace = require("foreword.workspace")

local M = {}

local health = vim.health
local TIMEOUT_MS = 30000

---@return boolean is_successful, string output
local function run_command(command)
  local is_started, process = pcall(vim.system, command, { text = true })
  if not is_started then
    return false, process
  end
  local result = process:wait(TIMEOUT_MS)
  return result.code == 0, vim.trim((result.stdout or "") .. (result.stderr or ""))
end

--- Returns true if the server runs.
local function check_server(cmd)
  local server_path = vim.fn.exepath(cmd[1])
  if server_path == "" then
    return health.error(("%s was not found."):format(cmd[1]), {
      "Install the server: run `uv tool install --python 3.14 .` in a clone of Foreword.",
      "If it is installed, put its directory on PATH, or give its full path in the `cmd` option.",
    })
  end
  local is_successful, output = run_command(vim.list_extend(vim.deepcopy(cmd), { "--version" }))
  if not is_successful then
    return health.error(("%s does not run:\n%s"):format(server_path, output), "Install the server again.")
  end
  health.ok(("%s at %s"):format(output, server_path))
  return true
end

local function check_clients(filetypes)
  local clients = vim.lsp.get_clients({ name = "foreword" })
  for _, client in ipairs(clients) do
    local buffer_count = vim.tbl_count(client.attached_buffers)
    health.ok(("Serving %d buffer(s) in %s"):format(buffer_count, client.root_dir or "no project"))
    for _, skipped in ipairs(workspace.get_skipped_directories(client)) do
      local message = ("Workspace %s is skipped: %s."):format(skipped.path, skipped.reason)
      health.warn(message, "See docs/workspace.md for the directories that Foreword does not read.")
    end
  end
  if #clients == 0 then
    health.info("No server is running. One starts for these filetypes: " .. table.concat(filetypes, ", "))
  end
  health.info("The server's errors go to " .. vim.lsp.log.get_filename())
end

--- Reports the status from a running server or, without one, from `foreword download --check`.
local function check_neural(setting)
  local client = vim.lsp.get_clients({ name = "foreword" })[1]
  local advice = "Run :ForewordDownload in a prose buffer to set it up."
  if setting == false then
    return health.info("Neural model: off, by the setting `neural`.")
  end
  local status = client and neural_status.get_status(client)
  if not status then
    local is_ready, output = run_command(neural.build_command("download", "--check"))
    status = { state = is_ready and "ready" or "off", reason = output:gsub("^Error: ", "") }
  end
  local summary = vim.trim(("Neural model: %s. %s"):format(status.state, status.progress or status.reason or ""))
  if status.state == "failed" or (status.state == "off" and setting == true) then
    health.warn(summary, advice)
  elseif status.state == "off" then
    health.info(summary .. "\n" .. advice)
  else
    health.ok(summary)
  end
end

function M.check()
  health.start("Foreword")
  if vim.fn.has("nvim-0.11") == 0 then
    return health.error("Foreword needs Neovim 0.11 or later.")
  end
  if not options.current then
    return health.error("Foreword is not set up.", 'Call require("foreword").setup() in your configuration.')
  end
  if check_server(options.current.cmd) then
    check_clients(options.current.filetypes)
    check_neural(options.current.settings.neural)
  end
end

return M
