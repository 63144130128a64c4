//===- Main.cpp - The pooltidy command ------------------------------------===//

#include "llvm/Support/CommandLine.h"

int main(int Argc, const char **Argv) {
  llvm::cl::ParseCommandLineOptions(Argc, Argv);
}
