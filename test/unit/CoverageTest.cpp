//===- CoverageTest.cpp - Sites, as the command shows them ----------------===//

#include "Coverage.h"
#include "Why.h"
#include "output/Results.h"
#include "settings/Paths.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace pooltidy;

namespace {

Position at(unsigned Line) { return {absolutePath("shop.cpp"), Line, 3}; }

class Sites : public testing::Test {
protected:
  Sites() {
    Result.Pools.resize(1);
    Result.Pools[0].Name = "requests";
    Result.Pools[0].Size = "4";
    Result.Pools[0].Made = at(2);
    Result.Sites = {
        {at(10), Site::Task, Site::Checked, "no wait", "", false, {}},
        {at(20), Site::Task, Site::Undecided, "lost", "model it", false, {}},
        {at(30),
         Site::Wait,
         Site::Faulty,
         "stuck",
         "",
         false,
         {{at(10), "submitted"}, {at(25), "called"}}}};
  }

  std::string why(unsigned Line, StringRef File = "shop.cpp") const {
    std::string Text;
    raw_string_ostream OS(Text);
    printWhy(Result, File, Line, OS);
    return Text;
  }

  std::string nothing(bool AllowsNoPool = false) const {
    return whyNothingWasChecked(Result, undecidedSites(Result), AllowsNoPool);
  }

  Report Result;
};

TEST_F(Sites, AFaultyOneWasChecked) {
  EXPECT_EQ(describeCoverage(Result),
            "1 pool; 1 of 2 tasks and 1 of 1 wait checked, 1 undecided");
  EXPECT_EQ(nothing(), "");
}

TEST_F(Sites, NoTaskDecided) {
  Result.Sites[0].Result = Site::Undecided;
  EXPECT_NE(nothing(), "");
  EXPECT_NE(nothing(/*AllowsNoPool=*/true), "");
  EXPECT_EQ(whyNothingWasChecked(Result, /*Open=*/{}, false), "");
}

TEST_F(Sites, NoTaskAtAll) {
  Result.Sites.clear();
  EXPECT_NE(nothing(), "");
  EXPECT_EQ(nothing(/*AllowsNoPool=*/true), "");
  Result.Pools[0].What = Pool::Resources;
  EXPECT_EQ(nothing(), "");
}

TEST_F(Sites, ThoseCutShortAreListedFirst) {
  std::vector<Site> Open(8, Result.Sites[1]);
  Open.back() = {at(99), Site::Wait, Site::Undecided, "too deep", "", true, {}};
  std::string Few, All;
  raw_string_ostream FewStream(Few), AllStream(All);
  printUndecided(Open, /*All=*/false, FewStream);
  printUndecided(Open, /*All=*/true, AllStream);
  EXPECT_TRUE(StringRef(Few).starts_with(
      "shop.cpp:99:3: remark: undecided wait: too deep [pool-undecided]\n"
      "shop.cpp:20:3: remark: undecided task: lost [pool-undecided]\n"
      "shop.cpp:20:3: note: model it\n"))
      << Few;
  EXPECT_TRUE(StringRef(Few).contains("3 more sites undecided"));
  EXPECT_EQ(StringRef(All).count("remark"), 8U);
}

TEST_F(Sites, WhyPrefersASiteToAStep) {
  EXPECT_EQ(why(10), "shop.cpp:10:3: checked task: no wait\n");
  EXPECT_EQ(why(20), "shop.cpp:20:3: undecided task: lost\n"
                     "  to settle it: model it\n");
  EXPECT_EQ(why(25), "shop.cpp:30:3: faulty wait: stuck\n"
                     "  shop.cpp:10:3: submitted\n"
                     "  shop.cpp:25:3: called\n");
  EXPECT_EQ(why(2), "shop.cpp:2:3: pool 'requests', whose number of threads "
                    "is 4\n");
}

TEST_F(Sites, WhyOffersTheNearest) {
  EXPECT_TRUE(StringRef(why(21)).contains("nearest are\n  shop.cpp:20:3"));
  EXPECT_TRUE(StringRef(why(20, "other.cpp")).ends_with("in this file\n"));
}

} // namespace
