//===- Diagnostics.cpp - Findings in the protocol's terms -----------------===//

#include "lsp/Diagnostics.h"
#include "Installation.h"
#include "settings/Settings.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LSP/Protocol.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace pooltidy {

static constexpr StringLiteral Source = "pooltidy";

std::string uriOf(StringRef Path) {
  return cantFail(lsp::URIForFile::fromFile(Path)).uri().str();
}

/// The name that starts at \p Where, or else one character.
static lsp::Range rangeAt(const Position &Where, Sources &Code) {
  const StringRef Name = Code.word(Where);
  const int Line = static_cast<int>(std::max(Where.Line, 1U) - 1);
  const int Start = static_cast<int>(Code.utf16Column(Where) - 1);
  const int Length = static_cast<int>(std::max(utf16Length(Name), 1U));
  return {{Line, Start}, {Line, Start + Length}};
}

static int severity(bool IsAdvice) {
  return static_cast<int>(IsAdvice ? lsp::DiagnosticSeverity::Information
                                   : lsp::DiagnosticSeverity::Warning);
}

json::Value toDiagnostic(const Finding &Found, Sources &Code) {
  Array Related;
  for (const Remark &Note : Found.Notes) {
    const Position &Where =
        Note.Where.File.empty() ? Found.Warning.Where : Note.Where;
    Related.push_back(
        Object{{"location", Object{{"uri", uriOf(Where.File)},
                                   {"range", rangeAt(Where, Code)}}},
               {"message", validUtf8(Note.Text)}});
  }
  return Object{
      {"range", rangeAt(Found.Warning.Where, Code)},
      {"severity", severity(isHint(Found))},
      {"source", Source},
      {"code", Found.Check},
      {"codeDescription", Object{{"href", uriOf(pagePath(Found.Check))}}},
      {"message", validUtf8(Found.Warning.Text)},
      {"relatedInformation", std::move(Related)}};
}

json::Value fileDiagnostic(StringRef Message) {
  return Object{{"range", lsp::Range()},
                {"severity", severity(true)},
                {"source", Source},
                {"message", validUtf8(Message)}};
}

std::optional<json::Value> silencingAction(const json::Value &Diagnostic,
                                           StringRef Uri, StringRef Text) {
  json::Path::Root Errors;
  json::ObjectMapper Fields(Diagnostic, Errors);
  std::string From, Check;
  lsp::Range Where;
  if (!Fields || !Fields.map("source", From) || From != Source ||
      !Fields.map("code", Check) || !Fields.map("range", Where))
    return std::nullopt;

  SmallVector<StringRef> Lines;
  Text.split(Lines, '\n');
  if (static_cast<size_t>(Where.start.line) >= Lines.size())
    return std::nullopt;
  StringRef Line = Lines[Where.start.line].rtrim('\r');
  // A line comment would swallow a backslash and the line that it joins.
  const bool IsContinued = Line.consume_back("\\");
  const std::string Marker = "NOLINT(" + Check + ")";
  const lsp::Position End(Where.start.line,
                          static_cast<int>(utf16Length(Line)));
  const lsp::TextEdit Edit{
      lsp::Range(End), IsContinued ? "/* " + Marker + " */ " : " // " + Marker};
  return Object{
      {"title", "Silence this finding with " + Marker},
      {"kind", "quickfix"},
      {"diagnostics", Array{Diagnostic}},
      {"edit", Object{{"changes", Object{{Uri.str(), Array{Edit}}}}}}};
}

} // namespace pooltidy
