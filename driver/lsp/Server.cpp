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

cl::opt<bool> Stdio("stdio",
                    cl::desc("Use standard input and output, as always"),
                    cl::sub(LspCommand), cl::cat(Category));

/// LLVM's protocol has no stages, so what comes out of turn gets this method.
constexpr StringLiteral OutOfTurn = "pooltidy/outOfTurn";
enum class Stage { Starting, Running, ShutDown };

/// LLVM's transport stops alike at "exit" and at JSON that is no message. This
/// remembers enough to tell them apart.
class MessageInput : public lsp::JSONTransportInput {
public:
  Stage Now = Stage::Starting;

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
    if (Now != Stage::Running)
      divert(Json);
    return Result;
  }

private:
  void divert(std::string &Json) const {
    std::optional<json::Value> Message = expectedToOptional(json::parse(Json));
    Object *Fields = Message ? Message->getAsObject() : nullptr;
    const auto Method = Fields ? Fields->getString("method") : std::nullopt;
    if (!Method || Method == "exit" ||
        (Method == "initialize" && Now == Stage::Starting))
      return;
    (*Fields)["method"] = OutOfTurn;
    Json = formatv("{0}", *Message);
  }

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
  bool WantsQuickFixes = true;
};

bool fromJSON(const json::Value &Value, ActionParams &Result, json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  if (!Fields || !Fields.map("textDocument", Result.Document))
    return false;
  const Object *Context = Value.getAsObject()->getObject("context");
  if (!Context)
    return true;
  if (const json::Array *Diagnostics = Context->getArray("diagnostics"))
    Result.Diagnostics = *Diagnostics;
  if (const json::Array *Kinds = Context->getArray("only"))
    Result.WantsQuickFixes = Kinds->empty() ||
                             is_contained(*Kinds, "quickfix") ||
                             is_contained(*Kinds, "");
  return true;
}

class Server : Editor {
public:
  Server(lsp::MessageHandler &Messages, Stage &Now)
      : Now(Now), Publish(Messages.outgoingNotification<json::Value>(
                      "textDocument/publishDiagnostics")),
        Show(Messages.outgoingNotification<json::Value>("window/showMessage")),
        Progress(Messages.outgoingNotification<json::Value>("$/progress")),
        CreateProgress(Messages.outgoingRequest<json::Value, lsp::NoParams>(
            "window/workDoneProgress/create",
            [this](const json::Value &Token, Expected<lsp::NoParams> Reply) {
              if (!errorToBool(Reply.takeError()))
                GrantedToken = Token.getAsInteger().value_or(0);
            })) {
    Messages.method(OutOfTurn, this, &Server::refuse);
    Messages.notification(OutOfTurn, this, &Server::ignore);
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

private:
  void refuse(const lsp::NoParams &, lsp::Callback<json::Value> Reply) {
    Reply(Now == Stage::Starting
              ? make_error<lsp::LSPError>("'initialize' must come first",
                                          lsp::ErrorCode::ServerNotInitialized)
              : make_error<lsp::LSPError>("it is too late for this request",
                                          lsp::ErrorCode::InvalidRequest));
  }

  void ignore(const lsp::NoParams &) {}

  void onInitialize(const StartParams &Params,
                    lsp::Callback<json::Value> Reply) {
    if (Now != Stage::Starting)
      return refuse({}, std::move(Reply));
    Now = Stage::Running;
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
    if (Work)
      return;
    ShowsProgress = Start.Capabilities.workDoneProgress;
    requestToken();
    Work.emplace(static_cast<Editor &>(*this), requestedProject(std::nullopt),
                 Start.Root ? Start.Root->file().str() : ".");
  }

  void onShutdown(const lsp::NoParams &, lsp::Callback<std::nullptr_t> Reply) {
    Now = Stage::ShutDown;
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
    if (const auto Text = Work && Params.WantsQuickFixes
                              ? Work->textOf(Uri.file())
                              : std::nullopt)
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

  Stage &Now;
  lsp::OutgoingNotification<json::Value> Publish, Show, Progress;
  lsp::OutgoingRequest<json::Value> CreateProgress;
  StartParams Start;
  bool ShowsProgress = false, InProgress = false;
  int64_t Token = 0;
  std::atomic<int64_t> GrantedToken = 0;
  std::optional<Analyser> Work;
};

} // namespace

Expected<ExitStatus> runLsp() {
  auto Owned = std::make_unique<MessageInput>();
  MessageInput &Input = *Owned;
  lsp::JSONTransport Transport(std::move(Owned), outs());
  lsp::MessageHandler Messages(Transport);
  const Server Session(Messages, Input.Now);
  // An error is the end of the input: the editor has gone.
  while (!errorToBool(Transport.run(Messages)) && !Input.wasExit())
    lsp::Logger::error("ignored JSON that is not a JSON-RPC 2.0 message");
  // The protocol asks for status 1 when no shutdown request came first.
  return static_cast<ExitStatus>(Input.Now == Stage::ShutDown ? 0 : 1);
}

} // namespace pooltidy
