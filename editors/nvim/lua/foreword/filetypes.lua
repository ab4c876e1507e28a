-- The prose filetypes, which are served by default.

return {
  "markdown",
  "markdown.mdx",
  "mdx",
  "quarto",
  "rmd",
  "pandoc",
  "text",
  "gitcommit",
  "jjdescription",
  "mail",
  "tex",
  "plaintex",
  "rst",
  "asciidoc",
  "org",
  "typst",
}
