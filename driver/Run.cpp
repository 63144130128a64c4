//===- Run.cpp - One analysis from the command line -----------------------===//

#include "Run.h"
#include "Commands.h"
#include "Coverage.h"
#include "Flags.h"
#include "output/Text.h"
#include "settings/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace pooltidy {

void printError(const Twine &Message) {
  WithColor::error(errs(), "pooltidy") << Message << '\n';
}

static void showProgress(size_t Done, size_t Total) {
  errs() << "\r\033[K";
  if (Done != Total)
    errs() << "pooltidy: parsed " << Done << " of " << Total << " files";
}

static StringRef adviceOn(const ParsedFile &File) {
  // Clang shows the line with the name of the header below its message.
  const StringRef Include =
      StringRef(File.Errors).split("file not found\n").second.split('\n').first;
  if (Include.empty())
    return "if the build does not need it, list it under 'exclude' in "
           ".pooltidy.yaml";
  static const Regex Generated(
      "config|version|export|generated|\\.pb\\.|moc|ui_", Regex::IgnoreCase);
  if (Include.contains('<') && !Generated.match(Include))
    return "install the library that has the missing header, or name its "
           "folder with --extra-arg=-IFOLDER";
  return "if the build generates the missing file, build first";
}

static void explainFailure(StringRef Path, const ParsedFile &File,
                           bool FromDatabase) {
  const bool Exists = sys::fs::exists(Path);
  if (Exists)
    errs() << File.Errors;
  const StringRef Advice =
      Exists ? adviceOn(File) : "if the build generates it, build first";
  printError("'" + displayPath(Path) + "' " +
             (Exists ? "did not parse" : "does not exist") +
             ", so it was left out" + (FromDatabase ? "; " + Advice : Twine()));
}

/// Names each entry that is not analysed, and gives those that should be.
static std::vector<std::string> explainOmissions(const Run &Done) {
  const Project &Program = Done.Program;
  const auto Warn = [](StringRef Path, const Twine &Message) {
    WithColor::warning(errs(), "pooltidy")
        << "'" << displayPath(Path) << "' " << Message << '\n';
  };
  std::set<std::string> Failed, Foreign;
  for (const auto &[Path, Problem] : Program.Omitted)
    if (Problem.empty())
      Foreign.insert(displayPath(Path));
    else if (Program.Config.isExcluded(Path))
      Warn(Path, "is excluded and was not analysed: " + Problem);
    else if (Failed.insert(Path).second)
      printError("'" + displayPath(Path) + "' was not analysed: " + Problem);

  for (const auto &[Command, File] : zip(Program.Commands, Done.Files)) {
    const bool IsExcluded =
        !File.Facts && Program.Config.isExcluded(Command.Filename);
    if (IsExcluded || (!File.Facts && isHostPart(Command))) {
      if (isVerbose())
        errs() << File.Errors;
      Warn(Command.Filename,
           Twine(IsExcluded ? "is excluded and" : "has code for a GPU, and") +
               " did not parse, so its pools and tasks are unknown; --verbose "
               "says why");
    } else if (!File.Facts && Failed.insert(Command.Filename).second) {
      explainFailure(Command.Filename, File, !Program.Database.empty());
    }
  }

  constexpr size_t Few = 5;
  std::vector<std::string> Named(Foreign.begin(), Foreign.end());
  if (!isVerbose() && Named.size() > Few) {
    Named.resize(Few);
    Named.emplace_back("and more, which --verbose lists");
  }
  if (!Named.empty())
    WithColor::note(errs(), "pooltidy")
        << "not C or C++, and so not read: " << join(Named, ", ") << '\n';
  return {Failed.begin(), Failed.end()};
}

static void explainFlags(const Project &Program) {
  std::set<StringRef> Dropped;
  for (const clang::tooling::CompileCommand &Command : Program.Commands)
    copy(unknownFlags(Command), std::inserter(Dropped, Dropped.end()));
  if (!Dropped.empty())
    errs() << "pooltidy: dropped the flags that Clang does not know: "
           << join(Dropped, " ") << '\n';
}

/// The user may well expect those in the working directory to count.
static void explainUnusedSettings(const Project &Program) {
  const std::string Here = realPath(Settings::FileName);
  if (sys::fs::exists(Here) &&
      none_of(Program.Config.sought(),
              [&](StringRef Path) { return realPath(Path) == Here; }))
    WithColor::warning(errs(), "pooltidy")
        << "the " << Settings::FileName
        << " here was not read, as no source lies below it; --config names "
           "it\n";
}

static void explainRoutes(const Run &Done) {
  std::array<size_t, ParsedFile::Alone + 1> Count{};
  for (const auto &[Command, File] : zip(Done.Program.Commands, Done.Files)) {
    ++Count[File.Came];
    if (File.WasParsedTwice ||
        (File.Came == ParsedFile::Alone && !File.Doubt.empty()))
      errs() << displayPath(Command.Filename) << ": remark: "
             << (File.WasParsedTwice ? "parsed again " : "parsed ")
             << (File.Came == ParsedFile::Alone ? "alone"
                                                : "with another header")
             << ", because " << File.Doubt << '\n';
  }
  errs() << "pooltidy: " << Count[ParsedFile::Cached] << " from the cache, "
         << Count[ParsedFile::Shared] << " with shared headers, "
         << Count[ParsedFile::Alone] << " alone\n";
}

Expected<Run> Run::parse(const ProjectRequest &Request) {
  for (const std::string &File : Request.Files)
    if (!sys::fs::exists(File))
      return createStringError("'" + File + "' does not exist");
  Run This;
  if (Error Failed = Project::open(Request).moveInto(This.Program))
    return Failed;

  ParseOptions Options = This.Program.Parsing;
  if (!Options.CacheFailed)
    Options.CacheFailed = [](StringRef Message) {
      WithColor::note(errs(), "pooltidy")
          << Message << "; --cache-dir names another place\n";
    };
  if (errs().is_displayed())
    Options.Progress = showProgress;
  This.Files = parseFiles(This.Program.Commands, Options);

  This.Failed = explainOmissions(This);
  if (Request.Config.empty())
    explainUnusedSettings(This.Program);
  if (isVerbose()) {
    explainFlags(This.Program);
    explainRoutes(This);
  }
  return This;
}

Expected<Run> Run::analyse(const ProjectRequest &Request) {
  Expected<Run> This = parse(Request);
  if (This)
    if (Error Failed =
            This->Program.analyse(This->Files).moveInto(This->Result))
      return Failed;
  return This;
}

void Run::summarise(StringRef Outcome, StringRef OfUndecided) const {
  outs().flush();
  raw_ostream &OS = errs();
  if (isVerbose()) {
    for (const SettingsFile *File : drop_end(Program.Config.all()))
      OS << "pooltidy: settings from " << displayPath(File->Path) << '\n';
    for (const std::string &Path : Program.Config.ignored())
      OS << "pooltidy: no settings from " << displayPath(Path)
         << ", which is excluded\n";
    OS << (Result.IsReplayed ? "pooltidy: the last report still holds\n"
                             : "pooltidy: solved afresh\n");
  }

  const size_t Parsed = count_if(
      Files, [](const ParsedFile &File) { return File.Facts.has_value(); });
  const size_t Unfit =
      count_if(Program.Omitted, [](const Build::Omission &Each) {
        return !Each.Problem.empty();
      });
  OS << "pooltidy: " << counted(Parsed, "file") << " parsed, "
     << Files.size() - Parsed + Unfit << " failed; " << describeCoverage(Result)
     << OfUndecided << (Outcome.empty() ? "" : "; ") << Outcome << '\n';
}

} // namespace pooltidy
