//===- Declared.cpp - Reading annotations ---------------------------------===//

#include "rules/Declared.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using pooltidy::facts::Annotation;

namespace pooltidy {

std::string mistakeIn(const Declaration &Given) {
  const StringRef Name = Given.name();
  const int Takes = StringSwitch<int>(Name)
                        .Case("long_running", 0)
                        .Case("per_thread", 0)
                        .Case("threads", 1)
                        .Case("capacity", 1)
                        .Case("demand", 2)
                        .Case("workload", 3)
                        .Case("bottleneck", 3)
                        .Default(-1);
  const ArrayRef<facts::Operand> Arguments = Given.arguments();
  if (Takes < 0)
    return "is not an annotation that pooltidy knows";
  if (Arguments.size() != size_t(Takes))
    return "takes " + std::to_string(Takes) +
           (Takes == 1 ? " argument" : " arguments");
  for (auto [Position, Each] : enumerate(Arguments)) {
    const bool MayBeZero = Name == "workload" && Position == 2;
    if (Each.What != facts::Operand::Integer)
      return "takes whole numbers";
    if (Each.Value < int(!MayBeZero))
      return MayBeZero ? "cannot have a negative wait"
                       : "takes numbers of at least 1";
  }
  if (Name == "bottleneck" && Arguments[1].Value > Arguments[0].Value)
    return "has a bottleneck time longer than the response time";
  return "";
}

std::optional<Numbers> numbersOf(const Declaration &Given) {
  if (!mistakeIn(Given).empty())
    return std::nullopt;
  return Numbers(map_range(Given.arguments(), [](facts::Operand Each) {
    return int64_t(Each.Value);
  }));
}

std::optional<Numbers> declaredNumbers(const AnnotationTable &All,
                                       Declarable Subject, StringRef Name) {
  for (const Declaration &Each : All.lookup(Subject))
    if (Each.name() == Name)
      return numbersOf(Each);
  return std::nullopt;
}

bool isOnVariable(const Declaration &Given) {
  return is_contained(
      {Annotation::OnField, Annotation::OnGlobal, Annotation::OnLocal},
      Given.Facts->On);
}

StringRef subjectName(const Declaration &Given) {
  const facts::Unit &Facts = Given.Home->Facts;
  const facts::Index Subject = Given.Facts->Subject;
  return lastComponent(Facts.string(
      Given.Facts->On == Annotation::OnField    ? Facts.Fields[Subject].Name
      : Given.Facts->On == Annotation::OnGlobal ? Facts.Globals[Subject].Name
                                                : Facts.Locals[Subject].Name));
}

std::string macroName(const Declaration &Given) {
  return "POOLTIDY_" + Given.name().upper();
}

} // namespace pooltidy
