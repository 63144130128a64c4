-- Edits the shop in Neovim without saving, and checks the marks that it shows.
local function open(name)
  vim.cmd('edit ' .. name)
  return vim.api.nvim_get_current_buf()
end

local function replace(buffer, line, text)
  vim.api.nvim_buf_set_lines(buffer, line - 1, line, true, { text })
end

local function expect(buffer, count, step)
  assert(vim.wait(60000, function() return #vim.diagnostic.get(buffer) == count end, 10), step)
  return vim.diagnostic.get(buffer)[1]
end

local function scenario()
  open('main.cpp')
  open('pool.h')
  local pricing = open('pricing.cpp')
  local found = expect(pricing, 1, 'the finding appears')
  assert(found.lnum == 6 and found.col == 8 and found.end_col == 13, 'it marks the call')
  local sent = found.user_data.lsp
  assert(sent.code == 'pool-nested-wait')
  assert(vim.endswith(sent.codeDescription.href, '/share/doc/pooltidy/checks/pool-nested-wait.md'))
  assert(vim.inspect(sent.relatedInformation):find('main.cpp'), 'a note leads to the other file')

  assert(#vim.lsp.get_active_clients() == 1, 'one server has all the files')

  local main = open('main.cpp')
  replace(main, 13, '  Pricing pricing(spare);')
  expect(pricing, 0, 'a fix in another file clears it')
  replace(main, 13, '  Pricing pricing(requests);')
  expect(pricing, 1, 'undoing the fix brings it back')

  local header = open('pricing.h')
  replace(header, 6, '  explicit Pricing(Pool &) : pool_(*new Pool(1)) {}')
  expect(pricing, 0, 'a fix in a header clears it')
  vim.cmd('bdelete!')
  expect(pricing, 1, 'discarding the header brings it back')

  open('pricing.cpp')
  vim.api.nvim_win_set_cursor(0, { 7, 8 })
  vim.ui.select = function(actions, _, choose) choose(actions[1]) end
  vim.lsp.buf.code_action()
  expect(pricing, 0, 'the code action silences it')
  assert(vim.fn.getline(7) == '  pool_.drain(); // NOLINT(pool-nested-wait)')
end

local passed, problem = pcall(scenario)
if not passed then io.stderr:write(problem, '\n') end
vim.cmd(passed and 'qall!' or 'cquit')
