//===- Analyser.h - The language server's working thread --------*- C++ -*-===//
//
// Messages only record what the editor holds. This thread analyses the latest
// of that, drops work that a newer edit has superseded, and publishes.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_LSP_ANALYSER_H
#define POOLTIDY_DRIVER_LSP_ANALYSER_H

#include "Sources.h"
#include "lsp/Workspace.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/thread.h"
#include <condition_variable>
#include <mutex>

namespace pooltidy {

/// What the analyser can tell the editor. It is called from that thread.
class Editor {
public:
  virtual ~Editor() = default;
  virtual void publish(llvm::json::Object Diagnostics) = 0;
  virtual void warn(llvm::StringRef Message) = 0;
  /// Done reaches Total in the end, even if the work is dropped.
  virtual void progress(size_t Done, size_t Total) = 0;
};

struct Document {
  std::string Uri;
  std::string Text;
  int64_t Version = 0;
};

class Analyser {
public:
  /// Starts indexing the project that is found from \p Root.
  Analyser(Editor &Client, ProjectRequest Request, std::string Root);
  ~Analyser();

  void edit(llvm::StringRef Path, Document Latest);
  void close(llvm::StringRef Path);
  /// Something on disk may have changed.
  void refresh();

  std::optional<std::string> textOf(llvm::StringRef Path);

private:
  /// By real path.
  using Documents = llvm::StringMap<Document>;

  void change(llvm::function_ref<void()> Update);
  void work();
  llvm::Error analyse(const Documents &Snapshot);
  void publish(const Documents &Snapshot, llvm::ArrayRef<Finding> Findings,
               Sources &Code);
  void complain(std::string Problem);

  Editor &Client;
  const std::string Root;

  std::mutex Lock;
  std::condition_variable Changed;
  Documents Open;
  std::atomic<bool> Stopping = false;
  /// Set, under the lock, when there is something newer to analyse.
  std::atomic<bool> Superseded = true;

  // Only the working thread uses these.
  Workspace Program;
  /// The URIs that have diagnostics, by real path.
  llvm::StringMap<std::string> Marked;
  std::string LastProblem;

  llvm::thread Worker;
};

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_LSP_ANALYSER_H
