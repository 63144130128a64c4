//===- UnitFindings.cpp - The plugin's findings for one file --------------===//

#include "tidy/UnitFindings.h"
#include "extract/Extract.h"
#include "settings/Paths.h"
#include "settings/Triage.h"
#include "store/Index.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace pooltidy {

/// The compile database that clang-tidy uses; empty if none.
static std::string findDatabase(const UnitRequest &Request) {
  StringRef Folder = Request.Build.empty() ? Request.MainFile : Request.Build;
  for (; !Folder.empty(); Folder = sys::path::parent_path(Folder))
    if (std::string Database = absolutePath("compile_commands.json", Folder);
        sys::fs::exists(Database))
      return Database;
  return {};
}

static Expected<Settings> loadSettings(const UnitRequest &Request) {
  Settings Result;
  if (!Request.Config.empty())
    if (Error Failed = Result.readOnly(Request.Config))
      return Failed;
  if (const std::string Database = findDatabase(Request); !Database.empty())
    if (Error Failed = Result.findForAll(Database))
      return Failed;
  if (Error Failed = Result.find(Request.MainFile))
    return Failed;

  // A glob as wide as "*" or "pool*" leaves hints to .pooltidy.yaml.
  SmallVector<StringRef> Globs, Sizes;
  SplitString(Request.Checks, Globs, ", \n");
  for (const StringRef Glob : Globs)
    if (Glob.starts_with("poolhint"))
      if (Error Failed = Result.Given.addChecks(Glob))
        return Failed;
  SplitString(Request.Sizes, Sizes, ";");
  for (const StringRef Size : Sizes)
    if (Error Failed = Result.Given.setSize(Size))
      return Failed;
  return Result;
}

/// The folder of the index; empty if there is none.
static std::string findIndex(const UnitRequest &Request) {
  if (!Request.Index.empty())
    return absolutePath(Request.Index);
  const std::string Database = findDatabase(Request);
  const std::string Build = sys::path::parent_path(realPath(Database)).str();
  const std::string Start = absolutePath(Request.Directory);
  SmallVector<StringRef> Folders{Database.empty() ? Start : Build};
  for (StringRef Folder = Start; !Folder.empty();
       Folder = sys::path::parent_path(Folder))
    Folders.push_back(Folder);
  for (const StringRef Folder : Folders)
    if (std::string Cache = absolutePath(store::CacheFolderName, Folder);
        sys::fs::exists(store::ProgramIndex::pathIn(Cache)))
      return Cache;
  return {};
}

/// Nothing if there is no index; an error if there is one that is unfit.
static Expected<std::optional<std::vector<Finding>>>
readIndex(const UnitRequest &Request) {
  const std::string Folder = findIndex(Request);
  if (Folder.empty())
    return std::nullopt;
  auto Unfit = [&](const Twine &Why) {
    return createStringError("the index in '" + Folder + "' " + Why);
  };
  const std::optional<store::ProgramIndex> Index =
      store::ProgramIndex::read(Folder);
  if (!Index)
    return Unfit(
        "is missing, damaged or of another version; run 'pooltidy index'");

  if (const std::optional<std::string> Changed = Index->changedFile())
    return Unfit("is out of date, because '" + *Changed +
                 "' has changed; run 'pooltidy index'");

  if (!Index->Failed.empty())
    return Unfit("is incomplete, because '" + Index->Failed.front() +
                 "' was not analysed; 'pooltidy index' says why");

  // A source that is compiled in several ways has a share for each.
  const std::string MainFile = realPath(Request.MainFile);
  std::optional<std::vector<Finding>> Findings;
  for (const store::SourceShare &Share : Index->Shares)
    if (Share.Source == MainFile)
      append_range(Findings ? *Findings : Findings.emplace(), Share.Findings);
  if (!Findings)
    return Unfit("does not have this file, which its database lacks");
  if (!Request.Config.empty() &&
      none_of(Index->Files, [Given = realPath(Request.Config)](
                                const store::FileHash &Each) {
        return sys::path::filename(Each.Path) == sys::path::filename(Given) &&
               realPath(Each.Path) == Given;
      }))
    return Unfit("was not made with pooltidy.Config; give that to --config");
  if (!Request.Sizes.empty())
    return Unfit("was not made with pooltidy.Sizes; give those in " +
                 Settings::FileName);
  return Findings;
}

static Expected<std::vector<Finding>> analyseAlone(clang::ASTContext &Context,
                                                   const std::string &MainFile,
                                                   const Settings &Config) {
  Expected<AnalysisOptions> Options = Config.analysis(MainFile, {});
  if (!Options)
    return Options.takeError();
  Options->Partial = true;
  const Input Unit{extract(Context), {}};
  Expected<Report> Alone = analyse(Unit, *Options);
  if (!Alone)
    return Alone.takeError();
  NoLint Comments(&Unit.Facts, {});
  triage(Alone->Findings, Config, Comments, &Unit.Facts);
  fold(Alone->Findings);
  return std::move(Alone->Findings);
}

Expected<UnitFindings> findInUnit(clang::ASTContext &Context,
                                  const UnitRequest &Request) {
  Expected<Settings> Config = loadSettings(Request);
  if (!Config)
    return Config.takeError();

  UnitFindings Result;
  std::optional<std::vector<Finding>> Indexed;
  if (Error Failed = readIndex(Request).moveInto(Indexed))
    Result.IndexProblem = toString(std::move(Failed));
  if (Indexed)
    Result.Findings = std::move(*Indexed);
  else if (Error Failed = analyseAlone(Context, Request.MainFile, *Config)
                              .moveInto(Result.Findings))
    return Failed;
  // The index knows better which program's settings decide about a fault.
  erase_if(Result.Findings, [&](const Finding &Found) {
    return (!Indexed || isHint(Found)) &&
           !Config->isEnabled(Found.Check, Request.MainFile);
  });
  return Result;
}

} // namespace pooltidy
