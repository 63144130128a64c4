//===- Influence.cpp - What a project does to a system header -------------===//

#include "parse/Influence.h"
#include "parse/Scan.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace pooltidy::parse {

Influence::Influence(StringRef Source, const DenseMap<Hash, Hash> &Macros)
    : Source(Source) {
  const DenseSet<Hash> &Names = namesIn(Source);
  const auto Add = [&](Hash Name) {
    if (!Names.contains(Name) || !Macros.contains(Name))
      return;
    Mentioned[Name] = Macros.lookup(Name);
    // Clang does not say when a condition names a macro that is undefined.
    if (!Macros.lookup(Name))
      dependOn(Name);
  };
  // Generated code can have many thousands of macros.
  if (Names.size() < Macros.size())
    for_each(Names, Add);
  else
    for_each(make_first_range(Macros), Add);
}

void Influence::dependOn(Hash Name) {
  if (const auto Found = Mentioned.find(Name); Found != Mentioned.end()) {
    Sum += mix(Name, Found->second);
    Mentioned.erase(Found);
  }
}

void Influence::use(Hash Name) {
  if (!Replaced.contains(Name))
    dependOn(Name);
}

/// Whether a name that \p Rest follows is neither called, nor passed to a macro
/// that could call it, nor tested.
static bool rulesOutCall(StringRef Rest) {
  Rest = Rest.ltrim(" \t");
  return !Rest.empty() &&
         (isAlpha(Rest.front()) || StringRef(";=[.-\"").contains(Rest.front()));
}

Hash Influence::finish() {
  if (!isOpen())
    return Sum;
  forEachName(Source, [&](StringRef Written) {
    const Hash Name = store::hash(Written);
    const size_t Place = Written.data() - Source.data();
    if (!Mentioned.contains(Name) ||
        (Mentioned.lookup(Name) & FunctionLike &&
         rulesOutCall(Source.substr(Place + Written.size()))))
      return;
    const auto End = Replaced.find(Name);
    if ((End == Replaced.end() || Place < End->second) &&
        none_of(Skipped, [&](auto Part) {
          return Part.first <= Place && Place < Part.second;
        }))
      dependOn(Name);
  });
  return Sum;
}

} // namespace pooltidy::parse
