//===- Unavailable.cpp - pooltidy lsp, on an LLVM without the protocol ----===//

#include "Commands.h"

llvm::Expected<pooltidy::ExitStatus> pooltidy::runLsp() {
  return llvm::createStringError(
      "the language server needs a build with LLVM 22 or later");
}
