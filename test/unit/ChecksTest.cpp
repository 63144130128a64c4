//===- ChecksTest.cpp - The list of checks --------------------------------===//

#include "Analysis.h"
#include "llvm/ADT/StringSet.h"
#include "gtest/gtest.h"

namespace pooltidy {
namespace {

// The globs "pool-*" and "poolhint-*" must reach every check.
TEST(Checks, HaveDistinctNamesInTheTwoFamilies) {
  llvm::StringSet<> Seen;
  for (const CheckInfo &Check : allChecks()) {
    EXPECT_TRUE(Check.isHint() || Check.Name.starts_with("pool-"));
    EXPECT_TRUE(Seen.insert(Check.Name).second) << Check.Name.str();
  }
  EXPECT_FALSE(Seen.empty());
}

} // namespace
} // namespace pooltidy
