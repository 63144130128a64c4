// A Drogon transaction holds a connection, and a query on its client needs another.
// RUN: %check_pooltidy %s -- -I%S/Inputs

#include <drogon.h>
#include <on-threads.h>

using drogon::orm::DbClient;

void queriesTheClient() {
  auto client = DbClient::newPgClient("dbname=shop", 2);
  onThreads(2, [&] {
    auto transaction = client->newTransaction();
    client->execSqlSync("select 1");
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'client{{.*}} [pool-undersized-connections]
  });
}

static void query(const std::shared_ptr<DbClient> &any) {
  any->execSqlSync("select 1");
}

void queriesTheTransaction() {
  auto client = DbClient::newPgClient("dbname=shop", 1);
  query(client->newTransaction());
  query(client);
}

void oneToSpare() {
  auto client = DbClient::newPgClient("dbname=shop", 3);
  onThreads(2, [&] {
    auto transaction = client->newTransaction();
    query(client);
  });
}

void givesUp() {
  auto client = DbClient::newPgClient("dbname=shop", 1);
  client->setTimeout(0.5);
  auto transaction = client->newTransaction();
  query(client);
}
