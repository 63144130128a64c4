//===- NameTable.cpp - Look-up by name or by pattern ----------------------===//

#include "models/NameTable.h"

using namespace llvm;

namespace pooltidy::models {

std::optional<Wildcard> Wildcard::parse(StringRef Pattern) {
  if (Pattern.count('*') == Pattern.count("operator*"))
    return std::nullopt;
  std::string Escaped;
  for (const char Each : Pattern) {
    if (StringRef("[]?\\").contains(Each) ||
        (Each == '*' && StringRef(Escaped).ends_with("operator")))
      Escaped += '\\';
    Escaped += Each;
  }
  Wildcard Made;
  Made.Text = std::make_shared<const std::string>(std::move(Escaped));
  Made.Glob = cantFail(GlobPattern::create(*Made.Text));
  if (!Pattern.contains("**"))
    Made.Depth = Pattern.count("::");
  return Made;
}

bool Wildcard::matches(StringRef Name) const {
  return Glob.match(Name) && (!Depth || Name.count("::") == Depth);
}

} // namespace pooltidy::models
