//===- Universe.cpp - What all the solutions of a program share -----------===//

#include "solution/Universe.h"

using namespace llvm;

namespace pooltidy {

static Declarable subjectOf(Module &Home, const facts::Annotation &Given) {
  switch (Given.On) {
  case facts::Annotation::OnField:
    return Home.field(Given.Subject).Id;
  case facts::Annotation::OnGlobal:
    return Home.global(Given.Subject);
  case facts::Annotation::OnLocal:
    return &Home.Facts.Locals[Given.Subject];
  case facts::Annotation::OnFunction:
    return Home.function(Given.Subject);
  case facts::Annotation::OnOther:
    break;
  }
  return nullptr;
}

Universe::Universe(Program &Whole, const AnalysisOptions &Options)
    : Whole(Whole), Options(Options), Map(Whole) {
  for (Module *Home : Whole.modules())
    for (const facts::Annotation &Given : Home->Facts.Annotations) {
      const Declaration Added{Home, &Given};
      auto &Known = Annotations[subjectOf(*Home, Given)];
      if (none_of(Known, [&](const Declaration &Other) {
            return Other.name() == Added.name() &&
                   Other.position() == Added.position();
          }))
        Known.push_back(Added);
    }
  for (const auto &[Subject, All] : Annotations) {
    const auto &[Home, Given] = All.front();
    if (Given->On == facts::Annotation::OnField)
      append_range(Declared,
                   Map.Writes.initialisersOf(Home->field(Given->Subject).Id));
    else if (Given->On == facts::Annotation::OnGlobal)
      append_range(Declared, Map.Writes.usersOf(*Home->global(Given->Subject)));
    else if (Given->On == facts::Annotation::OnFunction)
      Declared.push_back(Map.Calls[*Home->function(Given->Subject)]);
    else if (Given->On == facts::Annotation::OnLocal)
      for (const facts::Function &Body : Home->Facts.Functions)
        if (Given->Subject - Body.Locals.Begin < Body.Locals.Size)
          Declared.push_back(Map.Calls[*Home->function(Body.Callee)]);
  }
  for (const WaitSite &Each : Map.Waits)
    WaitAt[Each.At] = &Each;
}

bool Universe::mayTouch(const Gap &Missed, const Cell &Place) const {
  const Global *Variable = Place.variable().Root->Variable;
  // No function names a variable that a model keeps.
  if (Variable && !Variable->Home->Facts.MainFile)
    Variable = nullptr;
  if (Variable && !Users.contains(Variable))
    Users[Variable] =
        Map.Calls.reaching(Map.Writes.usersOf(*Variable), CallGraph::Calls);
  return Missed.Targets.empty() ||
         any_of(Missed.Targets, [&](const Function *Target) {
           return Variable ? Users[Variable].test(Map.Calls[*Target])
                           : Map.mayUseThreadLocal(*Target);
         });
}

std::optional<int> Universe::settingFor(const Twine &QualifiedName) const {
  if (Options.Sizes.empty())
    return std::nullopt;
  const std::string Full = ("::" + QualifiedName).str();
  for (const auto &[Name, Number] : Options.Sizes)
    if (StringRef(Full).ends_with("::" + Name))
      return Number;
  return std::nullopt;
}

} // namespace pooltidy
