//===- Server.cpp - pooltidy lsp ------------------------------------------===//
//
// Speaks the Language Server Protocol, and leaves the work to the Analyser.
//
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "lsp/Analyser.h"
#include "lsp/Diagnostics.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/LSP/Transport.h"

using namespace llvm;
using json::Object;

namespace pooltidy {
namespace {

/// LLVM's transport stops alike at "exit" and at JSON that is no message. This
/// remembers enough to tell them apart.
class MessageInput : public lsp::JSONTransportInput {
public:
  bool wasExit() const {
    Expected<json::Value> Message = json::parse(Last);
    if (!Message)
      return !errorToBool(Message.takeError());
    const Object *Fields = Message->getAsObject();
    return Fields && Fields->getString("method") == "exit";
  }

  bool hasError() const override { return Input.hasError(); }
  bool isEndOfInput() const override { return Input.isEndOfInput(); }
  LogicalResult readDelimitedMessage(std::string &) override {
    return failure();
  }
  LogicalResult readStandardMessage(std::string &Json) override {
    const LogicalResult Result = Input.readStandardMessage(Json);
    Last = Json;
    return Result;
  }

private:
  lsp::JSONTransportInputOverFile Input{stdin};
  std::string Last;
};

/// The fields that LLVM's protocol types leave out are needed here.
struct StartParams {
  lsp::ClientCapabilities Capabilities;
  std::optional<lsp::URIForFile> Root;
};

bool fromJSON(const json::Value &Value, StartParams &Result, json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  return Fields && Fields.mapOptional("capabilities", Result.Capabilities) &&
         Fields.map("rootUri", Result.Root);
}

struct ActionParams {
  lsp::TextDocumentIdentifier Document;
  json::Array Diagnostics;
};

bool fromJSON(const json::Value &Value, ActionParams &Result, json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  if (!Fields || !Fields.map("textDocument", Result.Document))
    return false;
  if (const Object *Context = Value.getAsObject()->getObject("context"))
    if (const json::Array *Diagnostics = Context->getArray("diagnostics"))
      Result.Diagnostics = *Diagnostics;
  return true;
}

class Server : Editor {
public:
  explicit Server(lsp::MessageHandler &Messages)
      : Publish(Messages.outgoingNotification<json::Value>(
            "textDocument/publishDiagnostics")),
        Show(Messages.outgoingNotification<json::Value>("window/showMessage")),
        Progress(Messages.outgoingNotification<json::Value>("$/progress")),
        CreateProgress(Messages.outgoingRequest<json::Value, lsp::NoParams>(
            "window/workDoneProgress/create",
            [this](const json::Value &Token, Expected<lsp::NoParams> Reply) {
              if (!errorToBool(Reply.takeError()))
                GrantedToken = Token.getAsInteger().value_or(0);
            })) {
    Messages.method("initialize", this, &Server::onInitialize);
    Messages.notification("initialized", this, &Server::onInitialized);
    Messages.method("shutdown", this, &Server::onShutdown);
    Messages.notification("textDocument/didOpen", this, &Server::onOpen);
    Messages.notification("textDocument/didChange", this, &Server::onChange);
    Messages.notification("textDocument/didClose", this, &Server::onClose);
    Messages.notification("textDocument/didSave", this, &Server::onDiskChange);
    Messages.notification("workspace/didChangeWatchedFiles", this,
                          &Server::onDiskChange);
    Messages.method("textDocument/codeAction", this, &Server::onCodeAction);
  }

  ~Server() override { Work.reset(); }

  bool wasShutDown() const { return ShutDown; }

private:
  void onInitialize(const StartParams &Params,
                    lsp::Callback<json::Value> Reply) {
    Start = Params;
    const Object Sync{
        {"openClose", true},
        {"change", static_cast<int>(lsp::TextDocumentSyncKind::Full)},
        {"save", true}};
    Reply(Object{{"capabilities", Object{{"textDocumentSync", Object(Sync)},
                                         {"codeActionProvider", true}}},
                 {"serverInfo", Object{{"name", "pooltidy"},
                                       {"version", POOLTIDY_VERSION}}}});
  }

  void onInitialized(const lsp::NoParams &) {
    if (Work || ShutDown)
      return;
    ShowsProgress = Start.Capabilities.workDoneProgress;
    requestToken();
    Work.emplace(static_cast<Editor &>(*this), requestedProject(std::nullopt),
                 Start.Root ? Start.Root->file().str() : ".");
  }

  void onShutdown(const lsp::NoParams &, lsp::Callback<std::nullptr_t> Reply) {
    ShutDown = true;
    Reply(nullptr);
  }

  void onOpen(const lsp::DidOpenTextDocumentParams &Params) {
    const lsp::TextDocumentItem &Item = Params.textDocument;
    if (Work)
      Work->edit(Item.uri.file(),
                 {Item.uri.uri().str(), Item.text, Item.version});
  }

  void onChange(const lsp::DidChangeTextDocumentParams &Params) {
    const lsp::VersionedTextDocumentIdentifier &Item = Params.textDocument;
    if (Work && !Params.contentChanges.empty())
      Work->edit(Item.uri.file(),
                 {Item.uri.uri().str(), Params.contentChanges.back().text,
                  Item.version});
  }

  void onClose(const lsp::DidCloseTextDocumentParams &Params) {
    if (Work)
      Work->close(Params.textDocument.uri.file());
  }

  void onDiskChange(const lsp::NoParams &) {
    if (Work)
      Work->refresh();
  }

  void onCodeAction(const ActionParams &Params,
                    lsp::Callback<json::Value> Reply) {
    const lsp::URIForFile &Uri = Params.Document.uri;
    json::Array Actions;
    if (const auto Text = Work ? Work->textOf(Uri.file()) : std::nullopt)
      for (const json::Value &Diagnostic : Params.Diagnostics)
        if (auto Action = silencingAction(Diagnostic, Uri.uri(), *Text))
          Actions.push_back(std::move(*Action));
    Reply(std::move(Actions));
  }

  void publish(Object Diagnostics) override { Publish(std::move(Diagnostics)); }

  void warn(StringRef Message) override {
    Show(Object{{"type", static_cast<int>(lsp::MessageType::Warning)},
                {"message", validUtf8(Message)}});
  }

  /// A token may be used once, and only after the editor has granted it. So
  /// the next one is asked for ahead of need.
  void requestToken() {
    if (!ShowsProgress)
      return;
    ++Token;
    CreateProgress(Object{{"token", Token}}, Token);
  }

  void progress(size_t Done, size_t Total) override {
    const bool IsOver = Done == Total;
    if (GrantedToken != Token || !ShowsProgress || (IsOver && !InProgress))
      return;
    Object State{{"kind", IsOver ? "end" : InProgress ? "report" : "begin"}};
    if (!IsOver) {
      State["title"] = "pooltidy: indexing";
      State["message"] = formatv("{0} of {1} files", Done, Total).str();
      State["percentage"] = 100 * Done / Total;
    }
    Progress(Object{{"token", Token}, {"value", std::move(State)}});
    InProgress = !IsOver;
    if (IsOver)
      requestToken();
  }

  lsp::OutgoingNotification<json::Value> Publish, Show, Progress;
  lsp::OutgoingRequest<json::Value> CreateProgress;
  StartParams Start;
  bool ShutDown = false, ShowsProgress = false, InProgress = false;
  int64_t Token = 0;
  std::atomic<int64_t> GrantedToken = 0;
  std::optional<Analyser> Work;
};

} // namespace

Expected<ExitStatus> runLsp() {
  auto Owned = std::make_unique<MessageInput>();
  const MessageInput &Input = *Owned;
  lsp::JSONTransport Transport(std::move(Owned), outs());
  lsp::MessageHandler Messages(Transport);
  const Server Session(Messages);
  // An error is the end of the input: the editor has gone.
  while (!errorToBool(Transport.run(Messages)) && !Input.wasExit())
    lsp::Logger::error("ignored JSON that is not a JSON-RPC 2.0 message");
  // The protocol asks for status 1 when no shutdown request came first.
  return static_cast<ExitStatus>(Session.wasShutDown() ? 0 : 1);
}

} // namespace pooltidy
