//===- Yaml.cpp - Reading the YAML files that users keep ------------------===//

#include "settings/Yaml.h"
#include "settings/Paths.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace pooltidy {

Error readYaml(StringRef Path, function_ref<void(yaml::Input &)> Read,
               const Overlay &Instead) {
  const std::string Name = displayPath(Path);
  const ErrorOr<std::string> Buffer = readText(Path, Instead);
  if (!Buffer)
    return createFileError(Name, Buffer.getError());
  // The parser takes "..." for the end of a document only before a newline.
  const std::string Contents = *Buffer + '\n';
  StringRef Text = Contents;
  if (!json::isUTF8(Text) || Text.contains('\0'))
    return createStringError(Name + ": not UTF-8 text; save it as UTF-8");
  // The parser would count the mark as indentation of the first key.
  Text.consume_front("\xEF\xBB\xBF");

  std::string Problem;
  auto KeepFirst = [](const SMDiagnostic &Diagnostic, void *Context) {
    std::string &First = *static_cast<std::string *>(Context);
    if (First.empty())
      First = formatv("{0}:{1}: {2}", Diagnostic.getLineNo(),
                      Diagnostic.getColumnNo() + 1, Diagnostic.getMessage());
  };
  // yaml::Input would stop after the first document without a word.
  SourceMgr Messages;
  Messages.setDiagHandler(KeepFirst, &Problem);
  unsigned Documents = 0;
  for (yaml::Document &Part : yaml::Stream(Text, Messages))
    Documents += !isa_and_present<yaml::NullNode>(Part.getRoot());

  yaml::Input Yaml(Text, nullptr, KeepFirst, &Problem);
  if (Problem.empty())
    Read(Yaml);
  if (!Problem.empty())
    return createStringError(Name + ":" + Problem);
  if (Yaml.error())
    return createStringError(Name + ": the file is empty");
  if (Documents > 1)
    return createStringError(Name + ": more than one YAML document");
  return Error::success();
}

} // namespace pooltidy
