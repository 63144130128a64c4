//===- Explain.cpp - pooltidy explain -------------------------------------===//

#include "Commands.h"
#include "Manual.h"

using namespace llvm;

namespace pooltidy {

static cl::opt<std::string> Check(cl::Positional, cl::desc("CHECK"),
                                  cl::sub(ExplainCommand), cl::cat(Category));

Expected<ExitStatus> runExplain() {
  if (Check.empty())
    return createStringError("name a check; 'pooltidy checks' lists them");
  if (const StringRef Page = manualPage(Check); !Page.empty()) {
    outs() << Page;
    return Clean;
  }

  const StringRef Nearest =
      subject(std::ranges::min(manualPages(), {}, [](StringRef Page) {
        return std::pair(!subject(Page).contains(Check),
                         subject(Page).edit_distance(Check));
      }));
  return createStringError("there is no check '" + Check +
                           "'; the nearest is '" + Nearest +
                           "', and 'pooltidy checks' lists them all");
}

} // namespace pooltidy
