//===- Formats.cpp - Findings as JSON and as GitHub annotations -----------===//

#include "output/Formats.h"
#include "output/Text.h"
#include "settings/Paths.h"
#include "settings/Settings.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace pooltidy {

json::Value toJSON(const Position &Where) {
  if (Where.File.empty())
    return nullptr;
  return json::Object{{"file", validUtf8(displayPath(Where.File))},
                      {"line", Where.Line},
                      {"column", Where.Column}};
}

json::Value toJSON(const Remark &Said) {
  return json::Object{{"message", validUtf8(Said.Text)},
                      {"location", Said.Where}};
}

void printJson(ArrayRef<Finding> Findings, ArrayRef<std::string> Failed,
               raw_ostream &OS) {
  json::Array Results, NotAnalysed;
  for (const Finding &Found : Findings)
    Results.push_back(json::Object{{"check", Found.Check},
                                   {"message", validUtf8(Found.Warning.Text)},
                                   {"location", Found.Warning.Where},
                                   {"notes", Found.Notes}});
  for (const std::string &File : Failed)
    NotAnalysed.push_back(validUtf8(displayPath(File)));
  OS << formatv("{0:2}\n",
                json::Value(json::Object{{"version", 1},
                                         {"findings", std::move(Results)},
                                         {"failed", std::move(NotAnalysed)}}));
}

std::string percentEncode(StringRef Text, function_ref<bool(char)> IsSpecial) {
  std::string Result;
  for (const char Character : Text)
    if (IsSpecial(Character))
      Result += "%" + toHex(StringRef(&Character, 1));
    else
      Result += Character;
  return Result;
}

/// Keeps \p Text from ending its field or starting another workflow command.
static std::string escapeForGitHub(StringRef Text, StringRef Special) {
  return percentEncode(Text, [&](char Byte) { return Special.contains(Byte); });
}

static std::string gitHubFile(StringRef Path) {
  return "file=" + escapeForGitHub(displayPath(Path), "%\r\n:,");
}

void printGitHub(ArrayRef<Finding> Findings, ArrayRef<std::string> Failed,
                 raw_ostream &OS) {
  for (const Finding &Found : Findings) {
    std::string Message = Found.Warning.Text;
    for (const Remark &Note : Found.Notes)
      Message += "\n" +
                 (Note.Where.File.empty() ? "" : spell(Note.Where) + ": ") +
                 Note.Text;
    const Position &Where = Found.Warning.Where;
    OS << formatv("::{0} {1},line={2},col={3},title={4}::{5}\n",
                  isHint(Found) ? "notice" : "warning", gitHubFile(Where.File),
                  Where.Line, Where.Column, Found.Check,
                  escapeForGitHub(Message, "%\r\n"));
  }
  for (const std::string &File : Failed)
    OS << "::error " << gitHubFile(File)
       << ",title=pooltidy::this file was not analysed\n";
}

} // namespace pooltidy
