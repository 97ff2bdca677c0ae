# A user's quotes, dashes and "(a)" stay as they are, and a picture gets no caption.
from: markdown-smart-fancy_lists-implicit_figures-auto_identifiers
# Where reference.docx is, which holds the styles.
data-dir: ${.}
standalone: true
wrap: none
filters:
  - ${.}/filter.lua
