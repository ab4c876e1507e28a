-- Downloads the optional neural model.

local neural_status = require("foreword.neural_status")
local options = require("foreword.options")
local settings = require("foreword.settings")

local M = {}

M.SIZES = { "small", "large" }

--- Returns the argument list that runs the `foreword` executable installed beside the server.
function M.build_command(...)
  local server = vim.fn.exepath(options.current.cmd[1])
  return { vim.fs.joinpath(vim.fs.dirname(vim.uv.fs_realpath(server) or server), "foreword"), ... }
end

local function publish_download_status(status)
  neural_status.set_download_status(status)
  settings.send_settings()
  vim.cmd.redrawstatus({ bang = true })
end

local function clear_failed_status()
  if not neural_status.is_downloading() then
    publish_download_status(nil)
  end
end

--- Installs the model's libraries beside the server if they are missing, and downloads its weights.
---@param size? string
function M.download(size)
  if neural_status.is_downloading() then
    return vim.notify("Foreword is already setting up the neural model.")
  end
  local status, output = { state = "downloading" }, ""
  local function on_output(_, text)
    output = output .. (text or "")
    status.progress = output:match("(%a+: %d+ of %d+)%s*$") or status.progress
    vim.schedule(function()
      vim.api.nvim_echo({ { "Foreword: " .. (status.progress or "setting up the neural model") } }, false, {})
    end)
  end
  local function on_exit(result)
    local reason = result.code ~= 0 and vim.trim(output:match("Error: (.*)") or output) or nil
    publish_download_status(reason and { state = "failed", reason = reason })
    if reason then
      vim.notify(reason, vim.log.levels.ERROR)
      vim.api.nvim_create_autocmd("InsertEnter", { once = true, callback = clear_failed_status })
    elseif options.current.settings.neural == false then
      local advice = ' The setting `neural` is false. Set it to "auto" to use the model.'
      vim.notify(vim.trim(result.stdout) .. advice, vim.log.levels.WARN)
    else
      vim.notify(vim.trim(result.stdout))
    end
  end
  -- In a project's directory, uv would read that project's configuration.
  local process_options = { text = true, cwd = vim.uv.os_homedir(), stderr = on_output }
  local command = M.build_command("download", "--install", size and "--size=" .. size)
  local is_started, error_message = pcall(vim.system, command, process_options, vim.schedule_wrap(on_exit))
  if not is_started then
    return vim.notify(("Foreword could not run %s: %s"):format(command[1], error_message), vim.log.levels.ERROR)
  end
  publish_download_status(status)
  vim.notify("Foreword is setting up the neural model. You can go on writing.")
end

return M
