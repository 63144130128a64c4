//===- Filters.cpp - The findings that a change answers for ---------------===//

#include "Filters.h"
#include "Baseline.h"
#include "Flags.h"
#include "parse/Snapshot.h"
#include "settings/Paths.h"
#include "settings/Triage.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using sys::path::filename;

namespace pooltidy {

Expected<Filters> Filters::read(const ProjectRequest &Request,
                                std::optional<StringRef> Since, bool IsCommit) {
  Filters Result;
  Result.Request = Request;
  Result.IsCommit = IsCommit;
  if (!Request.Flags && (IsCommit || !Request.Files.empty()))
    Result.Named.emplace(Request.Files);

  // pre-commit names the base of what is pushed, or of a range that it checks.
  const std::optional<std::string> From =
      IsCommit ? sys::Process::GetEnv("PRE_COMMIT_FROM_REF") : std::nullopt;
  if (Since || From) {
    if (Error Failed =
            Change::since(Since ? *Since : *From).moveInto(Result.Made))
      return Failed;
    if (Since)
      Result.Changed.emplace(Result.Made.paths());
  } else if (Result.Named) {
    Result.Made = Change::uncommitted(IsCommit ? "." : Request.Files.front());
  }
  return Result;
}

bool Filters::isIdle() const {
  const auto MayMatter = [&](StringRef Path) {
    return kindOfFile(Path) != FileKind::Other || isBuildFile(Path) ||
           filename(Path) == Settings::FileName ||
           sys::fs::is_directory(Path) ||
           filename(Path) == filename(Request.Config);
  };
  return IsCommit && none_of(Request.Files, MayMatter) &&
         none_of(Made.paths(), MayMatter) && !Made.altersIncludedFile();
}

/// Whether \p Path, which was not read, is no business of pooltidy's.
static bool isBeyondReach(const std::string &Path, const Project &Program) {
  const auto IsIt = [&](StringRef Other) { return realPath(Other) == Path; };
  const FileKind Kind = kindOfFile(Path);
  if (sys::fs::is_regular_file(Path) && Kind != FileKind::Source &&
      Kind != FileKind::Header)
    return true;
  if (Kind == FileKind::Header ? !Program.Unwanted.empty()
                               : any_of(Program.Unwanted, IsIt))
    return true;
  return any_of(Program.Omitted, [&](const Build::Omission &Each) {
    return IsIt(Each.File) ||
           (Kind == FileKind::Header &&
            StringRef(textOrEmpty(Each.File)).contains(filename(Path)));
  });
}

Error Filters::failUnread(Run &Done) {
  const Project &Program = Done.Program;
  if (Changed) {
    if (Error Failed = Made.addUntracked(Program.buildDirectory()))
      return Failed;
    Changed.emplace(Made.paths());
  }
  // Without a database, the files that are given are all the program.
  if (!narrows() || Program.Database.empty())
    return Error::success();
  for (const std::string &Path :
       (Named ? *Named : *Changed).unread(filesReadBy(Done.Files))) {
    if (Program.Config.isExcluded(Path) || is_contained(Done.Failed, Path) ||
        (!Named && !sys::fs::is_regular_file(Path)))
      continue;
    if (isBeyondReach(Path, Program)) {
      if (Named && filename(Path) != Settings::FileName)
        WithColor::note(errs(), "pooltidy")
            << "'" << displayPath(Path)
            << "' is no part of the C and C++ that was read\n";
      continue;
    }
    printError("'" + displayPath(Path) + "' was not analysed: nothing in " +
               displayPath(Program.Database) +
               " is or includes it; add it to the build and run\n    " +
               commandThatRefreshes(Program.Database) +
               "\nor list it under 'exclude' in " + Settings::FileName);
    Done.Failed.push_back(Path);
  }
  return Error::success();
}

bool Filters::touches(const Finding &Found) const {
  // What has no place could concern any file.
  return Found.Warning.Where.File.empty() ||
         ((!Named || Named->touches(Found)) &&
          (!Changed || Changed->touches(Found)));
}

/// Takes from \p Done the files that read and seek nothing that has changed.
static std::vector<ParsedFile> parseBase(const Project &Base, const Run &Done) {
  parse::Snapshot Then(Base.Parsing.Unsaved);
  const auto Differs = [&](const auto &Each) {
    return Then.find(Each->Path).IsUnsaved;
  };
  std::multimap<StringRef, size_t> Unchanged;
  for (const auto [I, Command, File] :
       enumerate(Done.Program.Commands, Done.Files))
    if (File.Facts && none_of(File.Reads, Differs) &&
        none_of(File.Probes, Differs))
      Unchanged.emplace(Command.Filename, I);

  std::vector<ParsedFile> Files(Base.Commands.size());
  std::vector<ParsedFile *> Missing;
  CompileCommands Commands;
  for (auto [Command, File] : zip(Base.Commands, Files)) {
    for (const size_t I :
         make_second_range(make_range(Unchanged.equal_range(Command.Filename))))
      if (Done.Program.Commands[I] == Command)
        File = Done.Files[I];
    if (!File.Facts) {
      Missing.push_back(&File);
      Commands.push_back(Command);
    }
  }
  std::vector<ParsedFile> Parsed = parseFiles(Commands, Base.Parsing);
  for (auto [Place, File] : zip_equal(Missing, Parsed))
    *Place = std::move(File);
  return Files;
}

static Expected<Baseline> analyseBase(ProjectRequest Request,
                                      const Overlay &Before, const Run &Done) {
  Request.Parsing.Unsaved = Before;
  Request.Parsing.IsRevision = true;
  Expected<Project> Base = Project::open(Request);
  if (!Base)
    return Base.takeError();
  const std::vector<ParsedFile> Files = parseBase(*Base, Done);
  Expected<Report> Result = Base->analyse(Files);
  if (!Result)
    return Result.takeError();
  Sources Code(Before);
  return Baseline::of(Base->findings(*Result, Files), Code, "/");
}

void Filters::subtractBase(std::vector<Finding> &Found, const Run &Done) const {
  const std::string Build = Done.Program.buildDirectory();
  const bool IsApart = !Build.empty() && !sys::fs::exists(Build + "/.git");
  std::vector<std::string> Generated = filesReadBy(Done.Files);
  erase_if(Generated,
           [&](StringRef Path) { return !IsApart || !isWithin(Path, Build); });
  std::string Obstacle;
  if (const auto Path =
          Made.findBuildChange(Before, Done.Program.Inputs, Generated)) {
    Obstacle = "the change to '" + displayPath(*Path) +
               "' may alter how anything is built";
  } else if (Expected<Baseline> Base = analyseBase(Request, Before, Done)) {
    Sources Code;
    Base->subtractFrom(Found, Code);
    return;
  } else {
    Obstacle = "the base revision could not be analysed (" +
               toString(Base.takeError()) + ")";
  }
  WithColor::note(errs(), "pooltidy")
      << Obstacle << ", so every finding counts; --baseline accepts old ones\n";
}

Error Filters::apply(std::vector<Finding> &Open, const Run &Done,
                     function_ref<bool(const Finding &)> Matters) {
  const std::vector<std::string> Paths = Made.paths();
  const bool HasChange =
      !Named || IsCommit
          ? !Paths.empty()
          : any_of(Paths, [&](StringRef Path) { return Named->has(Path); });
  std::vector<Finding> Caused;
  if (HasChange && any_of(Open, Matters)) {
    if (Error Failed = Made.before().moveInto(Before))
      return Failed;
    std::vector<std::string> Read = filesReadBy(Done.Files);
    append_range(Read, Done.Program.Config.sought());
    const std::vector<std::string> Unread = Selection(Paths).unread(Read);
    for (const std::string &Path : Paths) {
      if (is_contained(Unread, Path))
        continue;
      const std::string Now = textOrEmpty(Path);
      const auto Lines = to_vector(split(Now, '\n'));
      for (const unsigned Line : linesAdded(textOrEmpty(Path, Before), Now))
        Added[{Path, Line, 1}] = Lines[Line - 1];
    }
    if (any_of(Open, [&](const Finding &Each) {
          return Matters(Each) && !touches(Each);
        }))
      // What a baseline has accepted must use up its match in the base too.
      subtractBase(Caused = Done.Program.findings(Done.Result, Done.Files),
                   Done);
  }
  erase_if(Open, [&](const Finding &Each) {
    return !touches(Each) && !(Matters(Each) && is_contained(Caused, Each));
  });
  return Error::success();
}

static StringSet<> namesIn(StringRef Text) {
  StringSet<> Names;
  const auto IsPart = [](char Each) { return isAlnum(Each) || Each == '_'; };
  while (!(Text = Text.drop_until(IsPart)).empty()) {
    const StringRef Name = Text.take_while(IsPart);
    if (!isDigit(Name.front()) &&
        !is_contained({"auto", "const", "int", "new", "return", "std", "void"},
                      Name))
      Names.insert(Name);
    Text = Text.drop_front(Name.size());
  }
  return Names;
}

std::optional<Position> Filters::changedLine(const Finding &Found) const {
  if (Added.empty())
    return std::nullopt;
  std::vector<Remark> Said{Found.Warning};
  append_range(Said, Found.Notes);
  Sources Code;
  std::string Text;
  for (const auto &[Where, Message] : Said) {
    if (Added.contains({realPath(Where.File), Where.Line, 1}))
      return Where;
    Text += (Code.line(Where) + " ").str();
    // Messages quote the names of pools and of sizes.
    for (StringRef Rest = Message; Rest.contains('\'');) {
      const auto [Quoted, After] = Rest.split('\'').second.split('\'');
      Text += (Quoted + " ").str();
      Rest = After;
    }
  }
  // Otherwise it is the one that has most to do with the finding's own lines.
  const StringSet<> Names = namesIn(Text);
  std::optional<Position> Best;
  size_t Most = 0;
  for (const auto &[Where, Line] : Added)
    if (const size_t Shared = count_if(
            namesIn(Line),
            [&](const auto &Name) { return Names.contains(Name.getKey()); });
        Shared > Most)
      std::tie(Best, Most) = std::pair(Where, Shared);
  return Best;
}

} // namespace pooltidy
