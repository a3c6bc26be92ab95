-- Quarto's filter for every page.

-- A name such as lstm-masked-100 stays on one line of a table, and a long cell is marked as prose.
function Table(element)
  for _, body in ipairs(element.bodies) do
    for _, row in ipairs(body.body) do
      for _, cell in ipairs(row.cells) do
        if #pandoc.utils.stringify(cell.contents) > 100 then
          cell.attr.classes:insert("prose")
        end
      end
    end
  end
  return element:walk({
    Str = function(word)
      if word.text:match("^[%w@]+%-[%w@%-]+$") and #word.text <= 32 then
        return pandoc.Span(word, { class = "text-nowrap" })
      end
    end,
  })
end

-- A study's report is plain Markdown with no front matter, so its heading names the browser's tab.
function Pandoc(page)
  local first = page.blocks:find_if(function(block) return block.t == "Header" end)
  if not page.meta.title and first and first.level == 1 then
    page.meta.pagetitle = pandoc.utils.stringify(first)
    return page
  end
end
