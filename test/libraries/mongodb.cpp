// The client pools of MongoDB's C driver and its C++ driver.
// RUN: %check_pooltidy %s -- -I%S/Inputs $(pkg-config --cflags libmongoc-1.0)

#include <mongoc/mongoc.h>
#include <mongocxx.h>
#include <on-threads.h>

void sizeInTheUri() {
  mongoc_uri_t *uri = mongoc_uri_new("mongodb://db/?ssl=true&maxPoolSize=4");
  mongoc_client_pool_t *pool = mongoc_client_pool_new(uri);
  onThreads(4, [&] {
    mongoc_client_t *first = mongoc_client_pool_pop(pool);
    mongoc_client_t *second = mongoc_client_pool_pop(pool);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-undersized-connections]
    mongoc_client_pool_push(pool, second);
    mongoc_client_pool_push(pool, first);
  });
}

static void useTwo(mongoc_client_pool_t *pool) {
  mongoc_client_t *first = mongoc_client_pool_pop(pool);
  if (!first)
    return;
  if (mongoc_client_t *second = mongoc_client_pool_pop(pool))
    mongoc_client_pool_push(pool, second);
  mongoc_client_pool_push(pool, first);
}

void oneToSpare() {
  auto *pool =
      mongoc_client_pool_new(mongoc_uri_new("mongodb://db/?maxPoolSize=1"));
  mongoc_client_pool_max_size(pool, 5);
  onThreads(4, [&] { useTwo(pool); });
}

void givesUp() {
  auto *pool = mongoc_client_pool_new(
      mongoc_uri_new("mongodb://db/?maxPoolSize=1&waitQueueTimeoutMS=50"));
  onThreads(4, [&] { useTwo(pool); });
}

void aHundredByDefault() {
  mongocxx::pool pool(mongocxx::uri("mongodb://db"));
  onThreads(99, [&] {
    auto first = pool.acquire();
    auto second = pool.acquire();
  });
}

void entriesNest() {
  mongocxx::pool pool(mongocxx::uri("mongodb://db/?maxpoolsize=2"));
  onThreads(2, [&] {
    auto first = pool.acquire();
    auto second = pool.acquire();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-undersized-connections]
  });
}

void releasedEarly() {
  mongocxx::pool pool(mongocxx::uri("mongodb://db/?maxPoolSize=1"));
  onThreads(2, [&] {
    auto first = pool.acquire();
    first = nullptr;
    auto second = pool.acquire();
  });
}
