//===- NoLint.cpp - clang-tidy's comments ---------------------------------===//

#include "settings/NoLint.h"
#include "clang-tidy/NoLintDirectiveHandler.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Tooling/Core/Diagnostic.h"

using namespace clang;

namespace pooltidy {

/// clang-tidy judges only a diagnostic in flight, so a file consumes its own.
class NoLint::File : DiagnosticConsumer {
public:
  explicit File(std::string Content)
      : Text(std::move(Content)), Owner("/source", Text) {
    Owner.get().getDiagnostics().setClient(this, /*ShouldOwnClient=*/false);
  }

  bool covers(const Position &Where, StringRef Name) {
    Check = Name;
    const SourceManager &Manager = Owner.get();
    DiagnosticsEngine &Engine = Manager.getDiagnostics();
    Engine.Report(
        Manager.translateLineCol(Manager.getMainFileID(),
                                 std::max(Where.Line, 1U),
                                 std::max(Where.Column, 1U)),
        Engine.getCustomDiagID(DiagnosticsEngine::Warning, "finding"));
    return Silenced;
  }

private:
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    // An unmatched NOLINTBEGIN silences nothing, which shows the mistake.
    SmallVector<tooling::Diagnostic, 0> Unmatched;
    Silenced = Comments.shouldSuppress(Level, Info, Check, Unmatched,
                                       /*AllowIO=*/true,
                                       /*EnableNoLintBlocks=*/true);
  }

  std::string Text;
  SourceManagerForFile Owner;
  tidy::NoLintDirectiveHandler Comments;
  StringRef Check;
  bool Silenced = false;
};

NoLint::NoLint(ArrayRef<const facts::Unit *> Units, Overlay Instead)
    : Instead(std::move(Instead)) {
  for (const facts::Unit *Facts : Units) {
    const auto PositionOf = [&](facts::Location Loc) {
      return Position{Facts->string(Loc.File).str(), Loc.Line, Loc.Column};
    };
    for (const auto &[Loc, Spelled] : Facts->MacroCalls)
      Macros.emplace(PositionOf(Loc), PositionOf(Spelled));
  }
}

NoLint::~NoLint() = default;

bool NoLint::coversLine(const Position &Where, StringRef Check) {
  std::unique_ptr<File> &Entry = Files[Where.File];
  if (!Entry)
    Entry = std::make_unique<File>(textOrEmpty(Where.File, Instead));
  return Entry->covers(Where, Check);
}

bool NoLint::covers(const Position &Where, StringRef Check) {
  return coversLine(Where, Check) ||
         any_of(
             llvm::make_range(Macros.equal_range(Where)),
             [&](const auto &Call) { return coversLine(Call.second, Check); });
}

} // namespace pooltidy
