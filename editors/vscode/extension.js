// Starts `pooltidy lsp` for C and C++ files, and again when its settings change.
const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

let client;

function start(watcher) {
  const settings = vscode.workspace.getConfiguration('pooltidy');
  client = new LanguageClient(
    'pooltidy',
    { command: settings.get('path'), args: ['lsp', ...settings.get('arguments')] },
    {
      documentSelector: ['c', 'cpp'].map((language) => ({ scheme: 'file', language })),
      synchronize: { fileEvents: watcher },
    },
  );
  return client.start();
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

exports.activate = (context) => {
  const watcher = vscode.workspace.createFileSystemWatcher(
    '**/{compile_commands.json,.pooltidy.yaml,*.c,*.cc,*.cpp,*.cxx,*.h,*.hh,*.hpp}',
  );
  context.subscriptions.push(
    watcher,
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (!change.affectsConfiguration('pooltidy')) return;
      await stop();
      await start(watcher);
    }),
  );
  return start(watcher);
};

exports.deactivate = stop;
