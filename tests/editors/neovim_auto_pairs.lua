-- Auto-pairs as common plugins implement them: expression mappings on the brackets, the quote, Space and Backspace.

local PAIRS = { ["("] = ")", ["["] = "]", ["'"] = "'" }

local function get_adjacent_characters()
  local line, column = vim.api.nvim_get_current_line(), vim.fn.col(".")
  return line:sub(1, column - 1):sub(-1), line:sub(column, column)
end

local function map(key, get_keys)
  vim.keymap.set("i", key, function()
    return get_keys(get_adjacent_characters())
  end, { expr = true })
end

for opener, closer in pairs(PAIRS) do
  map(opener, function(previous)
    -- The reference model pairs no quotes, so a quote pairs only on request.
    local is_plain_quote = opener == "'" and (previous:find("%w") or not vim.g.pair_quotes)
    return is_plain_quote and opener or opener .. closer .. "<C-g>U<Left>"
  end)
  if closer ~= opener then
    map(closer, function(_, following)
      return following == closer and "<C-g>U<Right>" or closer
    end)
  end
end
map("<BS>", function(previous, following)
  return previous ~= "'" and PAIRS[previous] == following and "<BS><Del>" or "<BS>"
end)
map("<Space>", function()
  return "<C-]><Space>"
end)
