//===- Html.cpp - Results as one page -------------------------------------===//

#include "output/Formats.h"
#include "output/PoolViews.h"
#include "output/Text.h"
#include "settings/Paths.h"
#include "settings/Settings.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace pooltidy {

std::string escapeHtml(StringRef Text) {
  std::string Escaped;
  raw_string_ostream OS(Escaped);
  printHTMLEscaped(validUtf8(Text), OS);
  return Escaped;
}

namespace {

constexpr const char *Style[] = {
#include "ReportStyle.inc"
};

/// The lines shown on each side of a warning, and of a step.
constexpr unsigned WarningContext = 3, StepContext = 1;

class Page {
public:
  Page(const Results &Told, Sources &Code, raw_ostream &OS)
      : Told(Told), Code(Code), OS(OS) {}

  void print() {
    const std::string Project =
        escapeHtml(sys::path::filename(realPath(Told.Root)));
    OS << "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
          "<meta name=viewport content=\"width=device-width\">\n"
          "<meta http-equiv=Content-Security-Policy "
          "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
       << "<title>pooltidy: " << Project << "</title>\n<style>\n"
       << Style[0] << "</style>\n<header><h1>pooltidy <small>" << Project
       << "</small></h1>\n<nav>"
       << formatv("<a href=#findings>{0}</a> <a href=#undecided>{1}</a> "
                  "<a href=#pools>{2}</a>",
                  counted(Told.Findings.size(), "finding"),
                  counted(Told.Undecided.size(), "undecided site"),
                  counted(Told.Pools.size(), "pool"))
       << "</nav></header>\n<main>\n";
    printProblems();
    OS << "<div class=overview>\n";
    printContents();
    printPools();
    OS << "</div>\n";
    for (const auto [Index, Found] : enumerate(Told.Findings))
      printFinding(Found, "finding-" + Twine(Index + 1),
                   isHint(Found) ? "hint" : "fault", "Fix");
    printUndecided();
    OS << "</main>\n<footer>pooltidy " POOLTIDY_VERSION ". <code>pooltidy "
          "explain CHECK</code> describes a check.</footer>\n</html>\n";
  }

private:
  std::string place(const Position &Where) const {
    if (Where.File.empty())
      return "";
    return formatv("<span class=place>{0}{1}</span>",
                   escapeHtml(pathFrom(Told.Root, Where.File)),
                   Where.Line ? ":" + utostr(Where.Line) : "");
  }

  void printProblems() {
    if (Told.Failed.empty() && Told.Problems.empty())
      return;
    OS << "<section id=incomplete><h2>The analysis is incomplete</h2><ul>\n";
    for (const std::string &File : Told.Failed)
      OS << "<li>" << NotAnalysed << ": " << place({File}) << "</li>\n";
    for (const std::string &Problem : Told.Problems)
      OS << "<li>" << escapeHtml(Problem) << "</li>\n";
    OS << "</ul></section>\n";
  }

  void printContents() {
    OS << "<section id=findings><h2>Findings</h2>\n"
       << (Told.Findings.empty() ? "<p>None.</p>" : "") << "<ol>\n";
    for (const auto [Index, Found] : enumerate(Told.Findings))
      OS << formatv("<li><a href=#finding-{0}>{1}</a>{2}{3}</li>\n", Index + 1,
                    escapeHtml(Found.Warning.Text),
                    isHint(Found) ? " <small>(hint)</small>" : "",
                    place(Found.Warning.Where));
    OS << "</ol></section>\n";
  }

  void printPools() {
    OS << "<section id=pools><h2>Pools</h2>\n";
    if (Told.Pools.empty())
      OS << "<p>None was recognised.</p>\n";
    else
      printPoolPicture(Told.Pools, Told.Uses, OS);
    OS << "</section>\n";
  }

  void printUndecided() {
    OS << "<section id=undecided><h2>Undecided sites</h2>\n<p>"
       << (Told.Undecided.empty()
               ? "None."
               : "These could not be judged, so a fault may hide at any.")
       << "</p>\n";
    for (const auto [Index, Open] : enumerate(Told.Undecided))
      printFinding(asFinding(Open), "undecided-" + Twine(Index + 1), "open",
                   Open.Remedy.empty() ? "" : "To settle it");
    OS << "</section>\n";
  }

  /// The last note is advice under \p AdviceLabel, unless that is empty.
  void printFinding(const Finding &Found, const Twine &Id, StringRef Class,
                    StringRef AdviceLabel) {
    ArrayRef<Remark> Steps = Found.Notes;
    const bool HasAdvice = !AdviceLabel.empty() && !Steps.empty();
    const auto &[Where, Text] = Found.Warning;
    OS << "<article id=" << Id << " class=" << Class << ">\n"
       << formatv("<div class=row><div><code class=check>{0}</code>"
                  "<h3>{1}</h3>{2}</div>\n",
                  escapeHtml(Found.Check), escapeHtml(Text), place(Where));
    printSource(Where, WarningContext);
    OS << "</div>\n<ol>\n";
    for (const Remark &Step : Steps.drop_back(HasAdvice)) {
      OS << "<li class=row><div><p>" << escapeHtml(Step.Text) << "</p>"
         << place(Step.Where) << "</div>\n";
      printSource(Step.Where, StepContext);
      OS << "</li>\n";
    }
    OS << "</ol>\n";
    if (HasAdvice)
      OS << "<p class=advice><b>" << AdviceLabel << ":</b> "
         << escapeHtml(Steps.back().Text)
         << (Steps.back().Where == Where ? "" : place(Steps.back().Where))
         << "</p>\n";
    OS << "</article>\n";
  }

  void printSource(const Position &Where, unsigned Context) {
    if (Where.File.empty() || Where.Line == 0 || Code.line(Where).empty())
      return;
    const auto Line = [&](unsigned Number) {
      return Code.line({Where.File, Number});
    };
    unsigned First = Where.Line - std::min(Context, Where.Line - 1);
    unsigned Last = Where.Line + Context;
    while (Line(First).empty())
      ++First;
    while (Line(Last).empty())
      --Last;

    OS << "<pre>";
    for (unsigned Number = First; Number <= Last; ++Number)
      OS << formatv("<span data-line={0}{1}>{2}\n</span>", Number,
                    Number == Where.Line ? " class=here" : "",
                    Number == Where.Line ? marked(Where)
                                         : escapeHtml(Line(Number)));
    OS << "</pre>";
  }

  std::string marked(const Position &Where) {
    const StringRef Line = Code.line(Where);
    const size_t Start = std::max(Where.Column, 1U) - 1;
    const size_t Length = std::max<size_t>(Code.word(Where).size(), 1);
    return escapeHtml(Line.take_front(Start)) + "<mark>" +
           escapeHtml(Line.substr(Start, Length)) + "</mark>" +
           escapeHtml(Line.substr(Start + Length));
  }

  const Results &Told;
  Sources &Code;
  raw_ostream &OS;
};

} // namespace

void printHtml(const Results &Told, Sources &Code, raw_ostream &OS) {
  Page(Told, Code, OS).print();
}

} // namespace pooltidy
