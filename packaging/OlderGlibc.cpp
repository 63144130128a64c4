//===- OlderGlibc.cpp - What only the newest C libraries have -------------===//
//
// LLVM and libstdc++ call arc4random if it was there when they were built. That
// alone would raise the oldest glibc for the command from 2.34 to 2.36.
//
//===----------------------------------------------------------------------===//

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/RandomNumberGenerator.h"
#include <cstdint>
#include <cstdlib>

extern "C" uint32_t arc4random() noexcept {
  uint32_t Number = 0;
  if (llvm::getRandomBytes(&Number, sizeof Number))
    llvm::report_fatal_error("/dev/urandom cannot be read", false);
  return Number;
}
