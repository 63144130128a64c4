// The repository is handed a copy of the transaction's own shared_ptr.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "Inputs/links.h"
#include "Inputs/growing.h"
#include <memory>

class Transaction {
public:
  explicit Transaction(LinkCache &links) : link_(links.get()) {}
  std::shared_ptr<Link> link() const { return link_; }
private:
  std::shared_ptr<Link> link_;
};
static int findUser(LinkCache &links, std::shared_ptr<Link> link = nullptr) {
  if (!link) link = links.get();
  return link->send("SELECT");
}
int main() {
  LinkCache links(2);
  LazyPool pool(4);
  for (int i = 0; i < 4; ++i) {
    pool.post([&] { Transaction tx(links); findUser(links, tx.link()); });
    pool.post([&] { findUser(links); });
  }
}
