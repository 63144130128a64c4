//===- Catalogue.cpp - Which model a name has -----------------------------===//

#include "models/Catalogue.h"
#include "llvm/ADT/SmallString.h"

using namespace llvm;

namespace pooltidy::models {

/// Whether \p Name ends with the class of a first parameter, as "f(T)" does.
static bool namesOverload(StringRef Name) {
  const auto [Before, Class] = Name.rsplit('(');
  return Class.size() > 1 && !Before.ends_with("::");
}

void Catalogue::add(const Model &Filed) {
  for (const StringRef Pattern : Filed.Calls)
    for (const std::string &Spelled : expandAlternatives(Pattern)) {
      if (namesOverload(Spelled)) {
        Overloads.add(Spelled, &Filed);
        continue;
      }
      const auto [Class, Member] = StringRef(Spelled).rsplit("::");
      Calls.add(Member == "*" ? (Class + "::" + AnyMember).str() : Spelled,
                &Filed);
      if (!Member.empty())
        Classes.add(Class, true);
    }
}

void Catalogue::addAlias(StringRef Copy, StringRef Original) {
  for (std::string &Each : expandAlternatives(Copy))
    Aliases.emplace_back(std::move(Each), Original);
}

template <class T>
T Catalogue::lookUp(const NameTable<T> &Table, StringRef Name,
                    StringRef Suffix) const {
  SmallString<128> Buffer;
  if (T Found = Table.find((Name + Suffix).toStringRef(Buffer)))
    return Found;
  for (const auto &[Copy, Original] : Aliases)
    if (StringRef Rest = Name;
        Rest.consume_front(Copy) && (Rest.empty() || Rest.starts_with("::")))
      if (T Found = Table.find((Original + Rest + Suffix).str()))
        return Found;
  return T();
}

const Model *Catalogue::find(StringRef Name, StringRef FirstClass) const {
  if (!FirstClass.empty())
    if (const Model *Found =
            lookUp(Overloads, Name, ("(" + FirstClass + ")").str()))
      return Found;
  return lookUp(Calls, Name);
}

bool Catalogue::modelsClass(StringRef Class) const {
  return lookUp(Classes, Class);
}

} // namespace pooltidy::models
