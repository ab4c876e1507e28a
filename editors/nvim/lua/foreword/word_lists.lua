-- The words that the user has added or blocked by command. They are stored in files, outside the user's configuration.

local M = {}

local OPPOSITE_SETTINGS = { words = "blockedWords", blockedWords = "words" }

---@param setting "words"|"blockedWords"
function M.get_path(setting)
  return vim.fs.joinpath(vim.fn.stdpath("data"), "foreword", setting .. ".txt")
end

local function read_words(setting)
  local lines = vim.fn.filereadable(M.get_path(setting)) == 1 and vim.fn.readfile(M.get_path(setting)) or {}
  return vim.iter(lines):map(vim.trim):filter(function(line)
    return line ~= ""
  end):totable()
end

local function read_words_except(setting, word)
  return vim.tbl_filter(function(other)
    return vim.fn.tolower(other) ~= vim.fn.tolower(word)
  end, read_words(setting))
end

--- Adds `word` to the list of `setting`, and removes it from the opposite list.
---@param setting "words"|"blockedWords"
function M.add_word(setting, word)
  vim.fn.mkdir(vim.fs.dirname(M.get_path(setting)), "p")
  vim.fn.writefile(read_words_except(OPPOSITE_SETTINGS[setting], word), M.get_path(OPPOSITE_SETTINGS[setting]))
  vim.fn.writefile(vim.list_extend(read_words_except(setting, word), { word }), M.get_path(setting))
end

--- Appends both lists to `settings`. A value that is not a list is left unchanged, for the server to report.
function M.extend_settings(settings)
  for setting in pairs(OPPOSITE_SETTINGS) do
    if settings[setting] == nil or vim.islist(settings[setting]) then
      settings[setting] = vim.list_extend(settings[setting] or {}, read_words(setting))
    end
  end
end

--- Returns the word at or directly before the cursor, including its apostrophes, or "".
function M.get_word_at_cursor()
  local pattern = [[\v(\k+['’])*\k*%Nc\k*(['’]\k+)*]]
  return vim.fn.matchstr(vim.api.nvim_get_current_line(), (pattern:gsub("N", vim.fn.col("."))))
end

--- Like `get_word_at_cursor`, but includes the words joined to it by single hyphens or periods, as in `Node.js`.
function M.get_joined_word_at_cursor()
  -- 'iskeyword' may include punctuation, such as the underscores of Markdown emphasis.
  local word, column = "%([[:punct:]]@!\\k)+", vim.fn.col(".")
  local joined_word = word .. "%([-‐‑.'’_]" .. word .. ")*"
  local pattern = ("\\v%%<%dc%s%%>%dc"):format(column + 1, joined_word, column - 1)
  return vim.fn.matchstr(vim.api.nvim_get_current_line(), pattern)
end

return M
