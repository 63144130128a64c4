//===- Sources.cpp - The text of the files that findings point into -------===//

#include "Sources.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"

using namespace clang;

namespace pooltidy {

class Sources::File {
public:
  explicit File(std::string Content)
      : Text(std::move(Content)), Owner("/source", Text), Manager(Owner.get()) {
  }

  StringRef line(unsigned Number) const {
    const unsigned Start = Manager.getFileOffset(locate(Number));
    if (Manager.getLineNumber(Manager.getMainFileID(), Start) != Number)
      return {};
    StringRef Line = StringRef(Text).substr(Start);
    return Line.substr(0, Line.find_first_of("\r\n"));
  }

private:
  SourceLocation locate(unsigned Line) const {
    return Manager.translateLineCol(Manager.getMainFileID(), std::max(Line, 1U),
                                    1);
  }

  std::string Text;
  SourceManagerForFile Owner;
  SourceManager &Manager;
};

Sources::Sources(Overlay Instead) : Instead(std::move(Instead)) {}

Sources::~Sources() = default;

Sources::File &Sources::open(StringRef Path) {
  std::unique_ptr<File> &Entry = Files[Path];
  if (!Entry)
    Entry = std::make_unique<File>(textOrEmpty(Path, Instead));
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

unsigned utf16Length(StringRef Text) {
  SmallVector<llvm::UTF16> Units;
  llvm::convertUTF8ToUTF16String(validUtf8(Text), Units);
  return Units.size();
}

std::string validUtf8(StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

} // namespace pooltidy
