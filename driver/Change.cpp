//===- Change.cpp - What git says has changed -----------------------------===//

#include "Change.h"
#include "Flags.h"
#include "settings/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using sys::path::filename;

namespace pooltidy {

/// What git prints. Its complaints go to standard error, unless \p IsQuiet.
static Expected<std::string> git(StringRef Folder,
                                 SmallVector<StringRef> Arguments,
                                 StringRef Input = {}, bool IsQuiet = false) {
  const ErrorOr<std::string> Program = sys::findProgramByName("git");
  if (!Program)
    return createStringError("--since needs git, which is not on the PATH");
  SmallString<128> Paths[2];
  FileRemover Removers[2];
  for (auto [Path, Remover] : zip(Paths, Removers)) {
    if (const std::error_code Failed =
            sys::fs::createTemporaryFile("pooltidy", "txt", Path))
      return createFileError("a temporary file", Failed);
    Remover.setFile(Path);
  }
  const auto &[In, Out] = Paths;
  if (const std::error_code Failed = sys::writeFileWithEncoding(In, Input))
    return createFileError(In, Failed);

  Arguments.insert(Arguments.begin(), {"git", "-C", Folder});
  if (sys::ExecuteAndWait(
          *Program, Arguments, std::nullopt,
          {In.str(), Out.str(),
           IsQuiet ? std::optional(StringRef()) : std::nullopt}) != 0)
    return createStringError("--since: '" + join(Arguments, " ") + "' failed");
  return errorOrToExpected(readText(Out));
}

Expected<Change> Change::read(StringRef Folder, StringRef Revision,
                              bool IsQuiet) {
  Change Result;
  std::string Listing;
  if (Error Failed = git(Folder, {"rev-parse", "--show-toplevel"}, {}, IsQuiet)
                         .moveInto(Result.Top))
    return Failed;
  Result.Top = realPath(StringRef(Result.Top).rtrim('\n'));
  if (Error Failed = git(Result.Top,
                         {"diff", "--raw", "-z", "--no-abbrev", "--no-renames",
                          "--merge-base", "--end-of-options", Revision, "--"},
                         {}, IsQuiet)
                         .moveInto(Listing))
    return Failed;

  // ":OLD-MODE NEW-MODE OLD-BLOB NEW-BLOB STATUS", and then the name.
  SmallVector<StringRef> Parts;
  StringRef(Listing).split(Parts, '\0', -1, /*KeepEmpty=*/false);
  for (size_t At = 0; At + 1 < Parts.size(); At += 2) {
    SmallVector<StringRef, 5> Fields;
    Parts[At].drop_front().split(Fields, ' ');
    const auto IsIndirect = [](StringRef Mode) {
      return Mode == "120000" || Mode == "160000";
    };
    Result.Files[realPath(absolutePath(Parts[At + 1], Result.Top))] = {
        Fields[0].starts_with("10") ? Fields[2].str() : "",
        IsIndirect(Fields[0]) || IsIndirect(Fields[1])};
  }
  return Result;
}

Expected<Change> Change::since(StringRef Revision) {
  return read(".", Revision, /*IsQuiet=*/false);
}

Change Change::uncommitted(StringRef File) {
  const std::string Real = realPath(File);
  // In a hook, git's environment holds only for the working directory.
  const StringRef Folder = isWithin(Real, realPath(".")) ? "."
                           : sys::fs::is_directory(Real)
                               ? StringRef(Real)
                               : sys::path::parent_path(Real);
  return expectedToOptional(read(Folder, "HEAD", /*IsQuiet=*/true))
      .value_or(Change());
}

Error Change::addUntracked(StringRef BuildDirectory) {
  Expected<std::string> Names =
      git(Top, {"ls-files", "-z", "--others", "--exclude-standard"});
  if (!Names)
    return Names.takeError();
  const bool HasOwnFolder =
      !BuildDirectory.empty() && !isWithin(Top, BuildDirectory);
  for (const StringRef Name : split(*Names, '\0')) {
    const std::string Path = realPath(absolutePath(Name, Top));
    if (!Name.empty() && !Name.contains("CMakeFiles/") &&
        !Name.contains("meson-private/") &&
        !(HasOwnFolder && isWithin(Path, BuildDirectory)))
      Files.try_emplace(Path, File{.Blob = "", .IsTracked = false});
  }
  return Error::success();
}

std::vector<std::string> Change::paths() const {
  std::vector<std::string> Paths;
  llvm::copy(make_first_range(Files), std::back_inserter(Paths));
  return Paths;
}

bool Change::altersIncludedFile() const {
  // Finding none is a failure to git.
  const std::string Lines =
      expectedToOptional(git(Top, {"grep", "-hIE", "^\\s*#\\s*(include|embed)"},
                             {},
                             /*IsQuiet=*/true))
          .value_or("");
  return any_of(make_first_range(Files), [&](StringRef Path) {
    return any_of(StringRef("\">"), [&](char End) {
      return StringRef(Lines).contains(filename(Path).str() + End);
    });
  });
}

Expected<Overlay> Change::before() const {
  std::string Blobs;
  for (const File &Each : make_second_range(Files))
    Blobs += Each.Blob.empty() ? "" : Each.Blob + '\n';
  Expected<std::string> Texts =
      git(Top, {"cat-file", "--batch=%(objectsize)"}, Blobs);
  if (!Texts)
    return Texts.takeError();

  Overlay Then;
  StringRef Rest = *Texts;
  for (const auto &[Path, Each] : Files) {
    if (Each.Blob.empty()) {
      if (!Each.IsIndirect)
        Then[Path] = std::nullopt;
      continue;
    }
    size_t Size = 0;
    const auto [Heading, After] = Rest.split('\n');
    if (Heading.getAsInteger(10, Size))
      return createStringError("git lacks the earlier text of '" +
                               displayPath(Path) + "'");
    Then[Path] = After.take_front(Size).str();
    Rest = After.substr(Size + 1);
  }
  return Then;
}

bool isBuildFile(StringRef Path) {
  return is_contained({"CMakeLists.txt", "CMakePresets.json", "meson.build",
                       "meson_options.txt", "meson.options", "Makefile",
                       "makefile", "GNUmakefile", "BUILD", ".bazelrc"},
                      filename(Path)) ||
         is_contained({".cmake", ".mk", ".am", ".ac", ".in", ".bazel", ".bzl",
                       ".gn", ".gni", ".rsp"},
                      sys::path::extension(Path));
}

/// The words of a build file, less its comments, the statements that compile
/// nothing, and the \p Names of files that have come or gone.
static std::vector<StringRef> wordsThatMatter(StringRef Text, bool HasComments,
                                              const StringSet<> &Names) {
  SmallVector<StringRef> Words;
  for (StringRef Line : split(Text, '\n')) {
    if (HasComments)
      Line = Line.split('#').first;
    if (!is_contained({"add_test", "install", "message"},
                      Line.split('(').first.trim()))
      SplitString(Line, Words, " \t\r(),'\"[]\\");
  }
  erase_if(Words,
           [&](StringRef Word) { return Names.contains(filename(Word)); });
  return {Words.begin(), Words.end()};
}

std::optional<std::string>
Change::findBuildChange(const Overlay &Before,
                        ArrayRef<std::string> BuildInputs,
                        ArrayRef<std::string> Generated) const {
  const auto StemOf = [](StringRef Path) {
    return filename(Path).split('.').first;
  };
  StringSet<> Names, Inputs, Stems;
  for (const std::string &Path : Generated)
    Stems.insert(StemOf(Path));
  for (const auto &[Path, Each] : Files)
    if (Each.Blob.empty() || !sys::fs::exists(Path))
      Names.insert(filename(Path));
  for (const std::string &Path : BuildInputs)
    Inputs.insert(realPath(Path));
  for (const auto &[Path, Each] : Files) {
    if (Each.IsIndirect ||
        (Each.IsTracked && kindOfFile(Path) == FileKind::Other &&
         Stems.contains(StemOf(Path))))
      return Path;
    if (!Each.IsTracked || (!isBuildFile(Path) && !Inputs.contains(Path)))
      continue;
    // A template for a header has directives where the others have comments.
    const bool HasComments =
        !Path.ends_with(".in") && !Path.ends_with(".h.cmake");
    const std::string Old = textOrEmpty(Path, Before), New = textOrEmpty(Path);
    if (wordsThatMatter(Old, HasComments, Names) !=
        wordsThatMatter(New, HasComments, Names))
      return Path;
  }
  return std::nullopt;
}

std::vector<unsigned> linesAdded(StringRef Before, StringRef Now) {
  StringMap<unsigned> Unmatched;
  for (const StringRef Line : split(Before, '\n'))
    ++Unmatched[Line.trim()];
  std::vector<unsigned> Added;
  unsigned Number = 0;
  for (const StringRef Line : split(Now, '\n')) {
    ++Number;
    if (unsigned &Left = Unmatched[Line.trim()]; Left != 0)
      --Left;
    else if (!Line.trim().empty())
      Added.push_back(Number);
  }
  return Added;
}

} // namespace pooltidy
