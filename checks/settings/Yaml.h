//===- Yaml.h - Reading the YAML files that users keep ----------*- C++ -*-===//

#ifndef POOLTIDY_SETTINGS_YAML_H
#define POOLTIDY_SETTINGS_YAML_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/YAMLTraits.h"

namespace pooltidy {

/// Lets \p Read take its values from the file at \p Path. An error names the
/// line.
llvm::Error readYaml(llvm::StringRef Path,
                     llvm::function_ref<void(llvm::yaml::Input &)> Read);

/// The "version" key of a stored format, of which there is one so far.
struct FormatVersion {};

} // namespace pooltidy

template <> struct llvm::yaml::ScalarTraits<pooltidy::FormatVersion> {
  static void output(const pooltidy::FormatVersion &, void *, raw_ostream &OS) {
    OS << 1;
  }
  static StringRef input(StringRef Text, void *, pooltidy::FormatVersion &) {
    return Text == "1" ? "" : "this pooltidy reads only version 1";
  }
  static QuotingType mustQuote(StringRef) { return QuotingType::None; }
};

#endif // POOLTIDY_SETTINGS_YAML_H
