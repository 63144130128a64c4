//===- Database.cpp - Finding and reading compile databases ---------------===//

#include "Database.h"
#include "Flags.h"
#include "settings/Paths.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace clang::tooling;

namespace pooltidy {

static constexpr StringLiteral DatabaseName = "compile_commands.json";

/// The command that makes a database for the project in or above \p Folder.
static StringRef commandThatMakesOne(StringRef Folder) {
  static constexpr std::pair<StringLiteral, StringLiteral> BuildSystems[] = {
      {"CMakeLists.txt", "cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON"},
      {"meson.build", "meson setup build"},
      {"Makefile", "bear -- make -B"}};
  for (; !Folder.empty(); Folder = sys::path::parent_path(Folder))
    for (const auto &[File, Command] : BuildSystems)
      if (sys::fs::exists(Folder + "/" + File))
        return Command;
  return "bear -- YOUR BUILD COMMAND";
}

std::string commandThatRefreshes(StringRef Path) {
  const std::string Build = sys::path::parent_path(realPath(Path)).str();
  if (sys::fs::exists(Build + "/CMakeCache.txt"))
    return "cmake '" + displayPath(Build) + "'";
  if (sys::fs::exists(Build + "/meson-private"))
    return "meson setup --reconfigure '" + displayPath(Build) + "'";
  return commandThatMakesOne(Build).str();
}

static Error noDatabase(StringRef Where, StringRef Folder) {
  return createStringError(
      "no " + DatabaseName + " " + Where + " '" + Folder +
      "'; make one at the top of the project with\n    " +
      commandThatMakesOne(Folder) +
      "\nor name its folder with -p, or give the files and their flags: "
      "FILE... -- FLAGS");
}

/// \p Folder itself, then those in it that are named like build folders.
static std::vector<std::string> placesToLook(StringRef Folder) {
  std::vector<std::string> Places;
  std::error_code Failed;
  for (sys::fs::directory_iterator Entry(Folder, Failed), End;
       Entry != End && !Failed; Entry.increment(Failed)) {
    const StringRef Name = sys::path::filename(Entry->path());
    if (Name.contains("build") || Name == "out")
      Places.push_back(Entry->path());
  }
  llvm::sort(Places);
  Places.insert(Places.begin(), {Folder.str(), absolutePath("build", Folder)});
  return Places;
}

Expected<std::string> findDatabase(StringRef Start) {
  const std::string First = absolutePath(Start);
  for (StringRef Folder = First; !Folder.empty();
       Folder = sys::path::parent_path(Folder)) {
    for (const std::string &Place : placesToLook(Folder))
      if (sys::fs::exists(Place + "/" + DatabaseName))
        return absolutePath(DatabaseName, Place);
    // In a submodule .git is a file, and the search goes on.
    if (sys::fs::is_directory(Folder + "/.git"))
      break;
  }
  return noDatabase("near", First);
}

Expected<std::string> databaseAt(StringRef Path) {
  std::string File = sys::fs::is_regular_file(Path)
                         ? absolutePath(Path)
                         : absolutePath(DatabaseName, Path);
  // Reading it will say why a file that may be there is out of reach.
  if (const std::error_code Failed =
          sys::fs::access(File, sys::fs::AccessMode::Exist);
      !Failed || Failed == std::errc::permission_denied)
    return File;
  if (sys::fs::exists(Path + "/CMakeCache.txt"))
    return createStringError(
        "no " + DatabaseName + " in '" + absolutePath(Path) +
        "'; make one with\n    cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON '" +
        Path + "'");
  return noDatabase("in", absolutePath(Path));
}

static CompileCommands prepareEachOnce(const CompileCommands &Commands) {
  CompileCommands Result;
  StringSet<> Seen;
  for (const CompileCommand &Command : Commands) {
    CompileCommand Prepared = prepareCommand(Command);
    if (Seen.insert(realPath(Prepared.Filename)).second)
      Result.push_back(std::move(Prepared));
  }
  // Findings must not depend on the order that a build tool chose.
  llvm::sort(Result, [](const CompileCommand &A, const CompileCommand &B) {
    return A.Filename < B.Filename;
  });
  return Result;
}

Expected<CompileCommands> readDatabase(StringRef Path) {
  const auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/true,
                                          /*IsVolatile=*/true);
  if (!File)
    return createFileError(displayPath(Path), File.getError());
  const StringRef Text = (*File)->getBuffer();
  if (Text.contains('\0'))
    return createStringError(displayPath(Path) +
                             ": not UTF-8 text; save it as UTF-8");
  std::string Problem;
  std::unique_ptr<CompilationDatabase> Database =
      JSONCompilationDatabase::loadFromBuffer(
          Text, Problem, JSONCommandLineSyntax::AutoDetect);
  if (!Database)
    return createStringError(displayPath(Path) +
                             ": not a compile database in JSON: " + Problem);
  Database = inferTargetAndDriverMode(
      expandResponseFiles(std::move(Database), vfs::getRealFileSystem()));

  CompileCommands Commands, Headers;
  for (CompileCommand &Command : Database->getAllCompileCommands()) {
    if (Command.CommandLine.empty())
      return createStringError(displayPath(Path) + ": the command for '" +
                               Command.Filename + "' is empty");
    Command.Directory =
        absolutePath(Command.Directory, sys::path::parent_path(Path));
    if (const SourceKind Kind = classify(Command); Kind != SourceKind::Other)
      (Kind == SourceKind::Code ? Commands : Headers)
          .push_back(std::move(Command));
  }
  for (const CompileCommand &Header : Headers)
    for (CompileCommand &Command : Commands)
      includeOriginal(Header, Command);
  if (Commands.empty())
    return createStringError(displayPath(Path) + " lists no C or C++ file");
  return prepareEachOnce(Commands);
}

Expected<CompileCommands> commandsFor(ArrayRef<std::string> Files,
                                      ArrayRef<std::string> Flags) {
  if (Files.empty())
    return createStringError("name the program's files before '--'");
  CompileCommands Commands;
  for (const std::string &File : Files) {
    std::vector<std::string> Line = {StringRef(File).ends_with(".c")
                                         ? POOLTIDY_LLVM_TOOLS "/clang"
                                         : POOLTIDY_LLVM_TOOLS "/clang++"};
    append_range(Line, Flags);
    Commands.emplace_back(".", File, std::move(Line), "");
  }
  return prepareEachOnce(Commands);
}

} // namespace pooltidy
