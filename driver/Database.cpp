//===- Database.cpp - Finding and reading compile databases ---------------===//

#include "Database.h"
#include "Flags.h"
#include "settings/Paths.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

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

std::vector<std::string> Build::sources() const {
  std::vector<std::string> Files;
  Files.reserve(Commands.size());
  for (const CompileCommand &Command : Commands)
    Files.push_back(absolutePath(Command.Filename, Command.Directory));
  return Files;
}

/// Equal for commands that give the same facts, as do those for the static and
/// the shared form of a library.
static std::string meaningOf(const CompileCommand &Prepared) {
  std::string Meaning =
      realPath(Prepared.Filename) + realPath(Prepared.Directory);
  for (const StringRef Flag : drop_end(Prepared.CommandLine))
    if (!Flag.starts_with_insensitive("-fpi") && Flag != "-D" &&
        Flag != "PIC" && Flag != "-DPIC" && !Flag.ends_with("_EXPORTS"))
      Meaning += ("\n" + Flag).str();
  return Meaning;
}

void Build::prepare(const Settings &Config) {
  struct Distinct {
    CompileCommand Command;
    std::set<std::string> Outputs = {};
  };
  std::vector<Distinct> All;
  StringMap<size_t> Seen;
  for (const auto [Command, Source] : zip(Commands, sources())) {
    std::vector<std::string> Extra, Removed;
    for (const SettingsFile *File : Config.above(Source)) {
      append_range(Extra, File->ExtraArguments);
      append_range(Removed, File->RemovedArguments);
    }
    const CompileCommand Prepared = prepareCommand(Command, Extra, Removed);
    const auto [Place, IsNew] =
        Seen.try_emplace(meaningOf(Prepared), All.size());
    if (IsNew)
      All.push_back({Prepared});
    All[Place->second].Outputs.insert(realPath(Prepared.Output));
  }
  // Findings must not depend on the order that a build tool chose.
  llvm::sort(All, [](const Distinct &A, const Distinct &B) {
    return std::tie(A.Command.Filename, A.Outputs, A.Command.CommandLine) <
           std::tie(B.Command.Filename, B.Outputs, B.Command.CommandLine);
  });
  Commands.clear();
  for (Distinct &Each : All) {
    for (const std::string &Output : Each.Outputs)
      Objects.push_back({Output, Commands.size()});
    Commands.push_back(std::move(Each.Command));
  }
}

void Build::keepOnly(function_ref<bool(size_t)> IsKept) {
  CompileCommands Kept;
  std::vector<std::optional<size_t>> Places(Commands.size());
  for (const auto [I, Command] : enumerate(Commands))
    if (IsKept(I)) {
      Places[I] = Kept.size();
      Kept.push_back(Command);
    }
  erase_if(Objects, [&](const Object &Each) { return !Places[Each.Command]; });
  for (Object &Each : Objects)
    Each.Command = Places[Each.Command].value_or(0);
  Commands = std::move(Kept);
}

namespace {

/// Lists the files that are asked about.
class Listener : public vfs::ProxyFileSystem {
public:
  explicit Listener(std::vector<std::string> &Asked)
      : ProxyFileSystem(vfs::getRealFileSystem()), Asked(Asked) {}

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    Asked.push_back(absolutePath(Path.str()));
    return ProxyFileSystem::status(Path);
  }

private:
  std::vector<std::string> &Asked;
};

} // namespace

/// Gives what is wrong, if one cannot be read.
static std::string expandResponseFiles(CompileCommand &Command,
                                       std::vector<std::string> &Read) {
  // That is nvcc's spelling.
  for (auto [Flag, Value] :
       zip(Command.CommandLine, drop_begin(Command.CommandLine)))
    if (Flag == "--options-file" || Flag == "-optf")
      std::tie(Flag, Value) = std::pair("-w", "@" + Value);
  const auto NamesFile = [](StringRef Word) { return Word.starts_with("@"); };
  if (none_of(Command.CommandLine, NamesFile))
    return "";

  SmallVector<const char *> Words;
  for (const std::string &Word : Command.CommandLine)
    Words.push_back(Word.c_str());
  BumpPtrAllocator Memory;
  Listener Files(Read);
  if (Error Failed = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                         .setVFS(&Files)
                         .setCurrentDir(Command.Directory)
                         .expandResponseFiles(Words))
    return "its response file is unfit: " + toString(std::move(Failed));
  Command.CommandLine = std::vector<std::string>(Words.begin(), Words.end());
  // CMake writes a map of modules as it builds, for every C++20 file.
  for (const StringRef Word : Command.CommandLine)
    if (NamesFile(Word) && !Word.ends_with(".modmap"))
      return "its response file '" +
             displayPath(absolutePath(Word.drop_front(), Command.Directory)) +
             "' does not exist; if the build generates it, build first";
  return "";
}

/// Fails if the database has been copied with the sources around it, and so
/// still names the originals.
static Error checkBelongs(StringRef Database, const Build &Read) {
  const std::string Home = realPath(sys::path::parent_path(Database));
  const std::vector<std::string> Sources = Read.sources();
  const auto LiesIn = [](StringRef Path, StringRef Folder) {
    return isWithin(Path, Folder) || isWithin(realPath(Path), Folder);
  };
  if (LiesIn(Read.Commands.front().Directory, Home))
    return Error::success();
  constexpr unsigned MostLevels = 4;
  StringRef Here = Home;
  for (unsigned Level = 0; Level != MostLevels && !Here.empty();
       ++Level, Here = sys::path::parent_path(Here)) {
    if (any_of(Sources, [&](StringRef Each) { return LiesIn(Each, Here); }))
      break;
    // The build ran in the other checkout, or in its build folder.
    for (StringRef There = Read.Commands.front().Directory; There.size() > 1;
         There = sys::path::parent_path(There))
      if (2 * size_t(count_if(Sources,
                              [&](StringRef Each) {
                                return isWithin(Each, There) &&
                                       sys::fs::exists(
                                           Here +
                                           Each.drop_front(There.size()));
                              })) >
          Sources.size())
        return createStringError(
            displayPath(Database) + " lists the files of '" + There +
            "', and not those of '" + Here +
            "'; remove what was copied from that build, and run\n    " +
            commandThatMakesOne(Here));
  }
  return Error::success();
}

Expected<Build> readDatabase(StringRef Path) {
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
  Database = inferTargetAndDriverMode(std::move(Database));

  Build Read;
  Read.Inputs = {Path.str()};
  CompileCommands Headers;
  for (CompileCommand &Command : Database->getAllCompileCommands()) {
    if (Command.CommandLine.empty())
      return createStringError(displayPath(Path) + ": the command for '" +
                               Command.Filename + "' is empty");
    Command.Directory =
        absolutePath(Command.Directory, sys::path::parent_path(Path));
    Problem = expandResponseFiles(Command, Read.Inputs);
    const SourceKind Kind = classify(Command);
    if (Kind == SourceKind::Header)
      Headers.push_back(std::move(Command));
    else if (Kind == SourceKind::Other || !Problem.empty())
      Read.Omitted.push_back({absolutePath(Command.Filename, Command.Directory),
                              Kind == SourceKind::Other ? "" : Problem});
    else
      Read.Commands.push_back(std::move(Command));
  }
  for (const CompileCommand &Header : Headers)
    for (CompileCommand &Command : Read.Commands)
      includeOriginal(Header, Command);
  if (Read.Commands.empty()) {
    for (const auto &[Source, Lack] : Read.Omitted)
      if (!Lack.empty())
        return createStringError("'" + displayPath(Source) +
                                 "' was not analysed: " + Lack);
    return createStringError(displayPath(Path) + " lists no C or C++ file");
  }
  if (Error Failed = checkBelongs(Path, Read))
    return Failed;
  return Read;
}

Expected<Build> commandsFor(ArrayRef<std::string> Files,
                            ArrayRef<std::string> Flags) {
  if (Files.empty())
    return createStringError("name the program's files before '--'");
  Build Listed;
  for (const std::string &File : Files) {
    std::vector<std::string> Line = {StringRef(File).ends_with(".c")
                                         ? POOLTIDY_LLVM_TOOLS "/clang"
                                         : POOLTIDY_LLVM_TOOLS "/clang++"};
    append_range(Line, Flags);
    if (const std::string Problem = expandResponseFiles(
            Listed.Commands.emplace_back(absolutePath("."), File,
                                         std::move(Line), ""),
            Listed.Inputs);
        !Problem.empty())
      return createStringError("'" + File + "' was not analysed: " + Problem);
  }
  return Listed;
}

} // namespace pooltidy
