//===- Analysis.cpp - From facts to findings ------------------------------===//

#include "Analysis.h"

namespace pooltidy {

llvm::Expected<Report> analyse(llvm::ArrayRef<Input>, const AnalysisOptions &) {
  return Report();
}

llvm::ArrayRef<CheckInfo> allChecks() {
  static constexpr CheckInfo Checks[] = {
      {"pool-nested-wait", "A task waits for work on its own pool"},
      {"pool-thread-local-leak", "A task leaves thread-local state behind"},
      {"pool-undersized-connections", "A connection pool can deadlock"},
      {"poolhint-untimed-wait", "A pooled task waits with no time limit"}};
  return Checks;
}

} // namespace pooltidy
