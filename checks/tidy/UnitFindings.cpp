//===- UnitFindings.cpp - The plugin's findings for one file --------------===//

#include "tidy/UnitFindings.h"
#include "extract/Extract.h"
#include "settings/Settings.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace pooltidy {

static Expected<Settings> loadSettings(StringRef MainFile,
                                       const PluginOptions &Options) {
  Expected<Settings> Result = Options.Config.empty()
                                  ? Settings::find(MainFile.str())
                                  : Settings::read(Options.Config);
  if (!Result)
    return Result;

  // A glob as wide as "*" or "pool*" leaves hints to .pooltidy.yaml.
  SmallVector<StringRef> Globs, Sizes;
  SplitString(Options.Checks, Globs, ", \n");
  for (const StringRef Glob : Globs)
    if (Glob.starts_with("poolhint"))
      if (Error Failed = Result->addChecks(Glob))
        return Failed;
  SplitString(Options.Sizes, Sizes, ";");
  for (const StringRef Size : Sizes)
    if (Error Failed = Result->setSize(Size))
      return Failed;
  return Result;
}

Expected<std::vector<Finding>> findInUnit(clang::ASTContext &Context,
                                          StringRef MainFile,
                                          const PluginOptions &Options) {
  Expected<Settings> Config = loadSettings(MainFile, Options);
  if (!Config)
    return Config.takeError();

  AnalysisOptions Analysis = Config->analysis();
  Analysis.Partial = true;
  Expected<Report> Result = analyse(Input{extract(Context), {}}, Analysis);
  if (!Result)
    return Result.takeError();
  erase_if(Result->Findings,
           [&](const Finding &Found) { return !Config->wants(Found); });
  return std::move(Result->Findings);
}

} // namespace pooltidy
