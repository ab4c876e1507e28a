-- The options of `setup`: their defaults, validation and current values.

local prose_filetypes = require("foreword.filetypes")

local M = {}

---@class foreword.Options
---@field cmd? string[] The command that starts the server.
---@field filetypes? string[] In a programming language that you add, only comments are served.
---@field keys? table<string, string|string[]|false> Insert-mode keys. `accept_item` has one for each list item.
---@field settings? table The server's settings, such as `models` and `display`.
local DEFAULTS = {
  cmd = { "foreword-ls", "--stdio" },
  filetypes = prose_filetypes,
  keys = {
    accept = "<Tab>",
    accept_word = "<C-Right>",
    accept_item = { "<M-1>", "<M-2>", "<M-3>", "<M-4>", "<M-5>", "<M-6>", "<M-7>", "<M-8>", "<M-9>" },
    dismiss = "<C-e>",
    next = "<M-]>",
    list = "<C-Space>",
  },
  settings = { display = "ghost", trailingSpace = true },
}

--- nil until `setup` is called.
---@type foreword.Options?
M.current = nil

--- Validates `overrides`, and merges it over the defaults into `M.current`.
---@param overrides foreword.Options
function M.apply_overrides(overrides)
  for name, value in pairs(overrides) do
    if DEFAULTS[name] == nil then
      -- Level 3 is the caller of `setup`.
      error(("Foreword has no option %q. The options are cmd, filetypes, keys and settings."):format(name), 3)
    end
    vim.validate(name, value, "table")
  end
  vim.validate("keys.accept_item", vim.tbl_get(overrides, "keys", "accept_item"), function(item_keys)
    return not item_keys or vim.islist(item_keys)
  end, "a list of keys, or false")
  M.current = vim.tbl_deep_extend("force", DEFAULTS, overrides)
end

--- Returns the keys that accept the list's first, second and later items.
---@return string[]
function M.get_item_keys()
  return M.current.keys.accept_item or {}
end

return M
