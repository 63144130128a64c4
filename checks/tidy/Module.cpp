//===- Module.cpp - The clang-tidy module ---------------------------------===//
//
// Every check is the same thin adapter: the first to run analyses the
// translation unit, and each then reports the findings that bear its name.
//
//===----------------------------------------------------------------------===//

#include "Analysis.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "compat/TidyModule.h"
#include "settings/Paths.h"
#include "tidy/UnitFindings.h"
#include "llvm/Support/CommandLine.h"

using namespace clang;
using namespace clang::tidy;

namespace pooltidy {
namespace {

/// Empty until the unit has been analysed.
using SharedFindings = std::optional<std::vector<Finding>>;

/// With an index, a finding may lead through files that this unit never read.
SourceLocation locate(SourceManager &Sources, const Position &Where) {
  const OptionalFileEntryRef File =
      Sources.getFileManager().getOptionalFileRef(Where.File);
  if (!File || Where.Line == 0)
    return {};
  return Sources.translateLineCol(
      Sources.getOrCreateFileID(*File, SrcMgr::C_User), Where.Line,
      std::max(Where.Column, 1U));
}

/// clang-tidy has left this folder by the time that a check runs.
const std::string StartingFolder = absolutePath(".");

/// clang-tidy tells its checks nothing of the database, but -p is an option of
/// this process.
std::string givenBuild() {
  const auto *Option = static_cast<const llvm::cl::opt<std::string> *>(
      llvm::cl::getRegisteredOptions().lookup("p"));
  return Option && !Option->empty() ? absolutePath(*Option, StartingFolder)
                                    : "";
}

class PoolCheck : public ClangTidyCheck {
public:
  PoolCheck(StringRef Name, ClangTidyContext *Tidy,
            std::shared_ptr<SharedFindings> Findings)
      : ClangTidyCheck(Name, Tidy), Name(Name), Tidy(*Tidy),
        Findings(std::move(Findings)) {}

  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult &Result) override {
    if (!*Findings)
      *Findings = analyseUnit(*Result.Context);
    for (const Finding &Found : **Findings)
      if (Found.Check == Name)
        report(Found, *Result.SourceManager);
  }

private:
  std::vector<Finding> analyseUnit(ASTContext &Context) {
    // clang-tidy reports the errors, and a broken tree proves nothing.
    if (Context.getDiagnostics().hasUncompilableErrorOccurred())
      return {};
    const ClangTidyOptions &Given = Tidy.getOptions();
    auto Option = [&](StringRef Key) {
      return Given.CheckOptions.lookup(Key).Value;
    };
    const std::string &Directory = Tidy.getCurrentBuildDirectory();
    Expected<UnitFindings> Unit = findInUnit(
        Context,
        {absolutePath(Tidy.getCurrentFile(), Directory), Directory,
         Given.Checks.value_or(""), Option("pooltidy.Config"),
         Option("pooltidy.Sizes"), Option("pooltidy.Index"), givenBuild()});
    if (!Unit) {
      configurationDiag("pooltidy: %0", DiagnosticIDs::Error)
          << toString(Unit.takeError());
      return {};
    }
    if (!Unit->IndexProblem.empty())
      configurationDiag("pooltidy analysed this file alone: %0")
          << Unit->IndexProblem;
    return std::move(Unit->Findings);
  }

  void report(const Finding &Found, SourceManager &Sources) {
    emit(Found.Warning, DiagnosticIDs::Warning, Sources);
    for (const Remark &Note : Found.Notes)
      emit(Note, DiagnosticIDs::Note, Sources);
  }

  void emit(const Remark &Said, DiagnosticIDs::Level Level,
            SourceManager &Sources) {
    const SourceLocation Where = locate(Sources, Said.Where);
    (Where.isValid() ? diag(Where, "%0", Level) : diag("%0", Level))
        << Said.Text;
  }

  std::string Name;
  ClangTidyContext &Tidy;
  std::shared_ptr<SharedFindings> Findings;
};

class PoolModule : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
    // clang-tidy makes the checks anew for each unit, so the findings live as
    // long as one unit's checks do.
    auto Current = std::make_shared<std::weak_ptr<SharedFindings>>();
    for (const CheckInfo &Check : allChecks())
      Factories.registerCheckFactory(
          Check.Name, [Current](StringRef Name, ClangTidyContext *Tidy) {
            std::shared_ptr<SharedFindings> Findings = Current->lock();
            if (!Findings)
              *Current = Findings = std::make_shared<SharedFindings>();
            return std::make_unique<PoolCheck>(Name, Tidy, Findings);
          });
  }
};

const ClangTidyModuleRegistry::Add<PoolModule>
    Registration("pooltidy", "Finds thread-pool misuse.");

} // namespace
} // namespace pooltidy
