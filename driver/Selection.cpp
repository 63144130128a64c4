//===- Selection.cpp - The files whose findings the user asked for --------===//

#include "Selection.h"
#include "settings/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace pooltidy {

Selection::Selection(ArrayRef<std::string> Paths) {
  for (const std::string &Path : Paths)
    RealPaths.push_back(realPath(Path));
}

/// What git prints. Its complaints go to standard error.
static Expected<std::string> git(SmallVector<StringRef> Arguments) {
  const ErrorOr<std::string> Program = sys::findProgramByName("git");
  if (!Program)
    return createStringError("--since needs git, which is not on the PATH");
  SmallString<128> Output;
  if (const std::error_code Failed =
          sys::fs::createTemporaryFile("pooltidy", "txt", Output))
    return createFileError("a temporary file", Failed);
  const FileRemover Remover(Output);

  Arguments.insert(Arguments.begin(), "git");
  if (sys::ExecuteAndWait(*Program, Arguments, std::nullopt,
                          {std::nullopt, Output.str(), std::nullopt}) != 0)
    return createStringError("--since: '" + join(Arguments, " ") + "' failed");
  const auto Buffer = MemoryBuffer::getFile(Output);
  if (!Buffer)
    return createFileError(Output, Buffer.getError());
  return (*Buffer)->getBuffer().str();
}

Expected<Selection> Selection::changedSince(StringRef Revision) {
  std::string Top, Changed, Untracked;
  if (Error Failed = git({"rev-parse", "--show-toplevel"}).moveInto(Top))
    return Failed;
  Top = StringRef(Top).rtrim('\n').str();
  if (Error Failed = git({"-C", Top, "diff", "--name-only", "-z",
                          "--merge-base", "--end-of-options", Revision, "--"})
                         .moveInto(Changed))
    return Failed;
  if (Error Failed =
          git({"-C", Top, "ls-files", "-z", "--others", "--exclude-standard"})
              .moveInto(Untracked))
    return Failed;

  Changed += Untracked;
  std::vector<std::string> Paths;
  for (const StringRef Name : split(Changed, '\0'))
    if (!Name.empty())
      Paths.push_back(absolutePath(Name, Top));
  return Selection(Paths);
}

bool Selection::touches(const Finding &Found) const {
  auto IsSelected = [&](const Remark &Said) {
    if (Said.Where.File.empty())
      return false;
    const std::string File = realPath(Said.Where.File);
    return any_of(RealPaths,
                  [&](StringRef Path) { return isWithin(File, Path); });
  };
  return IsSelected(Found.Warning) || any_of(Found.Notes, IsSelected);
}

std::vector<std::string> Selection::unread(ArrayRef<ParsedFile> Files) const {
  std::vector<std::string> Result = RealPaths;
  StringSet<> Seen;
  for (const ParsedFile &File : Files)
    for (const auto &Read : File.Reads)
      if (!Result.empty() && Seen.insert(Read->Path).second)
        erase_if(Result, [Real = realPath(Read->Path)](StringRef Path) {
          return isWithin(Real, Path);
        });
  return Result;
}

} // namespace pooltidy
