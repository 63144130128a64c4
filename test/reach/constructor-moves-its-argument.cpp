// What a library's caller passes is there again in each pass, though it is moved from.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <memory>

class Client {
public:
  Client(std::shared_ptr<acme::Pool> outer, std::shared_ptr<acme::Pool> inner);
  void fetch();

private:
  std::shared_ptr<acme::Pool> outer_, inner_;
};

Client::Client(std::shared_ptr<acme::Pool> outer, std::shared_ptr<acme::Pool> inner)
    : outer_(std::move(outer)), inner_(std::move(inner)) {}

void Client::fetch() {
  if (outer_ && inner_)
    outer_->submit([this] {
      EITHER(outer_, inner_)->submit([] {}).wait();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'Pool' {{.*}} waits for a task queued on the same pool
    });
}
