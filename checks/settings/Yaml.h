//===- Yaml.h - Reading the YAML files that users keep ----------*- C++ -*-===//

#ifndef POOLTIDY_SETTINGS_YAML_H
#define POOLTIDY_SETTINGS_YAML_H

#include "settings/Overlay.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/YAMLTraits.h"

namespace pooltidy {

/// Lets \p Read take its values from the file at \p Path. An error names the
/// line.
llvm::Error readYaml(llvm::StringRef Path,
                     llvm::function_ref<void(llvm::yaml::Input &)> Read,
                     const Overlay &Instead = {});

/// The "version" key of a stored format, which runs from 1 to \p Latest.
template <unsigned Latest> struct FormatVersion {
  unsigned Number = Latest;
};

} // namespace pooltidy

template <unsigned Latest>
struct llvm::yaml::ScalarTraits<pooltidy::FormatVersion<Latest>> {
  using Version = pooltidy::FormatVersion<Latest>;

  static void output(const Version &Own, void *, raw_ostream &OS) {
    OS << Own.Number;
  }
  static StringRef input(StringRef Text, void *, Version &Read) {
    static const std::string Unknown =
        "this pooltidy reads only version " +
        (Latest == 1 ? "1" : "1 to " + std::to_string(Latest));
    const bool IsKnown = !Text.getAsInteger(10, Read.Number) &&
                         Read.Number >= 1 && Read.Number <= Latest;
    return IsKnown ? StringRef() : Unknown;
  }
  static QuotingType mustQuote(StringRef) { return QuotingType::None; }
};

#endif // POOLTIDY_SETTINGS_YAML_H
