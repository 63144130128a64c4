//===- LinkSteps.cpp - What the build says that it links ------------------===//

#include "programs/LinkSteps.h"
#include "settings/Overlay.h"
#include "settings/Paths.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"
#include <map>
#include <set>

using namespace llvm;
using sys::path::filename;
using sys::path::parent_path;

namespace pooltidy {

StringRef targetFolder(StringRef Object) {
  for (StringRef Folder = parent_path(Object); !Folder.empty();
       Folder = parent_path(Folder)) {
    const StringRef Above = filename(parent_path(Folder));
    if ((Above == "CMakeFiles" && Folder.ends_with(".dir")) ||
        Above == "_objs" || Folder.ends_with(".p"))
      return Folder;
  }
  return {};
}

StringRef targetName(StringRef Folder) {
  StringRef Name = filename(Folder);
  if (!Name.consume_back(".dir"))
    Name.consume_back(".p");
  return Name;
}

namespace {

/// One output of the build. Paths are absolute, and "-lname" stays as it is.
struct Edge {
  std::vector<std::string> Inputs;
  /// It only stands for its inputs, as a symbolic link does.
  bool IsAlias = false;
  std::string Name = {};
};

class Reader {
public:
  Reader(StringRef Top, std::vector<std::string> &Read)
      : Top(Top), Read(Read) {}

  std::map<std::string, Edge> Edges;

  void readNinja(StringRef Name) {
    const std::string Path = absolutePath(Name, Top);
    if (is_contained(Read, Path))
      return;
    const std::string Text = textOrEmpty(Read.emplace_back(Path));
    Edge *Last = nullptr;
    for (StringRef Rest = Text; !Rest.empty();) {
      StringRef Line = nextLine(Rest);
      if (Line.consume_front("build ")) {
        Last = addEdge(words(Line));
      } else if (Line.consume_front("include ") ||
                 Line.consume_front("subninja ")) {
        readNinja(words(Line).front());
      } else if (Last && Line.ltrim().starts_with("LINK_")) {
        for (const std::string &Flag : words(Line))
          if (Flag.starts_with("-l"))
            Last->Inputs.push_back(Flag);
      }
    }
  }

  /// \p Folder is CMakeFiles/NAME.dir.
  void readLinkScript(StringRef Folder) {
    const std::string Text =
        textOrEmpty(Read.emplace_back(absolutePath("link.txt", Folder)));
    const StringRef Directory = parent_path(parent_path(Folder));
    BumpPtrAllocator Memory;
    StringSaver Saver(Memory);
    SmallVector<const char *> Words;
    cl::TokenizeGNUCommandLine(Text, Saver, Words);
    cl::ExpansionContext Expander(Memory, cl::TokenizeGNUCommandLine);
    consumeError(Expander.setCurrentDir(Directory).expandResponseFiles(Words));

    Edge Made{.Inputs = {}, .Name = targetName(Folder).str()};
    std::string Output;
    for (const auto [Before, Word] : zip(Words, drop_begin(Words))) {
      const StringRef Flag = Before, Name = Word;
      if (Flag == "-o" || (Output.empty() && Flag == "qc"))
        Output = absolutePath(Name, Directory);
      else if (Name.starts_with("-l"))
        Made.Inputs.push_back(Name.str());
      else if (!Name.starts_with("-"))
        Made.Inputs.push_back(absolutePath(Name, Directory));
    }
    if (!Output.empty())
      Edges[Output] = std::move(Made);
  }

private:
  /// With the lines that continue it.
  static StringRef nextLine(StringRef &Rest) {
    size_t End = Rest.find('\n');
    while (End != StringRef::npos && Rest.take_front(End).ends_with("$") &&
           !Rest.take_front(End).ends_with("$$"))
      End = Rest.find('\n', End + 1);
    const StringRef Line = Rest.take_front(End);
    Rest = Rest.substr(Line.size() + 1);
    return Line;
  }

  /// Undoes Ninja's escapes. A bare colon is a word of its own.
  static std::vector<std::string> words(StringRef Line) {
    std::vector<std::string> Words(1);
    const auto EndWord = [&] {
      if (!Words.back().empty())
        Words.emplace_back();
    };
    for (size_t At = 0; At < Line.size(); ++At) {
      if (Line[At] == '$' && At + 1 < Line.size()) {
        if (Line[++At] != '\n')
          Words.back() += Line[At];
      } else if (Line[At] == ':') {
        EndWord();
        Words.back() = ":";
        EndWord();
      } else if (isSpace(Line[At])) {
        EndWord();
      } else {
        Words.back() += Line[At];
      }
    }
    return Words;
  }

  /// From "OUTPUTS : RULE INPUTS | MORE || ONLY FOR ORDER". Gives a link step.
  Edge *addEdge(ArrayRef<std::string> Words) {
    const ArrayRef<std::string> Outputs =
        Words.take_until([](StringRef Word) { return Word == ":"; });
    if (Outputs.empty() || Words.size() < Outputs.size() + 2)
      return nullptr;
    const StringRef Rule = Words[Outputs.size() + 1];
    Edge Made{.Inputs = {},
              .IsAlias = Rule == "SHSYM" || Rule.contains("SYMLINK")};
    if (!Made.IsAlias && !Rule.contains("_LINKER") && !Rule.ends_with("link"))
      return nullptr;
    // CMake's rules are named LANGUAGE_KIND_LINKER__TARGET_CONFIGURATION.
    Made.Name = Rule.split("_LINKER__").second.rsplit('_').first;
    for (const StringRef Word : Words.drop_front(Outputs.size() + 2)) {
      if (Word == "||")
        break;
      if (!Word.empty() && Word != "|")
        Made.Inputs.push_back(absolutePath(Word, Top));
    }
    const std::string First = absolutePath(Outputs.front(), Top);
    for (const StringRef Other : Outputs.drop_front())
      Edges[absolutePath(Other, Top)] = {{First}, /*IsAlias=*/true};
    return &(Edges[First] = std::move(Made));
  }

  StringRef Top;
  std::vector<std::string> &Read;
};

} // namespace

static bool isLibrary(StringRef Output) {
  const StringRef Name = filename(Output);
  return Name.contains(".so.") ||
         is_contained({".a", ".so", ".lib", ".dll", ".dylib"},
                      sys::path::extension(Name));
}

std::vector<LinkStep> readLinkSteps(StringRef BuildDirectory,
                                    ArrayRef<std::string> Objects,
                                    std::vector<std::string> &Read) {
  Reader Build(BuildDirectory, Read);
  Build.readNinja("build.ninja");
  std::set<StringRef> Folders;
  StringSet<> Compiled;
  for (const std::string &Object : Objects) {
    Compiled.insert(Object);
    Folders.insert(targetFolder(Object));
  }
  if (Build.Edges.empty())
    for (const StringRef Folder : Folders)
      if (Folder.ends_with(".dir"))
        Build.readLinkScript(Folder);

  std::vector<LinkStep> Steps;
  StringMap<unsigned> Makers;
  for (const auto &[Output, Each] : Build.Edges) {
    if (Each.IsAlias)
      continue;
    Makers[Output] = Steps.size();
    StringRef Stem = filename(Output).split('.').first;
    if (isLibrary(Output) && Stem.consume_front("lib"))
      Makers.try_emplace(("-l" + Stem).str(), Steps.size());
    LinkStep &Step = Steps.emplace_back();
    Step.Name = !Each.Name.empty()  ? Each.Name
                : isLibrary(Output) ? Stem.str()
                                    : filename(Output).str();
    Step.Output = Output;
    Step.IsExecutable = !isLibrary(Output);
    copy_if(Each.Inputs, std::back_inserter(Step.Objects),
            [&](StringRef Input) { return Compiled.contains(Input); });
  }

  for (LinkStep &Step : Steps) {
    SetVector<StringRef> Inputs;
    Inputs.insert(Step.Output);
    SetVector<unsigned> Libraries;
    for (size_t Next = 0; Next != Inputs.size(); ++Next) {
      StringRef Input = Inputs[Next];
      if (const auto Maker = Makers.find(Input);
          Next != 0 && Maker != Makers.end()) {
        if (Steps[Maker->second].IsExecutable)
          continue;
        Libraries.insert(Maker->second);
        Input = Steps[Maker->second].Output;
      }
      if (const auto Made = Build.Edges.find(Input.str());
          Made != Build.Edges.end())
        for (const std::string &Each : Made->second.Inputs)
          if (!Compiled.contains(Each))
            Inputs.insert(Each);
    }
    Step.Libraries.assign(Libraries.begin(), Libraries.end());
  }
  return Steps;
}

} // namespace pooltidy
