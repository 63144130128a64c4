//===- Analyser.cpp - The language server's working thread ----------------===//

#include "lsp/Analyser.h"
#include "lsp/Diagnostics.h"
#include "output/Text.h"
#include "settings/Paths.h"
#include "clang/Basic/Stack.h"

using namespace llvm;

namespace pooltidy {

Analyser::Analyser(Editor &Client, ProjectRequest Request, std::string Root)
    : Client(Client), Root(std::move(Root)), Program(std::move(Request)),
      Worker(std::optional<unsigned>(clang::DesiredStackSize),
             [this] { work(); }) {}

Analyser::~Analyser() {
  change([&] { Stopping = true; });
  Worker.join();
}

void Analyser::change(function_ref<void()> Update) {
  const std::scoped_lock Guard(Lock);
  Update();
  Superseded = true;
  Changed.notify_one();
}

void Analyser::edit(StringRef Path, Document Latest) {
  change([&] { Open[realPath(Path)] = std::move(Latest); });
}

void Analyser::close(StringRef Path) {
  change([&] { Open.erase(realPath(Path)); });
}

void Analyser::refresh() {
  change([] {});
}

std::optional<std::string> Analyser::textOf(StringRef Path) {
  const std::scoped_lock Guard(Lock);
  const auto Found = Open.find(realPath(Path));
  return Found == Open.end() ? std::nullopt : std::optional(Found->second.Text);
}

void Analyser::work() {
  // Not every editor tells of changes on disk, and none of all of them.
  constexpr std::chrono::seconds Pause(2);
  for (;;) {
    std::unique_lock Guard(Lock);
    const bool IsAsked =
        Changed.wait_for(Guard, Pause, [&] { return Superseded.load(); });
    if (Stopping)
      return;
    Superseded = false;
    const Documents Snapshot = Open;
    Guard.unlock();

    if (IsAsked || Program.isStale())
      if (Error Failed = analyse(Snapshot))
        complain(toString(std::move(Failed)));
  }
}

Error Analyser::analyse(const Documents &Snapshot) {
  ParseOptions Options = Program.requestedParsing();
  std::vector<std::string> Starts = {Root};
  for (const auto &Entry : Snapshot) {
    Options.Unsaved[Entry.first()] = Entry.second.Text;
    Starts.push_back(Entry.first().str());
  }
  if (Error Failed = Program.load(Starts))
    return Failed;

  Sources Code(Options.Unsaved);
  // An edit does not drop a preamble, or steady typing would never get one.
  ParseOptions Preparing = Options;
  Preparing.Cancelled = &Stopping;
  Options.Cancelled = &Superseded;
  Options.Progress = [&](size_t Done, size_t Total) {
    Client.progress(Done, Total);
  };
  Program.parse(std::move(Options));
  Client.progress(0, 0);
  if (Superseded)
    return Error::success();

  Expected<std::vector<Finding>> Findings = Program.findings();
  if (!Findings)
    return Findings.takeError();
  if (Superseded)
    return Error::success();
  publish(Snapshot, *Findings, Code);

  const std::vector<std::string> Failures = Program.failures();
  complain(Failures.empty() ? ""
                            : counted(Failures.size(), "file") +
                                  " could not be analysed, such as '" +
                                  displayPath(Failures.front()) +
                                  "'; 'pooltidy check' says why");
  while (Program.prepare(Preparing) && !Superseded)
    ;
  return Error::success();
}

void Analyser::publish(const Documents &Snapshot, ArrayRef<Finding> Findings,
                       Sources &Code) {
  struct Update {
    std::string Uri;
    json::Array Diagnostics;
  };
  std::map<std::string, Update> Updates;
  for (const auto &Entry : Marked)
    Updates[Entry.first().str()].Uri = Entry.second;
  for (const Finding &Found : Findings) {
    const std::string &File = Found.Warning.Where.File;
    Update &Entry = Updates[realPath(File)];
    Entry.Uri = uriOf(File);
    Entry.Diagnostics.push_back(toDiagnostic(Found, Code));
  }

  using Coverage = Workspace::Coverage;
  for (const auto &Entry : Snapshot) {
    const std::string Path = Entry.first().str();
    const Coverage State = Program.coverage(Path);
    // The editor moves the marks that it has along with half-typed code.
    if (State == Coverage::Outdated) {
      Updates.erase(Path);
      continue;
    }
    Updates[Path].Uri = Entry.second.Uri;
    if (State != Coverage::Current && !Program.isExcluded(Path))
      Updates[Path].Diagnostics.push_back(fileDiagnostic(
          State == Coverage::DoesNotParse
              ? "not analysed: it does not parse; 'pooltidy check' says why"
              : "not analysed: nothing in the compile database is or includes "
                "this file"));
  }

  for (auto &[Path, Entry] : Updates) {
    if (Entry.Diagnostics.empty())
      Marked.erase(Path);
    else
      Marked[Path] = Entry.Uri;
    json::Object Message{{"uri", Entry.Uri},
                         {"diagnostics", std::move(Entry.Diagnostics)}};
    if (const auto Shown = Snapshot.find(Path); Shown != Snapshot.end())
      Message["version"] = Shown->second.Version;
    Client.publish(std::move(Message));
  }
}

/// Each problem is shown once, not after every key.
void Analyser::complain(std::string Problem) {
  if (Problem != LastProblem && !Problem.empty())
    Client.warn("pooltidy: " + Problem);
  LastProblem = std::move(Problem);
}

} // namespace pooltidy
