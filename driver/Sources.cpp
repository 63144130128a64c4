//===- Sources.cpp - The text of the files that findings point into -------===//

#include "Sources.h"
#include "clang-tidy/NoLintDirectiveHandler.h"
#include "settings/Paths.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Tooling/Core/Diagnostic.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"

using namespace clang;

namespace pooltidy {

/// clang-tidy judges only a diagnostic in flight, so a file consumes its own.
class Sources::File : DiagnosticConsumer {
public:
  File(StringRef Path, std::string Content)
      : Text(std::move(Content)), Owner(Path, Text), Manager(Owner.get()) {
    Manager.getDiagnostics().setClient(this, /*ShouldOwnClient=*/false);
  }

  StringRef line(unsigned Number) const {
    const unsigned Start = Manager.getFileOffset(locate(Number));
    if (Manager.getLineNumber(Manager.getMainFileID(), Start) != Number)
      return {};
    StringRef Line = StringRef(Text).substr(Start);
    return Line.substr(0, Line.find_first_of("\r\n"));
  }

  bool isSilenced(const Finding &Found) {
    Check = Found.Check;
    DiagnosticsEngine &Engine = Manager.getDiagnostics();
    Engine.Report(
        locate(Found.Warning.Where.Line, Found.Warning.Where.Column),
        Engine.getCustomDiagID(DiagnosticsEngine::Warning, "finding"));
    return Silenced;
  }

private:
  SourceLocation locate(unsigned Line, unsigned Column = 1) const {
    return Manager.translateLineCol(Manager.getMainFileID(), std::max(Line, 1U),
                                    std::max(Column, 1U));
  }

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    // An unmatched NOLINTBEGIN silences nothing, which shows the mistake.
    SmallVector<tooling::Diagnostic, 0> Unmatched;
    Silenced = Comments.shouldSuppress(Level, Info, Check, Unmatched,
                                       /*AllowIO=*/true,
                                       /*EnableNoLintBlocks=*/true);
  }

  std::string Text;
  SourceManagerForFile Owner;
  SourceManager &Manager;
  tidy::NoLintDirectiveHandler Comments;
  StringRef Check;
  bool Silenced = false;
};

Sources::Sources(llvm::StringMap<std::string> Unsaved)
    : Unsaved(std::move(Unsaved)) {}

Sources::~Sources() = default;

Sources::File &Sources::open(StringRef Path) {
  std::unique_ptr<File> &Entry = Files[Path];
  if (Entry)
    return *Entry;
  std::string Text;
  if (const auto Edited = Unsaved.find(realPath(Path)); Edited != Unsaved.end())
    Text = Edited->second;
  else if (const auto Buffer = llvm::MemoryBuffer::getFile(Path))
    Text = (*Buffer)->getBuffer();
  Entry = std::make_unique<File>("/source", std::move(Text));
  return *Entry;
}

StringRef Sources::line(const Position &Where) {
  return open(Where.File).line(Where.Line);
}

StringRef Sources::word(const Position &Where) {
  return line(Where).substr(Where.Column - 1).take_while([](char Character) {
    return llvm::isAlnum(Character) || Character == '_' ||
           !llvm::isASCII(Character);
  });
}

unsigned Sources::utf16Column(const Position &Where) {
  StringRef Before = line(Where).take_front(std::max(Where.Column, 1U) - 1);
  Before.consume_front("\xEF\xBB\xBF");
  return utf16Length(Before) + 1;
}

bool Sources::isSilenced(const Finding &Found) {
  return open(Found.Warning.Where.File).isSilenced(Found);
}

unsigned utf16Length(StringRef Text) {
  SmallVector<llvm::UTF16> Units;
  llvm::convertUTF8ToUTF16String(validUtf8(Text), Units);
  return Units.size();
}

std::string validUtf8(StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

} // namespace pooltidy
