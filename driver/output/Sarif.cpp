//===- Sarif.cpp - Findings as SARIF 2.1.0 --------------------------------===//
//
// Clang's own writer gives only absolute paths, which code hosts cannot match
// to a repository.
//
//===----------------------------------------------------------------------===//

#include "Baseline.h"
#include "output/Formats.h"
#include "settings/Paths.h"
#include "settings/Settings.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace pooltidy {

static std::string encodePath(StringRef Path) {
  return percentEncode(Path, [](char Byte) {
    return !isAlnum(Byte) && !StringRef("/-._~").contains(Byte);
  });
}

/// In SARIF's plain text, braces make placeholders and brackets make links.
static Object message(StringRef Text) {
  const bool LooksLikeLink = Text.contains("](");
  std::string Escaped;
  for (const char Character : validUtf8(Text)) {
    if (Character == '{' || Character == '}')
      Escaped += Character;
    else if (LooksLikeLink && (Character == '[' || Character == ']'))
      Escaped += '\\';
    Escaped += Character;
  }
  return Object{{"text", std::move(Escaped)}};
}

static Object artifact(StringRef File) {
  return Object{
      {"artifactLocation", Object{{"uri", encodePath(relativePath(File, "."))},
                                  {"uriBaseId", "SRCROOT"}}}};
}

static Object location(const Position &Where, Sources &Code) {
  if (Where.File.empty())
    return {};
  Object Physical = artifact(Where.File);
  Physical["region"] = Object{{"startLine", Where.Line},
                              {"startColumn", Code.utf16Column(Where)}};
  return Object{{"physicalLocation", std::move(Physical)}};
}

static Array codeFlows(const Finding &Found, Sources &Code) {
  Array Steps;
  for (const Remark &Note : Found.Notes) {
    Object Step = location(Note.Where, Code);
    Step["message"] = message(Note.Text);
    Steps.push_back(Object{{"location", std::move(Step)}});
  }
  if (Steps.empty())
    return {};
  return Array{
      Object{{"threadFlows", Array{Object{{"locations", std::move(Steps)}}}}}};
}

static StringRef level(bool IsHint) { return IsHint ? "note" : "warning"; }

static Array results(ArrayRef<Finding> Findings, Sources &Code) {
  Array Results;
  StringMap<unsigned> Occurrences;
  for (const Finding &Found : Findings) {
    const std::string Key = BaselineEntry::of(Found, Code, ".").key();
    const std::string Fingerprint =
        formatv("{0:x-16}:{1}", xxh3_64bits(Key), ++Occurrences[Key]);
    Results.push_back(
        Object{{"ruleId", Found.Check},
               {"level", level(isHint(Found))},
               {"message", message(Found.Warning.Text)},
               {"locations", Array{location(Found.Warning.Where, Code)}},
               {"codeFlows", codeFlows(Found, Code)},
               {"partialFingerprints", Object{{"pooltidy/v1", Fingerprint}}}});
  }
  return Results;
}

static Object tool() {
  Array Rules;
  for (const CheckInfo &Check : allChecks())
    Rules.push_back(Object{
        {"id", Check.Name},
        {"shortDescription", message(Check.Summary)},
        {"defaultConfiguration", Object{{"enabled", !Check.isHint()},
                                        {"level", level(Check.isHint())}}}});
  return Object{{"driver", Object{{"name", "pooltidy"},
                                  {"version", POOLTIDY_VERSION},
                                  {"rules", std::move(Rules)}}}};
}

static Object invocation(ArrayRef<std::string> Failed) {
  Array Problems;
  for (const std::string &File : Failed)
    Problems.push_back(Object{
        {"level", "error"},
        {"message", message("this file was not analysed")},
        {"locations", Array{Object{{"physicalLocation", artifact(File)}}}}});
  return Object{{"executionSuccessful", Failed.empty()},
                {"toolExecutionNotifications", std::move(Problems)}};
}

void printSarif(ArrayRef<Finding> Findings, ArrayRef<std::string> Failed,
                Sources &Code, raw_ostream &OS) {
  const std::string Root =
      "file://" + encodePath(StringRef(realPath(".")).rtrim('/')) + "/";
  Object Run{{"tool", tool()},
             {"invocations", Array{invocation(Failed)}},
             {"originalUriBaseIds", Object{{"SRCROOT", Object{{"uri", Root}}}}},
             {"columnKind", "utf16CodeUnits"},
             {"results", results(Findings, Code)}};
  OS << formatv(
      "{0:2}\n",
      json::Value(Object{{"$schema", "https://docs.oasis-open.org/sarif/sarif/"
                                     "v2.1.0/cos02/schemas/"
                                     "sarif-schema-2.1.0.json"},
                         {"version", "2.1.0"},
                         {"runs", Array{std::move(Run)}}}));
}

} // namespace pooltidy
