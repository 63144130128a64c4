-- Runs `pooltidy lsp` for C and C++ buffers, beside any other server.
-- Copy this file into ~/.config/nvim/plugin/. Needs Neovim 0.7.
local client

vim.api.nvim_create_autocmd('FileType', {
  pattern = { 'c', 'cpp' },
  callback = function(event)
    -- Neovim 0.7 takes a client that is still starting for one that has stopped.
    client = client or vim.lsp.start_client({
      name = 'pooltidy',
      cmd = { 'pooltidy', 'lsp' },
      root_dir = vim.fn.getcwd(),
      on_exit = function() client = nil end,
    })
    if client then
      vim.lsp.buf_attach_client(event.buf, client)
    end
  end,
})
