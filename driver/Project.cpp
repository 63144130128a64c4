//===- Project.cpp - A program, its settings and its analysis -------------===//

#include "Project.h"
#include "Installation.h"
#include "output/Results.h"
#include "parse/Cache.h"
#include "settings/Names.h"
#include "settings/Paths.h"
#include "settings/Triage.h"
#include "store/Archive.h"
#include "store/Index.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace pooltidy {

static Error readCommands(const ProjectRequest &Request, Project &Result) {
  if (Request.Flags) {
    if (!Request.Build.empty())
      return createStringError("give either -p or '-- FLAGS', not both");
    return commandsFor(Request.Files, *Request.Flags).moveInto(Result.Commands);
  }
  const std::string Start = Request.Files.empty() ? "." : Request.Files.front();
  if (Error Failed = (Request.Build.empty() ? findDatabase(Start)
                                            : databaseAt(Request.Build))
                         .moveInto(Result.Database))
    return Failed;
  return readDatabase(Result.Database).moveInto(Result.Commands);
}

bool lacksHeader(const ParsedFile &File) {
  return StringRef(File.Errors).contains("file not found");
}

std::vector<std::string> Project::sources() const {
  std::vector<std::string> Files;
  Files.reserve(Commands.size());
  for (const clang::tooling::CompileCommand &Command : Commands)
    Files.push_back(Command.Filename);
  return Files;
}

Error Project::readSettings(const ProjectRequest &Request) {
  Settings Read(Request.Parsing.IsRevision ? Request.Parsing.Unsaved
                                           : Overlay());
  if (!Request.Config.empty())
    if (Error Failed = Read.readOnly(Request.Config))
      return Failed;
  if (!Database.empty())
    if (Error Failed = Read.findForAll(Database))
      return Failed;
  if (Error Failed = Read.find(sources()))
    return Failed;
  for (const std::string &Globs : Request.Checks)
    if (Error Failed = Read.Given.addChecks(Globs))
      return Failed;
  for (const std::string &Assignment : Request.Sizes)
    if (Error Failed = Read.Given.setSize(Assignment))
      return Failed;
  if (Request.AllowsNoPool)
    Read.Given.AllowsNoPool = true;
  Config = std::move(Read);
  return Error::success();
}

Expected<Project> Project::open(const ProjectRequest &Request) {
  Project Result;
  if (Error Failed = readCommands(Request, Result))
    return Failed;
  if (Error Failed = Result.readSettings(Request))
    return Failed;
  Result.Parsing = Request.Parsing;
  Result.Parsing.BuildDirectory = Result.buildDirectory();
  // Neighbours stay together, because they have most headers in common.
  const auto Boundary = [&](size_t Part) {
    return Result.Commands.begin() +
           Result.Commands.size() * Part / Request.Shards;
  };
  if (Request.Shards > 1)
    Result.Commands =
        CompileCommands(Boundary(Request.Shard - 1), Boundary(Request.Shard));
  return Result;
}

std::string Project::buildDirectory() const {
  return Database.empty() ? ""
                          : sys::path::parent_path(realPath(Database)).str();
}

static std::vector<const facts::Unit *> unitsOf(ArrayRef<ParsedFile> Files) {
  std::vector<const facts::Unit *> Units;
  for (const ParsedFile &File : Files)
    if (File.Facts)
      Units.push_back(&*File.Facts);
  return Units;
}

static Expected<Report> solve(const Project &Program,
                              const AnalysisOptions &Options,
                              ArrayRef<ParsedFile> Files, Dumps To) {
  const auto &[Database, Commands, Config, Parsing] = Program;
  std::vector<Input> Inputs;
  store::Writer Facts;
  for (const auto &[Command, File] : zip_equal(Commands, Files))
    if (File.Facts) {
      Inputs.push_back(
          {*File.Facts, sys::path::parent_path(Command.Output).str()});
      Facts(File.Digest, Inputs.back().ObjectDirectory);
    }
  parse::Cache Store(Parsing);
  if (!Store.isEnabled() || To.Calls || To.Tasks)
    return pooltidy::analyse(Inputs, Options, To);

  const auto &[Partial, Models, Sizes] = Options;
  const store::Hash OptionsNow = store::hash(
      store::encode(Partial, Models, std::vector(Sizes.begin(), Sizes.end())));
  const store::Hash FactsNow = store::hash(Facts.Bytes);
  static const store::Hash Key = store::FileHash::of(executablePath()).Contents;
  Precedent Last;
  if (const std::optional<store::Blob> Stored = Store.read(Key))
    if (auto Then = store::decode<parse::LastAnswer>(Stored->Bytes);
        Then && Then->Options == OptionsNow)
      if (std::optional<Report> Result = store::decodeReport(Then->Result)) {
        Result->IsReplayed = true;
        if (Then->Facts == FactsNow)
          return std::move(*Result);
        Last = {std::move(*Result), std::move(Then->Read)};
      }
  Expected<Report> Result = pooltidy::analyse(Inputs, Options, {}, &Last);
  if (Result)
    Store.write(Key, store::encode(parse::LastAnswer{
                         OptionsNow, FactsNow, store::encodeReport(*Result),
                         Last.Read}));
  return Result;
}

Expected<Report> Project::analyse(ArrayRef<ParsedFile> Files, Dumps To) {
  const std::vector<std::string> Read = filesReadBy(Files);
  for (const SettingsFile *File : Config.all()) {
    if (Error Failed = checkSizes(*File, unitsOf(Files)))
      return Failed;
    if (Error Failed = checkModels(*File, unitsOf(Files), Read))
      return Failed;
  }
  Expected<AnalysisOptions> Options = Config.analysis("", sources());
  if (!Options)
    return Options.takeError();
  Expected<Report> Result = solve(*this, *Options, Files, To);
  if (Result)
    erase_if(Result->Findings, [&](const Finding &Found) {
      return !Config.isEnabled(Found.Check, Found.Warning.Where.File);
    });
  return Result;
}

std::vector<Finding> Project::findings(const Report &Result,
                                       ArrayRef<ParsedFile> Files) const {
  const std::vector<const facts::Unit *> Units = unitsOf(Files);
  NoLint Comments(Units, Parsing.Unsaved);
  std::vector<Finding> Open = Result.Findings;
  // Whoever accepts that a wait deadlocks accepts that it might.
  for (const Site &Each : undecidedSites(Result))
    if (Each.What != Site::Wait ||
        !Comments.covers(Each.Where, "pool-nested-wait"))
      Open.push_back(asFinding(Each));
  triage(Open, Config, Comments, Units);
  return Open;
}

} // namespace pooltidy
