//===- ModelTest.cpp - The model language ---------------------------------===//

#include "models/Catalogue.h"
#include "models/Compiler.h"
#include "gtest/gtest.h"

namespace pooltidy::models {
namespace {

std::string mistakeIn(llvm::StringRef Body) {
  return llvm::toString(compile(Body).takeError());
}

TEST(Models, EveryBuiltInOneCompiles) {
  ASSERT_FALSE(builtIns().Models.empty());
  for (const Model &Each : builtIns().Models) {
    ASSERT_FALSE(Each.Calls.empty()) << Each.Body;
    EXPECT_EQ(mistakeIn(Each.Body), "") << Each.Calls.front();
    for (const std::string &Pattern : Each.Calls)
      for (const std::string &Name : expandAlternatives(Pattern))
        EXPECT_EQ(Name.find_first_of("{}"), std::string::npos) << Pattern;
  }
}

TEST(Models, EachKindOfMistakeIsNamed) {
  const std::pair<const char *, const char *> Mistakes[] = {
      {"return thiss", "unknown name 'thiss'"},
      {"return argx", "unknown name 'argx'"},
      {"if (1) { let x = 1; } return x", "unknown name 'x'"},
      {"sumbit(this)", "unknown function 'sumbit'"},
      {"executor(this, 1, \"sorted\")", "unknown option 'sorted'"},
      {"executor(this)", "wrong number of arguments for 'executor'"},
      {"unlock()", "wrong number of arguments for 'unlock'"},
      {"lock(this, this)", "'lock' takes a string there"},
      {"await()", "wrong number of arguments for 'await(state)'"},
      {"await(this, 1)", "wrong number of arguments for 'await(state)'"},
      {"is(arg0, 1)", "'is' takes a string there"},
      {"lock(1)", "expected a place"},
      {"1 = 2", "expected a place"},
      {"let 1 = 2;", "expected a name before '1'"},
      {"lock(this", "at the end"},
      {"if (this) { signal();", "expected '}' at the end"},
      {"signal() signal()", "expected ';' before 'signal'"},
  };
  for (const auto &[Body, Message] : Mistakes)
    EXPECT_PRED_FORMAT2(testing::IsSubstring, Message, mistakeIn(Body)) << Body;
}

TEST(Models, DeepNestingIsAMistakeAndNoCrash) {
  for (const char *Opening : {"(", "!", "if (1) {"}) {
    std::string Body;
    while (Body.size() < 100000)
      Body += Opening;
    EXPECT_EQ(mistakeIn(Body), "the model is nested too deeply") << Opening;
  }
}

TEST(Models, TheClosestNameWins) {
  const Model Any{{"a::**"}, ""}, Part{{"a::*::async_*"}, ""},
      Plain{{"a::b::async_x", "a::b::operator*"}, ""},
      Overload{{"a::b::async_x(c::*)"}, ""};
  Catalogue Filed;
  for (const Model *Each : {&Plain, &Overload, &Any, &Part})
    Filed.add(*Each);
  Filed.addAlias("z", "a");
  EXPECT_EQ(Filed.find("a::b::async_x"), &Plain);
  EXPECT_EQ(Filed.find("a::b::async_x", "c::d"), &Overload);
  EXPECT_EQ(Filed.find("a::b::async_x", "d"), &Plain);
  EXPECT_EQ(Filed.find("a::b::async_y"), &Part);
  EXPECT_EQ(Filed.find("a::b::c::async_y"), &Any);
  EXPECT_EQ(Filed.find("a::b::operator*="), &Any);
  EXPECT_EQ(Filed.find("z::b::operator*"), &Plain);
  EXPECT_EQ(Filed.find("zz::b::operator*"), nullptr);
}

TEST(Models, AlternativesExpand) {
  using Names = std::vector<std::string>;
  EXPECT_EQ(expandAlternatives("a::f"), Names{"a::f"});
  EXPECT_EQ(expandAlternatives("a::{b, c}::f"), (Names{"a::b::f", "a::c::f"}));
  EXPECT_EQ(expandAlternatives("wait{,_for}"), (Names{"wait", "wait_for"}));
  EXPECT_EQ(expandAlternatives("{a,b}::{f,g}"),
            (Names{"a::f", "a::g", "b::f", "b::g"}));
  EXPECT_EQ(expandAlternatives("a::{b"), Names{"a::{b"});
}

} // namespace
} // namespace pooltidy::models
