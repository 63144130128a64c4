//===- SealedScopes.cpp - The sealed scopes without any models ------------===//
//
// Gives way to the list in the built-in models wherever those are linked.
//
//===----------------------------------------------------------------------===//

#include "models/Model.h"

LLVM_ATTRIBUTE_WEAK llvm::ArrayRef<std::string>
pooltidy::models::sealedScopes() {
  static const std::string Scopes[] = {"std", "__gnu_cxx", "boost", "asio"};
  return Scopes;
}
