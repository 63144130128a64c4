//===- Snippet.h - A few lines of C++ as a linked program -------*- C++ -*-===//

#ifndef POOLTIDY_TEST_UNIT_SNIPPET_H
#define POOLTIDY_TEST_UNIT_SNIPPET_H

#include "link/Program.h"

namespace pooltidy {

class Snippet {
public:
  /// Fails the test if \p Code does not compile.
  explicit Snippet(llvm::StringRef Code);

  Program &program() const { return *Whole; }
  Function &function(llvm::StringRef Name) const;

private:
  Input Unit;
  std::unique_ptr<Program> Whole;
};

} // namespace pooltidy

#endif // POOLTIDY_TEST_UNIT_SNIPPET_H
