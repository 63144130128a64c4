//===- Snippet.cpp - A few lines of C++ as a linked program ---------------===//

#include "Snippet.h"
#include "extract/Extract.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Tooling/Tooling.h"
#include "gtest/gtest.h"

namespace pooltidy {

Snippet::Snippet(llvm::StringRef Code) {
  const auto Parsed = clang::tooling::buildASTFromCodeWithArgs(
      Code, {"-std=c++17", "-resource-dir=" POOLTIDY_CLANG_RESOURCES},
      "input.cpp", POOLTIDY_LLVM_TOOLS "/clang++");
  EXPECT_FALSE(Parsed->getDiagnostics().hasErrorOccurred());
  Unit.Facts = extract(Parsed->getASTContext());
  Whole = llvm::cantFail(Program::link(Unit, {}));
}

Function &Snippet::function(llvm::StringRef Name) const {
  for (Function *Each : Whole->definitions())
    if (Each->Name == Name)
      return *Each;
  llvm::report_fatal_error("no function is named " + Name);
}

} // namespace pooltidy
