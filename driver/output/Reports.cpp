//===- Reports.cpp - The formats that the command line asks for -----------===//

#include "output/Reports.h"
#include "Commands.h"
#include "output/File.h"
#include "output/Formats.h"
#include "output/Text.h"
#include "settings/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace pooltidy {

using Format = Reports::Format;

static cl::opt<Format> PrintedFormat(
    "format", cl::desc("How to print findings"),
    cl::values(clEnumValN(Format::Text, "text", "As Clang does (default)"),
               clEnumValN(Format::Json, "json", "JSON"),
               clEnumValN(Format::Sarif, "sarif", "SARIF 2.1.0"),
               clEnumValN(Format::GitHub, "github", "GitHub annotations"),
               clEnumValN(Format::GitLab, "gitlab", "GitLab Code Quality"),
               clEnumValN(Format::Html, "html", "One page, for a browser")),
    cl::sub(CheckCommand), cl::cat(Category));

static cl::list<std::string>
    Outputs("output", cl::value_desc("format=file"),
            cl::desc("Write a file in that format too; may be repeated"),
            cl::sub(CheckCommand), cl::cat(Category));

static std::optional<Format> formatNamed(StringRef Name) {
  cl::parser<Format> &Known = PrintedFormat.getParser();
  Format Named{};
  if (Known.findOption(Name) == Known.getNumOptions() ||
      Known.parse(PrintedFormat, "", Name, Named))
    return std::nullopt;
  return Named;
}

Expected<Reports> Reports::requested() {
  Reports Asked;
  for (const StringRef Output : Outputs) {
    const auto Refuse = [&](const Twine &Why) {
      return createStringError("--output '" + Output + "': " + Why);
    };
    const auto [Name, Path] = Output.split('=');
    const std::optional<Format> Named = formatNamed(Name);
    if (!Named || Path.empty())
      return Refuse("give one of --format's values and a file, as in "
                    "'--output sarif=pooltidy.sarif'");
    if (Path == "-")
      return Refuse("--format says what standard output gets");
    const std::string Real = realPath(Path);
    if (sys::fs::is_directory(Real))
      return Refuse("that is a folder");
    if (!sys::fs::is_directory(sys::path::parent_path(Real)))
      return Refuse("its folder does not exist");
    if (is_contained(map_range(make_second_range(Asked.Files), realPath), Real))
      return Refuse("another --output names that file");
    Asked.Files.emplace_back(*Named, Path);
  }
  return Asked;
}

bool Reports::annotatesChanges() const {
  const auto Annotates = [](Format As) {
    return As == Format::GitHub || As == Format::GitLab || As == Format::Sarif;
  };
  return Annotates(PrintedFormat) || any_of(make_first_range(Files), Annotates);
}

static void print(Format As, const Results &Told, Sources &Code,
                  raw_ostream &OS) {
  switch (As) {
  case Format::Text:
    return printText(Told.Findings, Code, OS);
  case Format::Json:
    return printJson(Told, OS);
  case Format::Sarif:
    return printSarif(Told, Code, OS);
  case Format::GitHub:
    return printGitHub(Told, OS);
  case Format::GitLab:
    return printGitLab(Told, Code, OS);
  case Format::Html:
    return printHtml(Told, Code, OS);
  }
}

Error Reports::write(const Results &Told, Sources &Code) const {
  print(PrintedFormat, Told, Code, outs());
  outs().flush();
  Error Failed = Error::success();
  for (const auto &File : Files)
    Failed = joinErrors(std::move(Failed),
                        writeFile(File.second, [&](raw_ostream &OS) {
                          print(File.first, Told, Code, OS);
                        }));
  return Failed;
}

} // namespace pooltidy
