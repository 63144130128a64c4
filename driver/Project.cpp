//===- Project.cpp - A program, its settings and its analysis -------------===//

#include "Project.h"
#include "Flags.h"
#include "output/Results.h"
#include "programs/Solve.h"
#include "settings/Names.h"
#include "settings/Paths.h"
#include "settings/Triage.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace pooltidy {

static Error readCommands(const ProjectRequest &Request, Project &Result) {
  Build &Compiled = Result;
  if (Request.Flags) {
    if (!Request.Build.empty())
      return createStringError("give either -p or '-- FLAGS', not both");
    return commandsFor(Request.Files, *Request.Flags).moveInto(Compiled);
  }
  const std::string Start = Request.Files.empty() ? "." : Request.Files.front();
  if (Error Failed = (Request.Build.empty() ? findDatabase(Start)
                                            : databaseAt(Request.Build))
                         .moveInto(Result.Database))
    return Failed;
  return readDatabase(Result.Database).moveInto(Compiled);
}

static Error readSettings(const ProjectRequest &Request, Project &Result) {
  Settings &Read = Result.Config = Settings(
      Request.Parsing.IsRevision ? Request.Parsing.Unsaved : Overlay());
  if (!Request.Config.empty())
    if (Error Failed = Read.readOnly(Request.Config))
      return Failed;
  if (!Result.Database.empty())
    if (Error Failed = Read.findForAll(Result.Database))
      return Failed;
  if (Error Failed = Read.find(Result.sources()))
    return Failed;
  for (const auto &[Values, Add] :
       {std::pair(&Request.Checks, &SettingsFile::addChecks),
        std::pair(&Request.Sizes, &SettingsFile::setSize),
        std::pair(&Request.RemovedArguments, &SettingsFile::removeArgument)})
    for (const std::string &Value : *Values)
      if (Error Failed = (Read.Given.*Add)(Value))
        return Failed;
  Read.Given.ExtraArguments = Request.ExtraArguments;
  if (Request.AllowsNoPool)
    Read.Given.AllowsNoPool = true;
  return Error::success();
}

/// Makes the commands those of another revision. A source that only that one
/// has is compiled and linked as its nearest neighbour is.
static void goBack(Project &Result, const Overlay &Then) {
  const std::vector<std::string> Now = Result.sources();
  std::set<std::string> Deleted;
  for (const auto &[Path, Text] : Then)
    if (Text && kindOfFile(Path) == FileKind::Source && !sys::fs::exists(Path))
      Deleted.insert(Path.str());
  for (const std::string &Path : Deleted) {
    const size_t Nearest =
        std::ranges::max_element(Now, {},
                                 [&](StringRef Source) {
                                   return sharedFolders(realPath(Source), Path);
                                 }) -
        Now.begin();
    CompileCommand Command = Result.Commands[Nearest];
    Command.CommandLine.back() = Command.Filename = Path;
    for (const Build::Object &Each : std::vector(Result.Objects))
      if (Each.Command == Nearest)
        Result.Objects.push_back({Each.Path, Result.Commands.size()});
    Result.Commands.push_back(std::move(Command));
  }
  Result.keepOnly([&](size_t I) {
    const auto Other = Then.find(realPath(Result.Commands[I].Filename));
    return Other == Then.end() || Other->second;
  });
}

/// Spares the parsing of other targets, if the build says what these link.
static void keepTargets(Project &Result) {
  StringSet<> Linked;
  for (const std::string &Name : Result.Targets) {
    bool IsKnown = false;
    for (const LinkStep &Step : Result.Links)
      if (Step.IsExecutable &&
          (Step.Name == Name || sys::path::filename(Step.Output) == Name)) {
        IsKnown = true;
        Linked.insert(Step.Objects.begin(), Step.Objects.end());
        for (const unsigned Library : Step.Libraries)
          Linked.insert(Result.Links[Library].Objects.begin(),
                        Result.Links[Library].Objects.end());
      }
    if (!IsKnown)
      return;
  }
  std::vector<bool> IsKept(Result.Commands.size());
  for (const auto &[Path, Command] : Result.Objects)
    IsKept[Command] = IsKept[Command] || Linked.contains(Path);
  for (const auto [Command, Kept] : zip(Result.Commands, IsKept))
    if (!Kept)
      Result.Unwanted.push_back(Command.Filename);
  Result.keepOnly([&](size_t I) { return IsKept[I]; });
}

Expected<Project> Project::open(const ProjectRequest &Request) {
  Project Result;
  if (Error Failed = readCommands(Request, Result))
    return Failed;
  if (Error Failed = readSettings(Request, Result))
    return Failed;
  Result.prepare(Result.Config);
  Result.Parsing = Request.Parsing;
  Result.Parsing.BuildDirectory = Result.buildDirectory();
  if (Request.Parsing.IsRevision)
    goBack(Result, Request.Parsing.Unsaved);

  if (!Result.Database.empty()) {
    std::vector<std::string> Paths;
    for (const Object &Each : Result.Objects)
      Paths.push_back(Each.Path);
    Result.Links = readLinkSteps(Result.buildDirectory(), Paths, Result.Inputs);
  }
  Result.Targets = Request.Targets;
  if (!Result.Targets.empty())
    keepTargets(Result);
  // Neighbours stay together, because they have most headers in common.
  const auto Boundary = [&, Count = Result.Commands.size()](size_t Part) {
    return Count * Part / Request.Shards;
  };
  if (Request.Shards > 1)
    Result.keepOnly([&](size_t I) {
      return I >= Boundary(Request.Shard - 1) && I < Boundary(Request.Shard);
    });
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

Expected<Report> Project::analyse(ArrayRef<ParsedFile> Files, Dumps To) {
  const std::vector<std::string> Read = filesReadBy(Files);
  std::vector<std::string> OneInEachFolder;
  StringSet<> Folders;
  for (const std::string &Path : Read)
    if (Folders.insert(sys::path::parent_path(Path)).second)
      OneInEachFolder.push_back(Path);
  if (Error Failed = Config.find(OneInEachFolder))
    return Failed;

  const std::vector<const facts::Unit *> Units = unitsOf(Files);
  for (const SettingsFile *File : Config.all()) {
    // A size may be meant for a program that is not among these.
    if (!Parsing.IsRevision &&
        (File == &Config.Given || (File->IsNearest && Unwanted.empty())))
      if (Error Failed = checkSizes(*File, Units))
        return Failed;
    if (Error Failed = checkModels(*File, Units, Read))
      return Failed;
  }
  return solvePrograms(*this, Files, To);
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
