//===- Project.cpp - A program, its settings and its analysis -------------===//

#include "Project.h"
#include "Installation.h"
#include "parse/Cache.h"
#include "settings/Paths.h"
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

Error Project::readSettings(const ProjectRequest &Request) {
  std::vector<std::string> Files;
  Files.reserve(Commands.size());
  for (const clang::tooling::CompileCommand &Command : Commands)
    Files.push_back(Command.Filename);
  Expected<Settings> Read = Request.Config.empty()
                                ? Settings::find(Files)
                                : Settings::read(Request.Config);
  if (!Read)
    return Read.takeError();
  for (const std::string &Globs : Request.Checks)
    if (Error Failed = Read->addChecks(Globs))
      return Failed;
  for (const std::string &Assignment : Request.Sizes)
    if (Error Failed = Read->setSize(Assignment))
      return Failed;
  Config = std::move(*Read);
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

Expected<Report> Project::analyse(ArrayRef<ParsedFile> Files, Dumps To) const {
  const AnalysisOptions &Options = Config.analysis();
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

std::vector<Finding> Project::findings(const Report &Result,
                                       Sources &Code) const {
  std::vector<Finding> Wanted;
  copy_if(Result.Findings, std::back_inserter(Wanted),
          [&](const Finding &Found) {
            return Config.wants(Found) && !Code.isSilenced(Found);
          });
  return Wanted;
}

} // namespace pooltidy
