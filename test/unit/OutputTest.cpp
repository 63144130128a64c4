//===- OutputTest.cpp - Users' text stays text in every format ------------===//

#include "Baseline.h"
#include "output/Formats.h"
#include "output/PoolViews.h"
#include "settings/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "gtest/gtest.h"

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
    Result.UnresolvedWaits = {Where};
    return Result;
  }
};

TEST_F(Output, Json) {
  printJson(Found, {}, OS);
  EXPECT_EQ(at({"findings", "message"}), Awkward);
  EXPECT_EQ(at({"findings", "location", "file"}), "a b,c:é#.cpp");
  EXPECT_EQ(at({"findings", "notes", "message"}), "not UTF-8: \uFFFD");
}

TEST_F(Output, GitHubGetsOneCommand) {
  printGitHub(Found, {}, OS);
  EXPECT_EQ(StringRef(Text).count('\n'), 1U);
  EXPECT_TRUE(StringRef(Text).starts_with(
      "::warning file=a b%2Cc%3Aé#.cpp,line=2,col=11,title=pool-nested-wait::"
      "'a\"b' 100%25 {0} [x](1) \\N &lt;%0A::error::é%0A"))
      << Text;
}

TEST_F(Output, Sarif) {
  printSarif(Found, {}, Code, OS);
  EXPECT_EQ(at({"runs", "results", "message", "text"}),
            "'a\"b' 100% {{0}} \\[x\\](1) \\N &lt;\n::error::é");
  EXPECT_EQ(at({"runs", "results", "locations", "physicalLocation",
                "artifactLocation", "uri"}),
            "a%20b%2Cc%3A%C3%A9%23.cpp");
  EXPECT_EQ(at({"runs", "results", "locations", "physicalLocation", "region",
                "startColumn"}),
            8);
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

TEST_F(Output, PoolsOfOneNameAreNumbered) {
  Report Result = pools();
  Result.Pools[1].Name = Result.Pools[0].Name;
  printPoolTable(Result, OS);
  EXPECT_TRUE(
      StringRef(Text).contains("näme #1        holds    näme #2  FAULTY"))
      << Text;
}

TEST_F(Output, PoolTableAlignsLettersOfSeveralBytes) {
  printPoolTable(pools(), OS);
  EXPECT_TRUE(StringRef(Text).starts_with(
      "EXECUTOR  THREADS  MADE AT            SIZE FROM\n"
      "näme      4        a b,c:é#.cpp:2:11\n"))
      << Text;
  EXPECT_TRUE(
      StringRef(Text).ends_with("UNRESOLVED WAITS\na b,c:é#.cpp:2:11\n"));
}

} // namespace
} // namespace pooltidy
