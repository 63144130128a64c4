//===- Sarif.cpp - Findings as SARIF 2.1.0 --------------------------------===//
//
// Clang's own writer gives only absolute paths, which code hosts cannot match
// to a repository.
//
//===----------------------------------------------------------------------===//

#include "Manual.h"
#include "output/Formats.h"
#include "settings/Paths.h"
#include "settings/Settings.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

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

static StringRef level(bool IsHint) { return IsHint ? "note" : "warning"; }

static json::Value rule(const CheckInfo &Check) {
  const std::string Page = withoutLinks(manualPage(Check.Name));
  return Object{
      {"id", Check.Name},
      {"shortDescription", message(Check.Summary)},
      {"fullDescription", Object{{"text", introduction(Page).str()}}},
      {"help", Object{{"text", Page}, {"markdown", Page}}},
      {"properties", Object{{"tags", Array{"concurrency"}}}},
      {"defaultConfiguration",
       Object{{"enabled", !Check.isHint()}, {"level", level(Check.isHint())}}}};
}

static Object tool() {
  Array Rules(map_range(allChecks(), rule));
  Rules.push_back(
      rule({UndecidedName, "A task or a wait could not be judged"}));
  return Object{{"driver", Object{{"name", "pooltidy"},
                                  {"version", POOLTIDY_VERSION},
                                  {"rules", std::move(Rules)}}}};
}

namespace {

class RunWriter {
public:
  RunWriter(const Results &Told, Sources &Code)
      : Told(Told), Code(Code), Names(Told.Root, Code) {}

  Object run() {
    const std::string Root =
        "file://" + encodePath(StringRef(realPath(Told.Root)).rtrim('/')) + "/";
    return Object{
        {"tool", tool()},
        {"invocations", Array{invocation()}},
        {"originalUriBaseIds", Object{{"SRCROOT", Object{{"uri", Root}}}}},
        {"columnKind", "utf16CodeUnits"},
        {"results", results()}};
  }

private:
  Object artifact(StringRef File) const {
    const std::string Path = encodePath(pathFrom(Told.Root, File));
    return Object{{"artifactLocation",
                   sys::path::is_absolute(Path)
                       ? Object{{"uri", "file://" + Path}}
                       : Object{{"uri", Path}, {"uriBaseId", "SRCROOT"}}}};
  }

  Object location(const Position &Where) {
    if (Where.File.empty())
      return {};
    Object Physical = artifact(Where.File);
    const unsigned Column = Code.utf16Column(Where);
    if (Where.Line != 0)
      Physical["region"] = Object{
          {"startLine", Where.Line},
          {"startColumn", Column},
          {"endLine", Where.Line},
          {"endColumn", Column + std::max(utf16Length(Code.word(Where)), 1U)}};
    return Object{{"physicalLocation", std::move(Physical)}};
  }

  Array codeFlows(const Finding &Found) {
    Array Steps;
    for (const Remark &Note : Found.Notes) {
      Object Step = location(Note.Where);
      Step["message"] = message(Note.Text);
      Steps.push_back(Object{{"location", std::move(Step)}});
    }
    if (Steps.empty())
      return {};
    return Array{Object{
        {"threadFlows", Array{Object{{"locations", std::move(Steps)}}}}}};
  }

  Object result(const Finding &Found) {
    return Object{
        {"ruleId", Found.Check},
        {"level", level(isHint(Found))},
        {"message", message(Found.Warning.Text)},
        {"locations", Array{location(Found.Warning.Where)}},
        {"codeFlows", codeFlows(Found)},
        {"partialFingerprints", Object{{"pooltidy/v1", Names.next(Found)}}}};
  }

  Array results() {
    Array All;
    for (const Finding &Found : Told.Findings)
      All.push_back(result(Found));
    for (const Site &Open : Told.Undecided) {
      Finding Shown = asFinding(Open);
      if (!Open.Remedy.empty())
        Shown.Warning.Text += "; " + Open.Remedy;
      Object Result = result(Shown);
      // SARIF's kind for "could not decide", which may have no severity.
      if (!Told.failsOn(Open)) {
        Result["kind"] = "open";
        Result["level"] = "none";
      }
      All.push_back(std::move(Result));
    }
    return All;
  }

  Object invocation() {
    Array Errors;
    for (const std::string &File : Told.Failed)
      Errors.push_back(Object{{"level", "error"},
                              {"message", message(NotAnalysed)},
                              {"locations", Array{location({File})}}});
    for (const std::string &Problem : Told.Problems)
      Errors.push_back(
          Object{{"level", "error"}, {"message", message(Problem)}});
    const bool IsComplete =
        Errors.empty() && none_of(Told.Undecided, [](const Site &Open) {
          return Open.IsCutShort;
        });
    return Object{{"executionSuccessful", IsComplete},
                  {"toolExecutionNotifications", std::move(Errors)}};
  }

  const Results &Told;
  Sources &Code;
  Fingerprints Names;
};

} // namespace

void printSarif(const Results &Told, Sources &Code, raw_ostream &OS) {
  OS << formatv(
      "{0:2}\n",
      json::Value(Object{{"$schema", "https://docs.oasis-open.org/sarif/sarif/"
                                     "v2.1.0/cos02/schemas/"
                                     "sarif-schema-2.1.0.json"},
                         {"version", "2.1.0"},
                         {"runs", Array{RunWriter(Told, Code).run()}}}));
}

} // namespace pooltidy
