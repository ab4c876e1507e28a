-- The buffer-local user commands.

local neural = require("foreword.neural")
local pause = require("foreword.pause")
local settings = require("foreword.settings")
local word_lists = require("foreword.word_lists")

local M = {}

--- Neovim's own picker prints every entry, and has no search.
local MAX_PICKER_ITEM_COUNT = 100

--- Executes a server command. Without `on_result`, the result is shown as a notification.
---@param on_result? fun(result: any)
local function execute_command(client, command, arguments, on_result)
  local params = { command = command, arguments = arguments }
  client:request("workspace/executeCommand", params, function(response_error, result)
    if response_error then
      vim.notify(response_error.message, vim.log.levels.ERROR)
    elseif on_result then
      on_result(result)
    else
      vim.notify(result)
    end
  end)
end

--- Forgets the word at the cursor if the store lists it, and otherwise opens a picker.
--- The store also holds words that it does not list yet, so the picker always includes the word at the cursor.
local function forget_cursor_word_or_pick(client)
  local word = word_lists.get_word_at_cursor()
  local function forget_text(text)
    return text and execute_command(client, "foreword-ls.forget", { text })
  end
  execute_command(client, "foreword-ls.learned", {}, function(entries)
    local texts = word ~= "" and { word } or {}
    for _, entry in ipairs(entries) do
      if vim.fn.tolower(entry.text) == vim.fn.tolower(word) then
        return forget_text(word)
      end
      table.insert(texts, entry.text)
    end
    if #texts == 0 then
      return vim.notify("Foreword has no learned words to offer.")
    end
    local options = { prompt = "Erase from what Foreword has learned:", format_item = vim.fn.strtrans }
    vim.ui.select(vim.list_slice(texts, 1, MAX_PICKER_ITEM_COUNT), options, forget_text)
  end)
end

--- Adds `word`, by default the word at the cursor, to the word list of `setting`.
local function add_to_word_list(setting, word, verb_phrase)
  word = word or word_lists.get_joined_word_at_cursor()
  if word == "" then
    return vim.notify("There is no word at the cursor.", vim.log.levels.ERROR)
  end
  word_lists.add_word(setting, word)
  settings.send_settings()
  vim.notify(('Foreword %s "%s". It is in %s.'):format(verb_phrase, word, word_lists.get_path(setting)))
end

local commands = {
  ForewordAddWord = {
    options = { nargs = "?", desc = "Always offer a word or phrase; by default, the word at the cursor" },
    run = function(_, arguments)
      add_to_word_list("words", arguments[1], "will offer")
    end,
  },
  ForewordBlockWord = {
    options = { nargs = "*", desc = "Never offer these words; by default, the word at the cursor" },
    run = function(_, arguments)
      for index = 1, math.max(#arguments, 1) do
        add_to_word_list("blockedWords", arguments[index], "will not offer")
      end
    end,
  },
  ForewordLearn = {
    options = { nargs = "+", complete = "file", desc = "Learn from files or directories of your own writing" },
    run = function(client, paths)
      local absolute_paths = vim.tbl_map(function(path)
        return vim.fn.fnamemodify(path, ":p")
      end, paths)
      execute_command(client, "foreword-ls.learn", absolute_paths)
    end,
  },
  ForewordForget = {
    options = { nargs = "*", desc = "Erase learned words; by default, the word at the cursor or one from a list" },
    run = function(client, arguments)
      if #arguments > 0 then
        execute_command(client, "foreword-ls.forget", arguments)
      else
        forget_cursor_word_or_pick(client)
      end
    end,
  },
  ForewordForgetAll = {
    options = { desc = "Erase everything that Foreword has learned" },
    run = function(client)
      if vim.fn.confirm("Erase everything that Foreword has learned?", "&Erase\n&Keep", 2) == 1 then
        execute_command(client, "foreword-ls.forgetAll", {})
      end
    end,
  },
  ForewordDownload = {
    options = {
      nargs = "?",
      complete = function()
        return neural.SIZES
      end,
      desc = "Set up the neural model: install its libraries, and download it from Hugging Face",
    },
    run = function(_, arguments)
      neural.download(arguments[1])
    end,
  },
  ForewordToggle = {
    options = { bang = true, desc = "Pause or resume suggestions and learning in this buffer, or with ! in all" },
    run = function(_, _, is_global)
      local new_value, is_paused = pause.toggle_pause(is_global), pause.is_paused(0)
      local scope = is_global and new_value == is_paused and "all buffers" or "this buffer"
      vim.notify(("Foreword is %s in %s."):format(is_paused and "paused" or "on", scope))
      vim.cmd.redrawstatus({ bang = true })
    end,
  },
}

---@param client vim.lsp.Client
---@param buffer integer
function M.create_commands(client, buffer)
  for name, command in pairs(commands) do
    vim.api.nvim_buf_create_user_command(buffer, name, function(invocation)
      command.run(client, invocation.fargs, invocation.bang)
    end, command.options)
  end
end

---@param buffer integer
function M.delete_commands(buffer)
  for name in pairs(commands) do
    pcall(vim.api.nvim_buf_del_user_command, buffer, name) -- :bdelete has removed them already.
  end
end

return M
