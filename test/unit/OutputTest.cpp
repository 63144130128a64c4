//===- OutputTest.cpp - Users' text stays text in every format ------------===//

#include "Baseline.h"
#include "Manual.h"
#include "output/Formats.h"
#include "output/PoolViews.h"
#include "settings/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "gtest/gtest.h"
#include <set>

using namespace llvm;

namespace pooltidy {
namespace {

constexpr StringLiteral Awkward = "'a\"b' 100% {0} [x](1) \\N &lt;\n::error::é";

class Output : public testing::Test {
protected:
  const std::string File = absolutePath("a b,c:é#.cpp");
  const Position Where{File, 2, 11};
  const Finding Found{{Where, Awkward.str()},
                      "pool-nested-wait",
                      {{Where, "not UTF-8: \xFF"}, {{}, "nowhere"}}};
  const Site Open{Where,
                  Site::Wait,
                  Site::Undecided,
                  Awkward.str(),
                  "add a model",
                  /*IsCutShort=*/false,
                  {{Where, "runs on 'pool'"}}};
  Sources Code{{{realPath(File), "\r\n/*é😀*/ f(\"\xFF: #\");\r\n"}}};
  std::string Text;
  raw_string_ostream OS{Text};

  /// The value that \p Path leads to in the JSON that was printed.
  json::Value at(std::initializer_list<StringRef> Path) const {
    json::Value Value = cantFail(json::parse(Text));
    for (const StringRef Key : Path) {
      const json::Array *List = Value.getAsArray();
      const json::Value *Next =
          (List ? List->front() : Value).getAsObject()->get(Key);
      Value = Next ? json::Value(*Next) : nullptr;
    }
    return Value;
  }

  Report pools() const {
    Report Result;
    Result.Pools.resize(2);
    Result.Pools[0].Name = "näme";
    Result.Pools[0].Size = "4";
    Result.Pools[0].Made = Where;
    Result.Pools[1] = {
        Pool::Resources, Awkward.str(), Where, "9", {}, {}, "3", "4", "10"};
    Result.Uses = {{PoolUse::Outside, 0, PoolUse::Submits, false},
                   {0, 1, PoolUse::Holds, true}};
    Result.Sites = {
        {Where, Site::Task, Site::Checked, "safe", "", false, {}},
        {Where, Site::Wait, Site::Undecided, "no source", "", false, {}}};
    return Result;
  }
};

TEST_F(Output, Json) {
  printJson({{Found}}, OS);
  EXPECT_EQ(at({"findings", "message"}), Awkward);
  EXPECT_EQ(at({"findings", "location", "file"}), "a b,c:é#.cpp");
  EXPECT_EQ(at({"findings", "notes", "message"}), "not UTF-8: \uFFFD");
}

TEST_F(Output, GitHubGetsOneCommand) {
  printGitHub({{Found}}, OS);
  EXPECT_EQ(StringRef(Text).count('\n'), 1U);
  EXPECT_TRUE(StringRef(Text).starts_with(
      "::warning file=a b%2Cc%3Aé#.cpp,line=2,col=11,title=pool-nested-wait::"
      "'a\"b' 100%25 {0} [x](1) \\N &lt;%0A::error::é%0A"))
      << Text;
}

TEST_F(Output, Sarif) {
  printSarif({{Found}}, Code, OS);
  EXPECT_EQ(at({"runs", "results", "message", "text"}),
            "'a\"b' 100% {{0}} \\[x\\](1) \\N &lt;\n::error::é");
  EXPECT_EQ(at({"runs", "results", "locations", "physicalLocation",
                "artifactLocation", "uri"}),
            "a%20b%2Cc%3A%C3%A9%23.cpp");
  EXPECT_EQ(at({"runs", "results", "locations", "physicalLocation", "region",
                "startColumn"}),
            8);
}

TEST_F(Output, SarifNamesAFileOutsideTheRepositoryInFull) {
  printSarif({.Failed = {"/usr/a b.cpp"}}, Code, OS);
  EXPECT_EQ(at({"runs", "invocations", "toolExecutionNotifications",
                "locations", "physicalLocation", "artifactLocation"}),
            json::Value(json::Object{{"uri", "file:///usr/a%20b.cpp"}}));
}

TEST_F(Output, GitLabGetsAFingerprintForEachIssue) {
  printGitLab({{Found, Found}, {Open}, {File}, {"nothing was checked"}}, Code,
              OS);
  EXPECT_EQ(at({"description"}), Awkward.str() + "; nowhere");
  const json::Value Issues = at({});
  std::set<StringRef> Seen;
  for (const json::Value &Issue : *Issues.getAsArray())
    Seen.insert(*Issue.getAsObject()->getString("fingerprint"));
  EXPECT_EQ(Seen.size(), 5U);
}

TEST_F(Output, UndecidedInJson) {
  printJson({.Undecided = {Open}}, OS);
  EXPECT_EQ(at({"undecided", "location", "line"}), 2);
  EXPECT_EQ(at({"undecided", "reason"}), Awkward);
  EXPECT_EQ(at({"undecided", "remedy"}), "add a model");
  EXPECT_EQ(at({"undecided", "steps", "message"}), "runs on 'pool'");
}

TEST_F(Output, UndecidedInSarifIsOpen) {
  printSarif({.Undecided = {Open}}, Code, OS);
  EXPECT_EQ(at({"runs", "results", "ruleId"}), "pool-undecided");
  EXPECT_EQ(at({"runs", "results", "kind"}), "open");
  EXPECT_EQ(at({"runs", "results", "level"}), "none");
  EXPECT_EQ(at({"runs", "invocations", "executionSuccessful"}), true);
  EXPECT_TRUE(StringRef(Text).contains("::error::é; add a model\""));
}

TEST_F(Output, UndecidedInSarifFailsWhenCutShort) {
  Site Cut = Open;
  Cut.IsCutShort = true;
  printSarif({.Undecided = {Cut}}, Code, OS);
  EXPECT_EQ(at({"runs", "results", "kind"}), nullptr);
  EXPECT_EQ(at({"runs", "results", "level"}), "warning");
  EXPECT_EQ(at({"runs", "invocations", "executionSuccessful"}), false);
}

TEST_F(Output, UndecidedOnGitHubWarnsOnlyWhenStrict) {
  printGitHub({.Undecided = {Open}}, OS);
  printGitHub({.Undecided = {Open}, .IsStrict = true}, OS);
  const auto [Lax, Strict] = StringRef(Text).split('\n');
  EXPECT_TRUE(Lax.starts_with("::notice file=")) << Text;
  EXPECT_TRUE(Lax.contains("title=pool-undecided::undecided wait: 'a")) << Text;
  EXPECT_TRUE(Lax.ends_with(": add a model")) << Text;
  EXPECT_TRUE(Strict.starts_with("::warning file=")) << Text;
}

TEST_F(Output, UndecidedOnGitLab) {
  printGitLab({.Undecided = {Open}}, Code, OS);
  EXPECT_EQ(at({"severity"}), "info");
  EXPECT_EQ(at({"description"}),
            "undecided wait: " + Awkward.str() + "; add a model");
}

TEST_F(Output, HtmlEscapesEveryText) {
  const std::string Tag = "<x y=\"'&amp;\xFF";
  const Position Place{absolutePath(Tag), 1, 2};
  Sources Tagged{{{realPath(Place.File), Tag + "\n" + Tag}}};
  printHtml({{{{Place, Tag}, Tag, {{Place, Tag}, {Place, Tag}}}},
             {{Place, Site::Task, Site::Undecided, Tag, Tag, false, {}}},
             {Place.File},
             {Tag},
             /*IsStrict=*/false,
             {{Pool::Resources, Tag, Place, Tag, {}, {}, Tag, Tag, Tag}},
             {},
             Place.File + "/" + Tag},
            Tagged, OS);
  EXPECT_TRUE(json::isUTF8(Text));
  EXPECT_FALSE(StringRef(Text).contains("<x")) << Text;
  EXPECT_FALSE(StringRef(Text).contains("y=\"'")) << Text;
  const std::string Shown = "&lt;x y=&quot;&apos;&amp;amp;\uFFFD";
  for (const StringRef Before : {"undecided task: ", "To settle it:</b> ",
                                 "Fix:</b> ", "capacity: ", "<li>"})
    EXPECT_TRUE(StringRef(Text).contains(Before.str() + Shown)) << Before.str();
}

TEST_F(Output, NothingCheckedShowsInEveryFormat) {
  const Results Told{.Problems = {"nothing was checked"}};
  printJson(Told, OS);
  printSarif(Told, Code, OS);
  printGitHub(Told, OS);
  printGitLab(Told, Code, OS);
  printHtml(Told, Code, OS);
  for (const StringRef Expected :
       {"\"problems\": [\n    \"nothing was checked\"",
        "\"executionSuccessful\": false",
        "::error title=pooltidy::nothing was checked",
        "\"description\": \"nothing was checked\"",
        "<li>nothing was checked</li>"})
    EXPECT_TRUE(StringRef(Text).contains(Expected)) << Expected.str();
}

TEST(Manual, LinksGoAndLambdasStay) {
  EXPECT_EQ(withoutLinks("[a](../b.md#c), [`d`](e.h); [&](int x) [f](g.i)"),
            "a, `d`; [&](int x) [f](g.i)");
}

TEST(Repository, IsTheCheckoutOfTheProgram) {
  SmallString<128> Made;
  ASSERT_FALSE(sys::fs::createUniqueDirectory("repository", Made));
  const std::string Home = realPath(Made), App = Home + "/app";
  for (const std::string &Top : {Home, App, App + "/module", Home + "/out/dep"})
    ASSERT_FALSE(sys::fs::create_directories(Top + "/.git"));

  EXPECT_EQ(repositoryOf({App + "/src/a.cpp"}, ""), App);
  EXPECT_EQ(repositoryOf(
                {App + "/a.cpp", App + "/module/b.cpp", App + "/module/c.cpp"},
                App + "/build"),
            App);
  ASSERT_FALSE(sys::fs::remove(Home + "/.git"));
  EXPECT_EQ(repositoryOf({App + "/a.cpp", Home + "/out/dep/b.cpp",
                          Home + "/out/dep/c.cpp"},
                         Home + "/out"),
            App);
  EXPECT_FALSE(sys::fs::remove_directories(Home));
}

TEST_F(Output, BaselineReadsBackWhatItWrote) {
  SmallString<128> Path;
  ASSERT_FALSE(sys::fs::createTemporaryFile("baseline", "yaml", Path));
  const FileRemover Remover(Path);
  cantFail(Baseline::write(Path, Found, Code));
  const Baseline Known = cantFail(Baseline::read(Path));

  std::vector<Finding> Findings = {Found, Found};
  Findings[0].Warning.Text = "another pool on the same line";
  EXPECT_TRUE(Known.subtractFrom(Findings, Code).empty());
  ASSERT_EQ(Findings.size(), 1U);
  EXPECT_EQ(Findings[0].Warning.Text, "another pool on the same line");
}

TEST_F(Output, PoolGraph) {
  printPoolGraph(pools(), OS);
  EXPECT_TRUE(StringRef(Text).contains(
      R"(label="'a\"b' 100% {0} [x](1) \\N &amp;lt;\n::error::é\ncapacity: 9\nneeded: 10")"))
      << Text;
  EXPECT_TRUE(
      StringRef(Text).contains("pool0 -> pool1 [label=\"holds\", color=red"));
}

TEST_F(Output, PoolsOfOneNameAreToldApart) {
  std::vector<Pool> Pools(4);
  for (Pool &Each : Pools) {
    Each.Name = "pool";
    Each.Made = {"/src/server.cpp", 7, 1};
  }
  Pools[0].Name = "io";
  Pools[1].Made.Line = 3;
  Pools = withDistinctNames(Pools);
  EXPECT_EQ(Pools[0].Name, "io");
  EXPECT_EQ(Pools[1].Name, "pool (server.cpp:3)");
  EXPECT_EQ(Pools[3].Name, "pool (server.cpp:7) (2 of 2)");
}

TEST_F(Output, PoolTableAlignsLettersOfSeveralBytes) {
  printPoolTable(pools(), OS);
  EXPECT_TRUE(StringRef(Text).starts_with(
      "EXECUTOR  THREADS  MADE AT            SIZE FROM\n"
      "näme      4        a b,c:é#.cpp:2:11\n"))
      << Text;
  EXPECT_TRUE(
      StringRef(Text).ends_with("UNDECIDED  AT                 REASON\n"
                                "wait       a b,c:é#.cpp:2:11  no source\n"));
}

} // namespace
} // namespace pooltidy
