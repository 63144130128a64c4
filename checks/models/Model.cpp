//===- Model.cpp - Library models as they are written ---------------------===//

#include "models/Model.h"
#include "models/Compiler.h"

using namespace llvm;
using pooltidy::models::Model;

namespace {

/// One call may be written without the brackets of a list.
struct CallList {
  std::vector<std::string> &Names;
};

} // namespace

template <> struct llvm::yaml::PolymorphicTraits<CallList> {
  static NodeKind getKind(const CallList &) { return NodeKind::Sequence; }
  static std::string &getAsScalar(CallList &List) {
    return List.Names.emplace_back();
  }
  static std::vector<std::string> &getAsSequence(CallList &List) {
    return List.Names;
  }
  /// Reading a mapping as a list reports the mistake.
  static std::vector<std::string> &getAsMap(CallList &List) {
    return List.Names;
  }
};

void yaml::MappingTraits<Model>::mapping(IO &Yaml, Model &Read) {
  CallList Calls{Read.Calls};
  Yaml.mapRequired("calls", Calls);
  Yaml.mapRequired("do", Read.Body);
}

std::string yaml::MappingTraits<Model>::validate(IO &, Model &Read) {
  return toString(pooltidy::models::compile(Read.Body).takeError());
}

namespace pooltidy::models {

std::vector<std::string> expandAlternatives(StringRef Pattern) {
  auto [Before, Rest] = Pattern.split('{');
  if (!Rest.contains('}'))
    return {Pattern.str()};
  auto [Alternatives, After] = Rest.split('}');
  const std::vector<std::string> Endings = expandAlternatives(After);
  std::vector<std::string> Names;
  for (const StringRef Alternative : split(Alternatives, ','))
    for (const std::string &Ending : Endings)
      Names.push_back((Before + Alternative.trim() + Ending).str());
  return Names;
}

} // namespace pooltidy::models
