//===- Formats.cpp - Results as JSON, and for GitHub and GitLab -----------===//

#include "output/Formats.h"
#include "Baseline.h"
#include "settings/Paths.h"
#include "settings/Settings.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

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

json::Value toJSON(const Site &Open) {
  return json::Object{
      {"location", Open.Where},           {"kind", noun(Open)},
      {"reason", validUtf8(Open.Reason)}, {"remedy", validUtf8(Open.Remedy)},
      {"cutShort", Open.IsCutShort},      {"steps", Open.Steps}};
}

void printJson(const Results &Told, raw_ostream &OS) {
  json::Array Findings, Failed;
  for (const Finding &Found : Told.Findings)
    Findings.push_back(json::Object{{"check", Found.Check},
                                    {"message", validUtf8(Found.Warning.Text)},
                                    {"location", Found.Warning.Where},
                                    {"notes", Found.Notes}});
  for (const std::string &File : Told.Failed)
    Failed.push_back(validUtf8(displayPath(File)));
  OS << formatv(
      "{0:2}\n",
      json::Value(json::Object{
          {"version", 1},
          {"findings", std::move(Findings)},
          {"undecided", Told.Undecided},
          {"failed", std::move(Failed)},
          {"problems", json::Array(map_range(Told.Problems, validUtf8))}}));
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
static std::string escapeForGitHub(StringRef Text,
                                   StringRef Special = "%\r\n") {
  return percentEncode(Text, [&](char Byte) { return Special.contains(Byte); });
}

void printGitHub(const Results &Told, raw_ostream &OS) {
  const auto File = [&](StringRef Path) {
    return "file=" + escapeForGitHub(pathFrom(Told.Root, Path), "%\r\n:,");
  };
  const auto Annotate = [&](const Finding &Found, bool Fails) {
    std::string Message = Found.Warning.Text;
    for (const auto &[Where, Text] : Found.Notes) {
      Message += '\n';
      if (!Where.File.empty())
        Message += formatv("{0}:{1}:{2}: ", pathFrom(Told.Root, Where.File),
                           Where.Line, Where.Column);
      Message += Text;
    }
    OS << (Fails ? "::warning " : "::notice ");
    if (const Position &Where = Found.Warning.Where; !Where.File.empty())
      OS << formatv("{0},line={1},col={2},", File(Where.File), Where.Line,
                    Where.Column);
    OS << "title=" << Found.Check << "::" << escapeForGitHub(Message) << '\n';
  };

  for (const Finding &Found : Told.Findings)
    Annotate(Found, !isHint(Found));
  for (const Site &Open : Told.Undecided)
    Annotate(asFinding(Open), Told.failsOn(Open));
  for (const std::string &Path : Told.Failed)
    OS << "::error " << File(Path) << ",title=pooltidy::" << NotAnalysed
       << '\n';
  for (const std::string &Problem : Told.Problems)
    OS << "::error title=pooltidy::" << escapeForGitHub(Problem) << '\n';
}

std::string Fingerprints::next(const Finding &Found) {
  return next(BaselineEntry::of(Found, Code, Root).key());
}

std::string Fingerprints::next(StringRef Key) {
  return formatv("{0:x-16}:{1}", xxh3_64bits(Key), ++Occurrences[Key]);
}

void printGitLab(const Results &Told, Sources &Code, raw_ostream &OS) {
  json::Array Issues;
  Fingerprints Names(Told.Root, Code);
  // GitLab shows no notes, and drops an issue that has no place.
  const auto Add = [&](const Finding &Found, StringRef Severity) {
    const auto &[Where, Text] = Found.Warning;
    const std::string Advice =
        Found.Notes.empty() ? "" : "; " + Found.Notes.back().Text;
    const std::string Path =
        Where.File.empty() ? "." : validUtf8(pathFrom(Told.Root, Where.File));
    Issues.push_back(json::Object{
        {"check_name", Found.Check},
        {"description", validUtf8(Text + Advice)},
        {"severity", Severity},
        {"fingerprint",
         Where.Line == 0 ? Names.next(Path + Text) : Names.next(Found)},
        {"location",
         json::Object{
             {"path", Path},
             {"lines", json::Object{{"begin", std::max(Where.Line, 1U)}}}}}});
  };

  for (const Finding &Found : Told.Findings)
    Add(Found, isHint(Found) ? "minor" : "critical");
  for (const Site &Open : Told.Undecided)
    Add(asFinding(Open), Told.failsOn(Open) ? "major" : "info");
  for (const std::string &File : Told.Failed)
    Add({{{File}, NotAnalysed.str()}, "pooltidy", {}}, "blocker");
  for (const std::string &Problem : Told.Problems)
    Add({{{}, Problem}, "pooltidy", {}}, "blocker");
  OS << formatv("{0:2}\n", json::Value(std::move(Issues)));
}

} // namespace pooltidy
