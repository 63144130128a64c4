//===- Run.cpp - One analysis from the command line -----------------------===//

#include "Run.h"
#include "Commands.h"
#include "Coverage.h"
#include "output/Text.h"
#include "settings/Paths.h"
#include "llvm/Support/FileSystem.h"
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

static void explainFailure(StringRef Path, const ParsedFile &File,
                           bool FromDatabase) {
  const bool Exists = sys::fs::exists(Path);
  if (Exists)
    errs() << File.Errors;
  const StringRef Advice =
      !FromDatabase ? ""
      : !Exists || lacksHeader(File)
          ? "; if the build generates the missing file, build first"
          : "; if the build does not need it, list it under 'exclude' in "
            ".pooltidy.yaml";
  printError("'" + displayPath(Path) + "' " +
             (Exists ? "did not parse" : "does not exist") +
             ", so it was left out" + Advice);
}

static void explainRoutes(const Run &Done) {
  std::array<size_t, ParsedFile::Alone + 1> Count{};
  for (const auto &[Command, File] : zip(Done.Program.Commands, Done.Files)) {
    ++Count[File.Came];
    if (!File.Doubt.empty())
      errs() << displayPath(Command.Filename)
             << ": remark: parsed alone, because " << File.Doubt << '\n';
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

  for (const auto &[Command, File] : zip(This.Program.Commands, This.Files)) {
    if (File.Facts)
      continue;
    if (This.Program.Config.isExcluded(Command.Filename)) {
      if (isVerbose())
        errs() << File.Errors;
      WithColor::warning(errs(), "pooltidy")
          << "'" << displayPath(Command.Filename)
          << "' is excluded and did not parse, so its pools and tasks are "
             "unknown; --verbose says why\n";
    } else {
      explainFailure(Command.Filename, File, !Request.Flags);
      This.Failed.push_back(Command.Filename);
    }
  }
  if (isVerbose())
    explainRoutes(This);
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
  OS << "pooltidy: " << counted(Parsed, "file") << " parsed, "
     << Files.size() - Parsed << " failed; " << describeCoverage(Result)
     << OfUndecided << (Outcome.empty() ? "" : "; ") << Outcome << '\n';
}

} // namespace pooltidy
