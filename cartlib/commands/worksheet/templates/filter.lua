-- What Markdown cannot say: a cell's line breaks, a column's width, and ruled LaTeX tables.

local function tex(code) return pandoc.RawInline("latex", code) end

local function line_break(raw)
  if raw.text == "<br>" then
    return FORMAT == "latex" and tex("\\newline ") or pandoc.LineBreak()
  end
end

-- In letters: a page's width, a cell's margins, and the longest word that is never broken.
local ROOM, PADDING, LONGEST_WORD = 92, 3, 22

-- The letters in the longest word and in the longest line.
local function letters(inlines)
  local line, longest_word, longest_line = 0, 0, 0
  if #inlines > 1 and inlines[1].text == "\u{a0}" then return 12, 16 end  -- Room to write in.
  for _, inline in ipairs(inlines) do
    if inline.t == "Strong" then
      local word, whole = letters(inline.content)
      return 1.15 * word, 1.1 * whole
    end
    local text = inline.t == "Math" and "000" or pandoc.utils.stringify(inline)
    local _, n_chinese = text:gsub("[\227-\233\239]", "")  -- Their first bytes in UTF-8.
    local _, n_quotes = text:gsub("“", "")
    local _, n_broad = text:gsub("[A-Zmw]", "")
    local size = utf8.len(text) + n_chinese + 2 * n_quotes + 0.4 * n_broad
    line = inline.t == "RawInline" and 0 or line + (inline.t == "Space" and 0.6 or size)
    longest_word = math.max(longest_word, n_chinese > 0 and math.min(size, 10) or size)
    longest_line = math.max(longest_line, line)
  end
  return longest_word, longest_line
end

-- LaTeX would print a word that is too long over the next cell.
local function breakable(word)
  local pieces = pandoc.List()
  for letter in word.text:gmatch(utf8.charpattern) do
    pieces:extend({pandoc.Str(letter), tex("\\penalty5000{}")})
  end
  return pieces
end

-- Each column gets its longest word, then a share of what is left by how much more it wants.
local function with_widths(whole)
  local grid, least, more = pandoc.utils.to_simple_table(whole), {}, {}
  local all_least, all_more, has_long_word = 0, 0, false
  for n, heading in ipairs(grid.headers) do
    local word, line = letters({pandoc.Strong(pandoc.utils.blocks_to_inlines(heading))}), 0
    for _, row in ipairs(grid.rows) do
      local own_word, own_line = letters(pandoc.utils.blocks_to_inlines(row[n]))
      word, line = math.max(word, own_word), math.max(line, own_line)
    end
    has_long_word, line = has_long_word or word > LONGEST_WORD, math.max(line, word)
    word = math.min(word, LONGEST_WORD)
    least[n], more[n] = word + PADDING, math.max(math.min(line - word, 45), 0.1)
    all_least, all_more = all_least + least[n], all_more + more[n]
  end
  local spare = math.max(ROOM - all_least, 0)
  local wanted = math.min(spare, all_more)
  for n = 1, #least do
    local width = least[n] + wanted * more[n] / all_more
    grid.widths[n] = 0.995 * width / (all_least + wanted)
  end
  whole = pandoc.utils.from_simple_table(grid)
  if FORMAT ~= "latex" or spare > 0 and not has_long_word then return whole end
  return pandoc.walk_block(whole, {Str = function(word)
    if spare == 0 or letters({word}) > LONGEST_WORD / 1.15 then return breakable(word) end
  end})
end

local function ruled(whole)
  if FORMAT ~= "latex" then return nil end
  local grid, columns = pandoc.utils.to_simple_table(whole), "|"
  for _, width in ipairs(grid.widths) do
    columns = columns .. string.format("L{%.3f}|", width)
  end
  local kind = #grid.rows > 7 and "longtable" or "tabular"  -- A short one stays on one page.
  local out = pandoc.List({tex("\\begin{" .. kind .. "}{" .. columns .. "}\\hline\n")})
  local function add(row, style, ending)
    for n, cell in ipairs(row) do
      out:insert(tex((n > 1 and " & " or "") .. style))
      out:extend(pandoc.utils.blocks_to_inlines(cell))
    end
    out:insert(tex(" \\tabularnewline\\hline" .. ending))
  end
  add(grid.headers, "\\bfseries ", kind == "longtable" and "\\endhead\n" or "\n")
  for _, row in ipairs(grid.rows) do add(row, "", "\n") end
  out:insert(tex("\\end{" .. kind .. "}"))
  return pandoc.Plain(out)
end

return {{Table = with_widths}, {RawInline = line_break, Table = ruled}}
