-- Attaches Foreword to a buffer: the autocommands that request suggestions, and the mappings that accept them.

local accept = require("foreword.accept")
local commands = require("foreword.commands")
local cursors = require("foreword.cursor")
local deferred_space = require("foreword.deferred_space")
local dismissal = require("foreword.dismissal")
local ghost_text = require("foreword.ghost_text")
local keys = require("foreword.keys")
local list = require("foreword.list")
local macro = require("foreword.macro")
local omnifunc = require("foreword.omnifunc")
local options = require("foreword.options")
local pause = require("foreword.pause")
local prose_filetypes = require("foreword.filetypes")

local M = {}

local TriggerKind = vim.lsp.protocol.CompletionTriggerKind

local ESCAPE = vim.keycode("<Esc>")
local escape_namespace = vim.api.nvim_create_namespace("foreword.escape")

local function dismiss_ghost_text()
  dismissal.start(ghost_text.get_remainder())
  ghost_text.hide()
end

--- Mapped only while a suggestion is visible. Each returns the keys to feed, or nil if the suggestion is stale.
local suggestion_actions = {
  accept = function()
    local remainder = ghost_text.get_remainder()
    return list.get_accept_keys() or (remainder and accept.accept_all(remainder))
  end,
  accept_word = function()
    local remainder = ghost_text.get_remainder()
    return remainder and accept.accept_word(remainder)
  end,
  dismiss = function()
    if list.is_open() then
      return vim.keycode("<C-e>")
    elseif ghost_text.get_remainder() then
      dismiss_ghost_text()
      macro.replace_last_key("")
      return ""
    end
  end,
}

--- Escape is observed, not mapped: it still leaves Insert mode.
local function dismiss_on_escape(key)
  if key == ESCAPE and (ghost_text.get_remainder() or list.is_open()) then
    dismiss_ghost_text()
  end
end

--- Returns `actions` indexed by the key that the option `keys` assigns to each, without those set to false.
local function index_by_key(actions)
  local actions_by_key = {}
  for name, action in pairs(actions) do
    local key = options.current.keys[name]
    if key then
      actions_by_key[key] = action
    end
  end
  return actions_by_key
end

--- Returns the actions that accept a list item by its number, indexed by key.
local function create_item_actions()
  local actions_by_key = {}
  for number, key in ipairs(options.get_item_keys()) do
    actions_by_key[key] = function()
      local accept_keys = list.get_numbered_accept_keys(number)
      if accept_keys == "" then
        macro.replace_last_key("")
      end
      return accept_keys
    end
  end
  return actions_by_key
end

local restore_suggestion_mappings = function() end

local function release_suggestion_keys()
  restore_suggestion_mappings()
  vim.on_key(nil, escape_namespace)
end

--- Hides ghost text during any completion, and maps the suggestion keys only while there is a suggestion to accept.
local function refresh_display()
  dismissal.update()
  if list.is_open() or list.is_other_completion_active() then
    ghost_text.hide()
  else
    ghost_text.redraw()
  end
  release_suggestion_keys()
  if ghost_text.get_remainder() or list.is_open() then
    local buffer = vim.api.nvim_get_current_buf()
    local item_actions = list.is_open() and create_item_actions() or {}
    local actions = vim.tbl_extend("force", item_actions, index_by_key(suggestion_actions))
    restore_suggestion_mappings = keys.override_mappings(buffer, actions)
    vim.on_key(dismiss_on_escape, escape_namespace)
  end
end

local function clear_suggestions()
  cursors.cancel_requests()
  ghost_text.hide()
  release_suggestion_keys()
end

---@param client vim.lsp.Client
---@param typed_character? string The character just typed; nil if the text changed in another way.
local function request_suggestions(client, typed_character)
  local display = options.current.settings.display
  refresh_display()
  local may_open_list = typed_character ~= nil and not dismissal.is_active()
  if list.is_open() and not list.has_selection() then
    list.request_items(client, { triggerKind = TriggerKind.TriggerForIncompleteCompletions }, refresh_display)
  elseif list.is_open() or list.is_other_completion_active() or pause.is_paused(0) then
    cursors.cancel_requests()
  elseif may_open_list and display ~= "manual" and cursors.get_current().before:find("%[%[[^%]|]*$") then
    -- A space closes the menu, but the wiki link continues.
    list.request_items(client, { triggerKind = TriggerKind.TriggerCharacter, triggerCharacter = "[" }, refresh_display)
  elseif may_open_list and display == "list" then
    local context = { triggerKind = TriggerKind.TriggerCharacter, triggerCharacter = typed_character }
    list.request_items(client, context, refresh_display)
  elseif display ~= "list" and display ~= "manual" then
    ghost_text.request_automatic(client, refresh_display)
  end
end

---@param client vim.lsp.Client
---@param create_autocmd fun(events: string|string[], callback: function)
local function create_typing_autocmds(client, create_autocmd)
  local typed_character, last_request_cursor
  create_autocmd("InsertCharPre", function()
    typed_character = vim.v.char
    deferred_space.on_character()
  end)
  create_autocmd({ "TextChangedI", "TextChangedP" }, function()
    -- Opening the menu counts as a change, though the line is the same.
    local cursor = cursors.get_current()
    if typed_character or not vim.deep_equal(cursor, last_request_cursor) then
      last_request_cursor = cursor
      request_suggestions(client, typed_character)
      typed_character = nil
    end
  end)
  create_autocmd("CursorMovedI", function()
    deferred_space.on_cursor_moved()
    dismissal.update()
    ghost_text.redraw()
  end)
  create_autocmd("InsertEnter", deferred_space.on_insert_enter)
  create_autocmd("CompleteDone", function()
    local reason = list.on_done()
    if reason == "accept" then
      typed_character, last_request_cursor = nil, nil
      cursors.cancel_requests()
      deferred_space.on_accept()
    elseif reason == "cancel" then
      cursors.cancel_requests()
      dismissal.start()
    end
  end)
  -- Unlike InsertLeave, this also fires on Ctrl-C.
  create_autocmd({ "ModeChanged", "BufLeave" }, function(event)
    if event.event == "BufLeave" or not vim.startswith(vim.fn.mode(), "i") then
      typed_character, last_request_cursor = nil, nil
      list.end_session()
      clear_suggestions()
    elseif not vim.startswith(vim.v.event.old_mode, "i") then
      request_suggestions(client)
    elseif list.is_other_completion_active() then
      clear_suggestions()
    end
  end)
end

--- Maps the keys that request suggestions. If the result is empty, as in code, the key runs its previous mapping.
---@param client vim.lsp.Client
---@param create_autocmd fun(events: string|string[], callback: function)
---@return fun() restore_mappings
local function map_request_keys(client, buffer, create_autocmd)
  local restore_mappings
  local function create_fallback(name)
    return function()
      if restore_mappings then
        restore_mappings()
        restore_mappings = nil
        keys.feed_if_mapped(options.current.keys[name])
      end
    end
  end
  local actions = index_by_key({
    list = function()
      clear_suggestions()
      dismissal.clear()
      macro.replace_last_key("")
      list.request_items(client, { triggerKind = TriggerKind.Invoked }, refresh_display, create_fallback("list"))
      return ""
    end,
    next = function()
      dismissal.clear()
      macro.replace_last_key("")
      ghost_text.show_next_candidate(client, refresh_display, create_fallback("next"))
      return ""
    end,
  })
  local function ensure_mapped()
    restore_mappings = restore_mappings or keys.override_mappings(buffer, actions)
  end
  ensure_mapped()
  create_autocmd({ "InsertEnter", "CursorMovedI" }, ensure_mapped)
  return function()
    return restore_mappings and restore_mappings()
  end
end

--- The function that undoes `attach`, for each attached buffer.
local detach_callbacks = {} ---@type table<integer, fun()>

---@param client vim.lsp.Client
---@param buffer integer
function M.attach(client, buffer)
  if detach_callbacks[buffer] then
    detach_callbacks[buffer]()
  end
  local group = vim.api.nvim_create_augroup("foreword.buffer." .. buffer, {})
  local function create_autocmd(events, callback)
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = callback })
  end
  create_typing_autocmds(client, create_autocmd)

  if not vim.list_contains(prose_filetypes, vim.bo[buffer].filetype) then
    omnifunc.restore_filetype_default(client, buffer, create_autocmd)
  end
  commands.create_commands(client, buffer)
  local restore_request_mappings = map_request_keys(client, buffer, create_autocmd)

  detach_callbacks[buffer] = function()
    detach_callbacks[buffer] = nil
    clear_suggestions()
    restore_request_mappings()
    commands.delete_commands(buffer)
    list.end_session()
    deferred_space.clear()
    vim.api.nvim_del_augroup_by_id(group)
  end
  create_autocmd("LspDetach", function(event)
    if event.data.client_id == client.id then
      detach_callbacks[buffer]()
    end
  end)
end

return M
