//===- Text.cpp - Findings in Clang's format ------------------------------===//

#include "output/Text.h"
#include "settings/Paths.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace pooltidy {

static void printRemark(const Position &Where, SourceMgr::DiagKind Kind,
                        StringRef Message, StringRef Line, raw_ostream &OS) {
  if (Line.empty())
    return SMDiagnostic(Where.File.empty() ? "" : spell(Where), Kind, Message)
        .print(nullptr, OS);
  const SourceMgr Unused;
  SMDiagnostic(Unused, {}, displayPath(Where.File),
               static_cast<int>(Where.Line), static_cast<int>(Where.Column) - 1,
               Kind, Message, Line, {})
      .print(nullptr, OS);
}

void printText(ArrayRef<Finding> Findings, Sources &Code, raw_ostream &OS) {
  for (const Finding &Found : Findings) {
    const Position &Fault = Found.Warning.Where;
    printRemark(Fault, SourceMgr::DK_Warning,
                Found.Warning.Text + " [" + Found.Check + "]", Code.line(Fault),
                OS);
    for (const Remark &Note : Found.Notes)
      printRemark(Note.Where, SourceMgr::DK_Note, Note.Text,
                  Note.Where == Fault ? "" : Code.line(Note.Where), OS);
  }
}

std::string spell(const Position &Where) {
  if (Where.File.empty())
    return "<unknown>";
  return formatv("{0}:{1}:{2}", displayPath(Where.File), Where.Line,
                 Where.Column);
}

std::string counted(size_t Count, StringRef Noun) {
  return formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : "s");
}

} // namespace pooltidy
