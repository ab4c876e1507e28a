-- Feeds keys, and temporarily overrides the Insert-mode mappings of one buffer.

local M = {}

local DESCRIPTION = "Foreword"

--- Inserts `keys` at the front of the typeahead. Text fed this way wraps, undoes and repeats as typed text does.
---@param keys string
---@param remap? boolean
function M.feed_keys(keys, remap)
  vim.api.nvim_feedkeys(keys, remap and "im" or "in", false)
end

--- Returns `text` escaped for `feed_keys`, where the byte 0x80 would start a special key.
function M.escape_text(text)
  return vim.api.nvim_replace_termcodes(text, true, false, false)
end

--- Runs the mapping of `key`, if the user or another plugin has defined one.
function M.feed_if_mapped(key)
  if vim.fn.maparg(key, "i") ~= "" then
    M.feed_keys(vim.keycode(key), true)
  end
end

--- Maps each key to an action that returns the keys to feed, or nil to restore and run the previous mapping.
---@param buffer integer
---@param actions table<string, fun(): string?>
---@return fun() restore_mappings
function M.override_mappings(buffer, actions)
  local previous_mappings = {}
  local is_overridden = true

  local function restore_mappings()
    if is_overridden and vim.api.nvim_buf_is_valid(buffer) then
      vim.api.nvim_buf_call(buffer, function()
        for key, mapping in pairs(previous_mappings) do
          -- :bdelete or another plugin may have removed or replaced the mapping.
          if vim.fn.maparg(key, "i", false, true).desc == DESCRIPTION then
            vim.keymap.del("i", key, { buffer = buffer })
            if mapping.buffer == 1 then
              vim.fn.mapset(mapping)
            end
          end
        end
      end)
    end
    is_overridden = false
  end

  vim.api.nvim_buf_call(buffer, function()
    for key, action in pairs(actions) do
      previous_mappings[key] = vim.fn.maparg(key, "i", false, true)
      vim.keymap.set("i", key, function()
        local keys = action()
        if keys then
          M.feed_keys(keys, false)
        else
          restore_mappings()
          M.feed_keys(vim.keycode(key), true)
        end
      end, { buffer = buffer, desc = DESCRIPTION })
    end
  end)
  return restore_mappings
end

return M
