-- Classifies characters and word separators, independently of 'iskeyword'.

local M = {}

--- A Lua pattern for the separator that starts a suggestion of the next word, such as " " or ", ".
M.LEADING_SEPARATOR_PATTERN = "^%p*%s+"

--- Values of `charclass()`. Han and kana have classes of their own.
local WORD_CLASS, HANGUL_CLASS = 2, 0xAC00

--- Inclusive code point ranges of the scripts that have no spaces between words.
local UNSPACED_RANGES = {
  { 0x0E00, 0x109F }, -- Thai, Lao, Tibetan, Myanmar
  { 0x1780, 0x17FF }, -- Khmer
  { 0x2E80, 0x312F }, -- CJK radicals and punctuation, kana, Bopomofo
  { 0x3190, 0x9FFF }, -- Han
  { 0xF900, 0xFAFF }, -- Han compatibility ideographs
  { 0xFF00, 0xFF9F }, -- Full-width forms, half-width kana
  { 0x20000, 0x3FFFF }, -- Han extensions
}

local LATIN_1_ALPHANUMERIC = vim.regex([=[\C^[0-9A-Za-zªµºÀ-ÖØ-öø-ÿ]]=])

---@param character string
function M.is_unspaced_script(character)
  local code_point = vim.fn.char2nr(character)
  return vim.iter(UNSPACED_RANGES):any(function(range)
    return range[1] <= code_point and code_point <= range[2]
  end)
end

--- Returns whether `character` is a letter or digit of a script that separates words with spaces.
---@param character string
function M.is_spaced_alphanumeric(character)
  local code_point = vim.fn.char2nr(character)
  if code_point < 0x100 then
    return LATIN_1_ALPHANUMERIC:match_str(character) ~= nil
  end
  local is_modifier = 0x2B0 <= code_point and code_point <= 0x2FF
  local is_combining = vim.fn.strchars("a" .. character, true) == 1
  local class = vim.fn.charclass(character)
  return (class == WORD_CLASS or class == HANGUL_CLASS)
    and not (is_modifier or is_combining or M.is_unspaced_script(character))
end

return M
