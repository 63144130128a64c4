// redis++ has one connection by default, and a pipeline can hold it.
// RUN: %check_pooltidy %s -- -I%S/Inputs

#include <redis++.h>
#include <on-threads.h>

using namespace sw::redis;

void commandInsideAPipeline() {
  Redis redis{ConnectionOptions()};
  auto batch = redis.pipeline(false);
  batch.incr("a");
  redis.incr("b");
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'redis{{.*}} [pool-undersized-connections]
  batch.exec();
}

void commandBeforeAndAfter() {
  Redis redis("tcp://db");
  auto batch = redis.pipeline(false);
  redis.incr("a");
  batch.incr("b").incr("c").exec();
  redis.incr("d");
}

void pipelineOpensItsOwn() {
  Redis redis("tcp://db");
  auto batch = redis.pipeline();
  batch.incr("a");
  redis.incr("b");
}

void transactionSharesItsOwn() {
  Redis redis("tcp://db");
  auto transaction = redis.transaction(false, false);
  transaction.redis().incr("a");
  transaction.incr("b").exec();
}

void sizeInTheOptions() {
  ConnectionPoolOptions options;
  options.size = 3;
  Redis redis(ConnectionOptions(), options);
  onThreads(3, [&] {
    auto transaction = redis.transaction(false, false);
    transaction.incr("a");
    redis.incr("b");
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'redis{{.*}} [pool-undersized-connections]
  });
}

void sizeInTheUri() {
  Redis redis("tcp://db?pool_size=4");
  onThreads(3, [&] {
    auto batch = redis.pipeline(false);
    batch.incr("a");
    redis.incr("b");
  });
}

void givesUp() {
  ConnectionPoolOptions options;
  options.wait_timeout = std::chrono::milliseconds(100);
  Redis redis(ConnectionOptions(), options);
  auto batch = redis.pipeline(false);
  batch.incr("a");
  redis.incr("b");
}
